"""The torch networks, their data and their export. Private to gistmap."""
