"""Documents, maps and every edit, as plain data and functions. Private to gistmap."""
