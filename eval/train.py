"""Train the reader's classifier on corpus/train and write it into the package. Needs the `train` extra."""

import argparse
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from aldus_cli.model.times import Conventions
from aldus_cli.text.lexicon import TASK_VERBS
from aldus_cli.text.reader import classifier, titles
from aldus_cli.text.reader.classifier import features
from aldus_cli.text.reader.dating import dating
from aldus_cli.text.reader.passage import Passage
from aldus_cli.text.reading import Context
from eval.labels import CORPUS, labelled, record_type

CONTEXT = Context(datetime(2026, 3, 11, 10, tzinfo=UTC), Conventions())
LABEL_WEIGHTS = {"defect": 2.0}  # they are few, and one missed is a question never asked
LEAST_USES = 2
LEAST_WEIGHT = 0.06
STRENGTH = 0.4  # the inverse of the L2 penalty


def cues(text: str) -> set[str]:
    return features(Passage.of(text, 0, len(text), CONTEXT).words)


def variants(text: str, label: str) -> Iterator[set[str]]:
    """An imperative is a task without its time too. Untaught, the model leans on the time alone."""
    passage = Passage.of(text, 0, len(text), CONTEXT)
    if label == "commitment" and (title := titles.title(passage, dating(passage, (), CONTEXT.now).cut)) != text:
        shorter = Passage.of(title, 0, len(title), CONTEXT).words
        if len(shorter) > 1 and shorter[0].tag in TASK_VERBS and not shorter[0].entry.ending:
            yield features(shorter)


def fit(rows: list[tuple[set[str], str]], strength: float) -> tuple[Any, Any]:
    vectorizer = CountVectorizer(analyzer=list, min_df=LEAST_USES, binary=True, dtype=np.float64)
    matrix = vectorizer.fit_transform([found for found, _ in rows])
    labels = [classifier.LABELS.index(label) for _, label in rows]
    weights = {classifier.LABELS.index(label): weight for label, weight in LABEL_WEIGHTS.items()}
    return vectorizer, LogisticRegression(C=strength, max_iter=500, class_weight=weights).fit(matrix, labels)


def write(vectorizer: Any, model: Any) -> int:
    table = dict(zip(vectorizer.get_feature_names_out(), model.coef_.T, strict=True))
    kept = {cue: weights for cue, weights in table.items() if np.abs(weights).max() >= LEAST_WEIGHT}
    lines = [
        f"{cue}\t{' '.join(str(round(weight * classifier.SCALE)) for weight in weights)}\n".encode()
        for cue, weights in (kept | {classifier.BIAS: model.intercept_}).items()
    ]
    classifier.MODEL.write_bytes(f"cue\t{' '.join(classifier.LABELS)}\n".encode() + b"".join(sorted(lines)))
    return len(lines)


def cross_validate(files: dict[str, list[tuple[set[str], str]]], strength: float, folds: int = 4) -> None:
    """Whole files are left out, so each figure is on a style that training did not see in that file."""
    right: Counter[str] = Counter()
    for fold in range(folds):
        left_out = list(files)[fold::folds]
        vectorizer, model = fit([row for name in files if name not in left_out for row in files[name]], strength)
        for name in left_out:
            guesses = model.predict(vectorizer.transform([found for found, _ in files[name]]))
            pairs = zip(guesses, files[name], strict=True)
            right[name] = sum(
                record_type(classifier.LABELS[guess]) == record_type(label) for guess, (_, label) in pairs
            )
    for name, rows in files.items():
        print(f"{name:24}{right[name] / len(rows):6.1%}")
    print(f"{'all':24}{right.total() / sum(map(len, files.values())):6.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cross-validate", action="store_true", help="print accuracy by file and write nothing")
    parser.add_argument("--strength", type=float, default=STRENGTH)
    options = parser.parse_args()
    paths = sorted((CORPUS / "train").glob("*.txt"))
    files = {path.name: [(cues(text), label) for text, label in labelled(path)] for path in paths}
    extra = {p.name: [(v, label) for text, label in labelled(p) for v in variants(text, label)] for p in paths}
    files = {name: rows + extra[name] for name, rows in files.items()}
    if options.cross_validate:
        cross_validate(files, options.strength)
        return
    rows = [row for found in files.values() for row in found]
    print(f"{write(*fit(rows, options.strength))} cues from {len(rows)} texts in {classifier.MODEL.name}")


if __name__ == "__main__":
    main()
