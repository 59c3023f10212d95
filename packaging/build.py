"""Builds dist/gistmap for the system that it runs on: python3 packaging/build.py"""

import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "build" / "bundle"

if __name__ == "__main__":
    # An environment of its own, so that nothing else that is installed gets into the bundle.
    venv.create(WORK / "venv", with_pip=True, clear=True)
    python = WORK / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    subprocess.run([python, "-m", "pip", "install", "-q", ROOT, "pyinstaller>=6"], check=True)
    places = ["--distpath", ROOT / "dist", "--workpath", WORK, "--noconfirm"]
    subprocess.run([python, "-m", "PyInstaller", *places, ROOT / "packaging" / "gistmap.spec"], check=True)
