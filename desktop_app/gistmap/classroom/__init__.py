"""Class material and revision, from any map. Private to gistmap."""
