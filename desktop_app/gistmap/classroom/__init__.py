"""Questions about any map, as plain data: flash cards, worksheets and the quiz. Private to gistmap."""
