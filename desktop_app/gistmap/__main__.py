import sys

from gistmap.cli import main

sys.exit(main())
