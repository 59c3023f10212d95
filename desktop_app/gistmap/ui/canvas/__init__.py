"""The map on screen, and what keys and the mouse do to it. Private to gistmap."""
