import errno
import os
import sys

import pytest

from gistmap.core.atomic import write_files
from gistmap.core.errors import GistmapError


def test_a_full_disk_leaves_the_old_file_and_nothing_else(write, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "the disk is full on device")

    path = write("map.mm", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GistmapError, match="the disk is full"):
        write_files({path: b"new"})
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.skipif(sys.platform == "win32", reason="modes and links are POSIX's")
def test_a_link_stays_a_link_and_the_mode_is_kept(write, tmp_path):
    real, link = write("real.mm", "old"), tmp_path / "link.mm"
    real.chmod(0o600)
    link.symlink_to(real)
    write_files({link: b"new"})
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)
