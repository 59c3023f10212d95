"""One module for each name in `core.mindmap.LAYOUTS`, and one for the outline view. Each defines `ARRANGEMENT`."""
