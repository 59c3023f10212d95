"""The window and its menus: the only part of the interface that knows all the others."""
