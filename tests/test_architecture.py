"""The layers: file -> readers -> Document -> engines -> map -> formats or drawing."""

import ast
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path

import networkx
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
    "ui": {"core", "readers", "engines", "formats", "drawing", "classroom", "exports", "course"},
}


def imports(path):
    """All of them: those inside functions and those only for type checking count too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def module_of(name):
    """The file that an import names, whether it takes the module or something in it."""
    return next(dotted for end in range(len(name), 0, -1) if (dotted := ".".join(name[:end])) in MODULES)


MODULES = {
    ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
}
USES = {user: {module_of(n) for n in imports(path) if n[0] == "gistmap"} - {user} for user, path in MODULES.items()}


def users_of(prefix):
    return {user for user, used in USES.items() if any(name.startswith(prefix) for name in used)}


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


def test_no_files_import_each_other_in_a_circle():
    assert next(networkx.simple_cycles(networkx.DiGraph(USES)), None) is None


def test_only_the_application_knows_the_window():
    assert users_of("gistmap.ui.shell.window") == {"gistmap.ui.shell.application"}


def test_nothing_in_the_interface_but_the_shell_uses_the_shell():
    assert {user.split(".")[2] for user in users_of("gistmap.ui.shell") if user.startswith("gistmap.ui")} == {"shell"}


def test_the_interface_knows_the_engines_only_by_their_front():
    used = {name for user in USES if user.startswith("gistmap.ui") for name in USES[user]}
    assert {name for name in used if name.startswith("gistmap.engines")} == {"gistmap.engines"}


def test_the_session_and_the_jobs_have_no_widget():
    for name in ("session.py", "jobs.py"):
        assert not [used for used in imports(SOURCE / "ui" / name) if "QtWidgets" in used]


def test_no_folder_has_more_than_15_files():
    counts = Counter(path.parent for path in MODULES.values() if path.stem != "__init__")
    assert [folder for folder, count in counts.items() if count > 15] == []


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in MODULES.values())
    counts = Counter(part.name for tree in trees for part in tree.body if isinstance(part, ast.ClassDef))
    assert [name for name, count in counts.items() if count > 1] == []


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


def test_an_empty_window_loads_no_reader_format_or_model():
    heavy = {"lxml", "spacy", "onnxruntime", "numpy", "pypdfium2", "msgspec"}
    script = f"import sys, gistmap.ui.shell.window; print(*{heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
