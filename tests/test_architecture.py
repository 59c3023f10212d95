"""The layers: file -> readers -> Document -> engines -> map -> formats or drawing."""

import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "desktop_app" / "gistmap"
MAY_IMPORT = {
    "core": set(),
    "language": {"core"},
    "readers": {"core", "language"},
    "inference": {"core", "language"},
    "engines": {"core", "language", "inference"},
    "formats": {"core"},
    "drawing": {"core"},
    "training": {"core", "language", "readers", "inference", "engines"},
    "classroom": {"core", "language"},
    "exports": {"core", "classroom", "engines", "formats", "drawing"},
    "cli": {"core", "readers", "engines", "formats", "classroom", "exports", "training", "ui", "course", "doctor"},
    "ui": {"core", "readers", "inference", "engines", "formats", "drawing", "classroom", "exports", "course"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def importers(package):
    return {path.relative_to(SOURCE) for path in SOURCE.rglob("*.py") if any(n[0] == package for n in imports(path))}


@pytest.mark.parametrize("layer", sorted(path.parent.name for path in SOURCE.glob("*/__init__.py")))
def test_a_layer_imports_only_those_below_it(layer):
    used = {name[1] for path in (SOURCE / layer).rglob("*.py") for name in imports(path) if name[0] == "gistmap"}
    assert used - {layer} <= MAY_IMPORT[layer]


def test_only_the_window_drawing_and_exports_import_qt():
    assert {path.parts[0] for path in importers("PySide6")} == {"ui", "drawing", "exports"}


def test_only_training_imports_torch():
    assert {path.parts[0] for path in importers("torch")} == {"training"}


def test_the_agpl_dependency_is_behind_one_module():
    assert importers("yake") == {Path("language/yake_phrases.py")}


def test_every_package_goes_into_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    assert {".".join(path.parent.relative_to(SOURCE.parent).parts) for path in SOURCE.rglob("__init__.py")} <= set(
        listed
    )


def test_the_command_line_starts_without_a_model_library():
    script = "import sys, gistmap.cli; print(*{'torch', 'spacy', 'onnxruntime', 'PySide6', 'numpy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
