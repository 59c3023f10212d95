"""Time and memory of reading a PDF, beside bare text extraction, at 1, 3 and 10 times its pages.

python tests/benchmarks/reading.py BOOK.pdf
"""

import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import pypdfium2

import gistmap
from gistmap.language.sentences import pipeline


def bare(path):
    with pypdfium2.PdfDocument(path) as document:
        return [page.get_textpage().get_text_range() for page in document]


def measure(job, path):
    """Seconds and added megabytes, with the libraries loaded."""
    import_module("gistmap.readers.pdf")
    pipeline("en")
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.perf_counter()
    job(path)
    return time.perf_counter() - start, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024


def in_a_fresh_process(job, path):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, job, path).result()


def main(book):
    print("| Pages | pypdfium2 alone | gistmap | Added memory |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 3, 10):
            with pypdfium2.PdfDocument(book) as longer, pypdfium2.PdfDocument(book) as original:
                for _ in range(copies - 1):
                    longer.import_pages(original)
                longer.save(path := Path(folder) / f"{copies}.pdf")
                pages = len(longer)
            (alone, _), (seconds, memory) = (in_a_fresh_process(job, path) for job in (bare, gistmap.read))
            print(f"| {pages:,} | {alone:.1f} s | {seconds:.1f} s | {memory:.0f} MB |")


if __name__ == "__main__":
    main(sys.argv[1])
