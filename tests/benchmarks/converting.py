"""The time and memory of `gistmap convert`, each run in a process of its own: python tests/benchmarks/converting.py"""

import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

SIZES = (10_000, 100_000)
ROUND = (".mm", ".xmind", ".opml", ".md", ".gistmap", ".cxl", ".mm")


def outline(size):
    chance, level, lines = random.Random(0), 0, ["# Centre"]
    for number in range(size - 1):
        level = chance.randint(0, min(7, level + 1)) if number else 0
        lines += [f"{'  ' * level}- idea number {number}"] + [f"{'  ' * level}  > a note"] * (number % 5 == 0)
    return "\n".join(lines)


def convert(source, out):
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "gistmap", "convert", source, out], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return f"{time.perf_counter() - start:.1f} s, {usage.ru_maxrss // 1024} MB"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            Path(folder, f"{size}.md").write_text(outline(size))
            convert(Path(folder, f"{size}.md"), Path(folder, f"{size}.mm"))
        print("| |", *(f"{size:,} nodes |" for size in SIZES), "\n" + "|---" * (len(SIZES) + 1) + "|")
        for source, out in pairwise(ROUND):
            print(
                f"| `{source}` to `{out}` |",
                *(f"{convert(Path(folder, f'{n}{source}'), Path(folder, f'{n}{out}'))} |" for n in SIZES),
                flush=True,
            )
