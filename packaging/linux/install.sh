#!/bin/sh
# Gives this folder a menu entry, an icon, file types and the command `gistmap`, for one user. The folder stays here.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$HOME/.local/bin" "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"
ln -sf "$here/gistmap" "$HOME/.local/bin/gistmap"
cp "$here/gistmap.svg" "$data/icons/hicolor/scalable/apps/"
cp "$here/gistmap.xml" "$data/mime/packages/"
{
    grep -v '^Exec=' "$here/gistmap.desktop"
    printf 'Exec="%s" %%f\n' "$HOME/.local/bin/gistmap"
} >"$data/applications/gistmap.desktop"
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
