"""The Freeplane add-on, which is itself a map in a shape that Freeplane's installer knows."""

import json
import shutil
import sys
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from lxml import etree

from gistmap.formats.freemind.writing import VERSION
from gistmap.formats.markup import Element

NAME = "gistmap.addon.mm"
HOW_TO_INSTALL = "Open {} in Freeplane, agree to install it, and restart Freeplane."
_SCRIPTS = {"fromDocument": "Draft a branch from a document…", "fromNote": "Draft a branch from this note"}
# Running a program and reading its map need the first three. It never needs the network.
_PERMISSIONS = {"file": "true", "write": "true", "exec": "true", "network": "false"}


def contents() -> bytes:
    top = etree.Element("map", version=VERSION)
    about = {"name": "gistmap", "version": version("gistmap"), "author": "The gistmap developers"}
    root = _node(top, "gistmap", about | {"freeplaneVersionFrom": "1.7.10", "freeplaneVersionTo": "", "updateUrl": ""})
    _node(_node(root, "description"), "Drafts a branch from a document or a note, with gistmap on this computer.")
    _node(_node(root, "license"), "MIT")
    for name in ("changes", "preferences.xml", "default.properties", "zips", "images", "lib"):
        _node(root, name)
    titles = {f"addons.gistmap.{name}": title for name, title in _SCRIPTS.items()}
    _node(_node(root, "translations"), "en", {"addons.gistmap": "gistmap", **titles})
    removal, scripts = _node(root, "deinstall"), _node(root, "scripts")
    for file in ("gistmap.script.xml", *(f"gistmap/scripts/{name}.groovy" for name in _SCRIPTS)):
        etree.SubElement(removal, "attribute", NAME="delete", VALUE=f"${{installationbase}}/addons/{file}")
    for name in _SCRIPTS:
        settings = {
            "menuTitleKey": f"addons.gistmap.{name}",
            "menuLocation": "main_menu_scripting/addons.gistmap",
            "executionMode": "on_single_node",
            "keyboardShortcut": "",
            "execute_scripts_without_asking": "true",
            **{f"execute_scripts_without_{kind}_restriction": value for kind, value in _PERMISSIONS.items()},
        }
        _node(_node(scripts, f"{name}.groovy", settings), _source(name))
    return etree.tostring(top, pretty_print=True)


def _node(parent: Element, text: str, attributes: dict[str, str] | None = None) -> Element:
    node = etree.SubElement(parent, "node", TEXT=text)
    for name, value in (attributes or {}).items():
        etree.SubElement(node, "attribute", NAME=name, VALUE=value)
    return node


def _source(name: str) -> str:
    """It tries the program that wrote it. JSON's escapes are Groovy's, but for the dollar."""
    beside = shutil.which("gistmap", path=str(Path(sys.executable).parent)) or ""
    program = json.dumps(sys.executable if getattr(sys, "frozen", False) else beside).replace("$", "\\$")
    common, own = (
        (files("gistmap.resources") / "freeplane" / f"{part}.groovy").read_text("ascii") for part in ("common", name)
    )
    return common.replace('"WRITTEN_BY"', program) + "\n" + own
