"""The licences of what a bundle holds."""

import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

_TEXTS = re.compile(r"licen[cs]e|copying|notice", re.I)
_COMMON = Path("/usr/share/common-licenses")  # Debian's texts of the LGPL and others, which Qt's wheels do not ship.
_NOTES = (
    "Qt and PySide6 are used under the LGPL-3.0 (https://www.gnu.org/licenses/lgpl-3.0.html). Their libraries are "
    "separate files here, and may be replaced. PyInstaller's licence has an exception for the programs that it builds."
)


def write(sources: Iterable[str], folder: Path) -> None:
    """`sources` are the paths of all that was bundled. Each package's own texts go beside the list."""
    folder.mkdir(exist_ok=True)
    rest, rows = {Path(source) for source in sources}, []
    # The build's own path may hold gistmap a second time.
    for _, package in sorted({package.name.lower(): package for package in distributions()}.items()):
        files = {Path(str(file.locate())): file for file in package.files or ()}
        if rest & files.keys():
            rest -= files.keys()
            rows.append(f"| {package.name} | {package.version} | {_licence(package)} |")
            for path in (path for path, own in files.items() if _TEXTS.search(str(own)) and ".py" not in path.suffix):
                (folder / package.name).mkdir(exist_ok=True)
                shutil.copy(path, folder / package.name / "-".join(files[path].parts[-2:]))
    rows.append(f"| Python | {sysconfig.get_python_version()} | PSF-2.0 |")
    for name in _system_packages(path for path in rest if ".so" in path.name and "lib-dynload" not in path.parts):
        shutil.copy(f"/usr/share/doc/{name}/copyright", folder / f"{name}.txt")
        rows.append(f"| {name} | | See {name}.txt |")
    if _COMMON.is_dir():
        shutil.copytree(_COMMON, folder / _COMMON.name)
    lines = ["# What this bundle holds", "", _NOTES, "", "| Package | Version | Licence |", "|---|---|---|", *rows, ""]
    (folder / "README.md").write_text("\n".join(lines), encoding="utf-8")


def _licence(package: Distribution) -> str:
    about = package.metadata
    classified = [
        line.rpartition(" :: ")[2] for line in about.get_all("Classifier") or () if line.startswith("License")
    ]
    stated = about.get("License-Expression") or ", ".join(classified) or about.get("License") or "See its folder"
    return stated.splitlines()[0][:100]


def _system_packages(libraries: Iterable[Path]) -> list[str]:
    """On Debian and its kin, which say what package a library is from."""
    if not shutil.which("dpkg"):
        return []
    found = subprocess.run(["dpkg", "-S", *(f"*/{path.name}" for path in libraries)], capture_output=True, text=True)
    names = {line.partition(":")[0] for line in found.stdout.splitlines()}
    return sorted(name for name in names if Path(f"/usr/share/doc/{name}/copyright").exists())
