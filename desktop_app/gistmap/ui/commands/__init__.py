"""What the menus do. A command takes the session, and perhaps the jobs and the dialogs, but never the window."""
