"""How often a text with a credential is made private, and how often one that only comes near is."""

import json
from pathlib import Path

from aldus_cli.text.credentials import credentials_in

CORPUS = Path(__file__).parent / "corpus"


def main() -> None:
    for name in ("credentials", "secrets"):
        lines = (CORPUS / "report" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
        rows = [json.loads(line) for line in lines]
        for label, secret in (("credentials found", True), ("near misses made private", False)):
            _show(f"{name}.jsonl, {label}", [row["text"] for row in rows if row["secret"] == secret])
    files = (path.read_text(encoding="utf-8") for path in (CORPUS / "train").glob("*.txt"))
    ordinary = [line for text in files for line in text.splitlines() if line and not line.startswith("[")]
    _show("The reader's training lines made private", ordinary)


def _show(label: str, texts: list[str]) -> None:
    print(f"{label}: {sum(bool(credentials_in(text)) for text in texts)} of {len(texts)}")


if __name__ == "__main__":
    main()
