"""The concept maps' figures in docs/quality.md. It needs nltk.

python tests/benchmarks/concepts.py BENCH [LINKS.txt]

BENCH is the folder of score.py. LINKS.txt gets 100 labelled links of the default engine, drawn at random, to be read.
"""

import random
import sys
import tempfile
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import gistmap


def main(bench, drawn=None):
    sys.path.insert(0, bench)
    score = import_module("score")
    sections = list(score.records(score.DATA / "textbooks_test.jsonl.xz"))
    print("| | `term_recall` | `term_exact` | Links with a label | Links a concept |\n|---|---|---|---|---|")
    without = patch("gistmap.engines.concepts.evidence._add_graphs")
    for name, engine, change in (
        ("`study`", "study", nullcontext()),
        ("`study` without doc2graph", "study", without),
        ("`doc2graph`", "doc2graph", nullcontext()),
    ):
        maps = []
        with change, tempfile.TemporaryDirectory() as folder:

            def propose(text, kind, count, engine=engine, maps=maps, path=Path(folder, "text.md")):
                path.write_text(text, encoding="utf-8")
                maps.append(gistmap.generate(path, kind=kind, nodes=count, engine=engine))
                return [score.Node(node.text, None) for node, depth in maps[-1].walk() if depth]

            found = score.run("concepts", sections, propose)
        links = [(mindmap, link) for mindmap in maps for link in mindmap.links]
        labelled = [(mindmap, link) for mindmap, link in links if link.label]
        shares = len(labelled) / len(links), len(links) / sum(len(mindmap.nodes) - 1 for mindmap in maps)
        print(f"| {name} |", *(f"{n:.3f} |" for n in (found["term_recall"], found["term_exact"], *shares)), flush=True)
        if drawn and name == "`study`":
            lines = (
                f"[{m.nodes[k.start].text}] {k.label} [{m.nodes[k.end].text}] | {k.citation.text}\n"
                for m, k in random.Random(0).sample(labelled, 100)
            )
            Path(drawn).write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
