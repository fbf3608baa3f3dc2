"""Reading the labelled text files in corpus/."""

from collections.abc import Iterator
from pathlib import Path

CORPUS = Path(__file__).parent / "corpus"
SHARED = Path(__file__).parent.parent.parent / "shared" / "data"
MEMORY_LABELS = ("preference", "rule", "fact", "habit", "goal")


def labelled(path: Path) -> Iterator[tuple[str, str]]:
    """Each text with its label."""
    label = ""
    for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("[") and line.endswith("]") and line[1:-1].isalpha():
            label = line[1:-1]
        elif line:
            yield line, label


def record_type(label: str) -> str:
    return "memory" if label in MEMORY_LABELS else "thought" if label == "defect" else label
