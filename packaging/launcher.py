"""Where the bundle starts."""

import os
import sys

from gistmap.cli import main

# PyInstaller has pointed this at the bundle, whose libraries would break a browser that gistmap starts.
os.environ.pop("LD_LIBRARY_PATH", None)
if original := os.environ.get("LD_LIBRARY_PATH_ORIG"):
    os.environ["LD_LIBRARY_PATH"] = original

sys.exit(main())
