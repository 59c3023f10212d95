"""What stands around the map: its source, suggestions, the note and the search. Private to gistmap."""
