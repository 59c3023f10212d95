"""Layout and painting of maps. Private to gistmap."""
