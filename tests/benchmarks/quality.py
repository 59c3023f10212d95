"""The table of docs/quality.md. It needs the [train] extra and nltk.

python tests/benchmarks/quality.py BENCH [NAME=FOLDER ...]

BENCH is the folder of score.py, whose figures these are. Each NAME=FOLDER adds a row for the `mrd` engine with that
model. The story model learns from the news maps, so each report is mapped by one that was trained without it.
"""

import contextlib
import io
import json
import sys
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path
from statistics import mean

import gistmap
from gistmap import cli

FOLDS = 5
FIGURES = {
    "terms": ("term_recall", "term_exact"),
    "summary": ("rouge1", "rouge2"),
    "outline": ("branch_ari", "parts_covered"),
    "news": ("similarity", "exact_edges", "widest"),
}


def main(bench, *variants):
    sys.path.insert(0, bench)
    score = import_module("score")
    news, books = (list(score.records(score.DATA / f"{name}.jsonl.xz")) for name in ("news_maps", "textbooks_test"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        @cache
        def document(text):
            (folder / "text.md").write_text(text, encoding="utf-8")
            return gistmap.read(folder / "text.md")

        def proposer(**options):
            def propose(text, kind, count):
                mindmap = gistmap.generate(document(text), kind=kind, nodes=count, **options)
                queue = [(mindmap.root, None)]
                for place, (key, _) in enumerate(queue):
                    queue += [(child, place) for child in mindmap.nodes[key].children]
                return [score.Node(mindmap.nodes[key].text, parent) for key, parent in queue]

            return lambda task: propose

        def row(name, propose, reports=None):
            reports = reports or [score.news(report, propose("news")) for report in news]
            found = {key: mean(report[key] for report in reports) for key in FIGURES["news"]}
            for task in ("terms", "summary", "outline"):
                found |= score.run(task, books, propose(task))
            print(f"| {name} |", *(f"{found[key]:.3f} |" for keys in FIGURES.values() for key in keys), flush=True)

        print("| |", *(f"`{key}` |" for keys in FIGURES.values() for key in keys), "\n" + "|---" * 10 + "|")
        for name, mrd in (("`study`", "with"), ("`study` without MRD", "without")):
            models = [story_model(folder / f"{mrd}{fold}", news, fold, mrd) for fold in range(FOLDS)]
            reports = [score.news(r, proposer(model=models[i % FOLDS])("news")) for i, r in enumerate(news)]
            row(name, proposer(model=models[0]), reports)
        row("`mrd`", proposer(engine="mrd"))
        for name, model in (variant.split("=") for variant in variants):
            row(name, proposer(engine="mrd", model=model))
        row("`lexrank`", proposer(engine="lexrank"))
        row("No model", score.baseline)


def story_model(out, news, fold, mrd):
    data = out.with_suffix(".jsonl")
    data.write_text("\n".join(json.dumps(report) for i, report in enumerate(news) if i % FOLDS != fold))
    with contextlib.redirect_stdout(io.StringIO()):
        assert cli.main(["train", "story", str(data), "-o", str(out), "--mrd", mrd]) == 0
    return out


if __name__ == "__main__":
    main(*sys.argv[1:])
