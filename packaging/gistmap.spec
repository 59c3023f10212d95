# PyInstaller's recipe. build.py runs it.
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtGui import QImage

from gistmap.language.identifying import NAMES

sys.path.insert(0, SPECPATH)
import licences

HERE = Path(SPECPATH)
ICON = HERE.parent / "resources" / "icons" / "gistmap.svg"
# yake is AGPL, readline is GPL, training needs torch, and ONNX Runtime's GPU parts are of no use without CUDA's own gigabytes.
LEFT_OUT = ["yake", "torch", "readline", "tkinter", "urllib3.contrib.socks", "onnxruntime.transformers"]
GPU_PARTS = ("providers_cuda", "providers_tensorrt")

hidden = collect_submodules("gistmap", lambda name: ".training." not in name)
hidden += collect_submodules("chardet") + collect_submodules("spacy", lambda name: not name.startswith(("spacy.tests", "spacy.lang.")))
hidden += [module for language in {*NAMES, "xx"} for module in collect_submodules(f"spacy.lang.{language}")]
# gistmap's readers, engines and formats are entry points, and `doctor` gives the others' versions.
data = [entry for package in ("gistmap", "PySide6-Essentials", "spacy") for entry in copy_metadata(package)]
for package in ("gistmap", "chardet", "docx", "pptx", "trafilatura", "justext", "tld"):
    data += collect_data_files(package)
# These two reach their templates by way of folders that would otherwise hold only code, and so not exist.
for package, folder in (("docx", "parts"), ("pptx", "oxml"), ("pptx", "parts")):
    data += collect_data_files(package, include_py_files=True, includes=[f"{folder}/__init__.py"])

found = Analysis([str(HERE / "launcher.py")], hiddenimports=hidden, datas=data, excludes=LEFT_OUT)
found.binaries = [entry for entry in found.binaries if not any(part in entry[0] for part in GPU_PARTS)]
icon = None
if sys.platform != "linux":
    icon = str(Path(workpath, "gistmap.icns" if sys.platform == "darwin" else "gistmap.ico"))
    QImage(str(ICON)).scaled(256, 256).save(icon)

code = PYZ(found.pure)
# On Windows a program either has a console or does not, so the window gets a program of its own.
programs = [EXE(code, found.scripts, exclude_binaries=True, name="gistmap", icon=icon, console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(EXE(code, found.scripts, exclude_binaries=True, name="gistmap-window", icon=icon, console=False))
bundle = COLLECT(*programs, found.binaries, found.datas, name="gistmap")

out = Path(DISTPATH, "gistmap")
licences.write((source for _, source, _ in (*found.pure, *found.binaries, *found.datas)), out / "licences")
if sys.platform == "linux":
    for file in (ICON, *(HERE / "linux").iterdir()):
        shutil.copy(file, out)
elif sys.platform == "darwin":
    kinds = {"CFBundleTypeName": "Map", "CFBundleTypeRole": "Editor", "CFBundleTypeExtensions": ["gistmap", "mm", "xmind", "opml", "cxl"]}
    BUNDLE(bundle, name="gistmap.app", icon=icon, version=version("gistmap"), info_plist={"CFBundleDocumentTypes": [kinds]})
