"""Time and peak memory from a text file to its map, with the models loaded.

python tests/benchmarks/drafting.py TEXTBOOKS.jsonl.xz
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import gistmap
from gistmap.training.corpus import read_records


def blocks(body, level=1):
    yield f"{'#' * level} {body['title']}"
    yield from body["paragraphs"]
    for child in body["children"]:
        yield from blocks(child, level + 1)


def measure(path, warm_up):
    gistmap.generate(warm_up)
    start = time.perf_counter()
    gistmap.generate(path)
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main(data):
    records = read_records(Path(data), ["body"])
    words = "\n\n".join(block for record in records[:50] for block in blocks(record["body"])).split(" ")
    print("| Words | Time | Peak memory |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        (warm_up := Path(folder) / "other.md").write_text("\n\n".join(blocks(records[-1]["body"])), encoding="utf-8")
        for count in (5_000, 50_000):
            (path := Path(folder) / "text.md").write_text(" ".join(words[:count]), encoding="utf-8")
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                seconds, memory = pool.submit(measure, path, warm_up).result()
            print(f"| {len(words[:count]):,} | {seconds:.1f} s | {memory:.0f} MB |")


if __name__ == "__main__":
    main(sys.argv[1])
