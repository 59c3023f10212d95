"""Table 1 of Yang et al. (2020): python tests/benchmarks/classification.py OUT DATA...

Each of DATA is JSON Lines with label, text and split. Finished runs are kept in OUT, and a broken one carries on.
"""

import sys
from contextlib import redirect_stdout
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from gistmap.cli import main
from gistmap.inference.cards import CARD, read_card
from gistmap.training.command import RIVALS
from gistmap.training.corpus import read_records


def network(variant, data, out):
    folder = out / f"{data.name.partition('.')[0]}-{variant}"
    with redirect_stdout(sys.stderr):
        if not (folder / CARD).exists() and main(
            ["train", "doc2graph", str(data), "-o", str(folder), "--variant", variant]
        ):
            sys.exit(1)
    scores = read_card(folder).scores
    return f"{scores['test']['accuracy']:.3f} ({scores['test']['loss'] / scores['train']['loss']:.1f})"


def tfidf(data):
    records = read_records(data, ("label", "text", "split"))
    train, dev, test = ([r for r in records if r["split"] == name] for name in ("train", "dev", "test"))
    vectorizer = TfidfVectorizer(sublinear_tf=True, min_df=2).fit([r["text"] for r in train])
    train, dev, test = (
        (vectorizer.transform([r["text"] for r in part]), [r["label"] for r in part]) for part in (train, dev, test)
    )
    models = (LogisticRegression(C=freedom, max_iter=2000).fit(*train) for freedom in (1, 10, 100))
    return f"{max(models, key=lambda model: model.score(*dev)).score(*test):.3f}"


if __name__ == "__main__":
    out, *sets = map(Path, sys.argv[1:])
    rows = [["", *(data.name.partition(".")[0] for data in sets)], ["---"] * (len(sets) + 1)]
    rows += [[variant, *(network(variant, data, out) for data in sets)] for variant in RIVALS]
    for row in [*rows, ["TF-IDF", *map(tfidf, sets)]]:
        print("|", " | ".join(row), "|")
