import errno
import os
import stat
import sys

import pytest

from gistmap.core.errors import GistmapError
from gistmap.core.files.atomic import write_files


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


@pytest.mark.skipif(sys.platform != "linux", reason="Python sets extended attributes only on Linux")
def test_tags_are_kept_and_the_file_has_a_new_date(write):
    path = write("map.mm", "old")
    try:
        os.setxattr(path, "user.xdg.tags", b"biology")
    except OSError:
        pytest.skip("this drive has no extended attributes")
    os.utime(path, (0, 0))
    write_files({path: b"new"})
    assert (os.getxattr(path, "user.xdg.tags"), path.stat().st_mtime > 0) == (b"biology", True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot sync a folder")
def test_the_folder_is_synced_after_the_file_is_replaced(write, monkeypatch):
    path, synced = write("map.mm", "old"), []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((stat.S_ISDIR(os.fstat(fd).st_mode), path.read_text())))
    write_files({path: b"new"})
    assert synced == [(False, "old"), (True, "new")]
