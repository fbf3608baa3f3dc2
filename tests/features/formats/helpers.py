from pathlib import Path

from tests.support.driver import Driver

FILES = Path(__file__).parent / "files"


def by_title(cli):
    """The first of each title, open ones before closed."""
    return {row["title"]: row for row in reversed(cli.json("list", "--all"))}


def notes(cli, row):
    return [note["text"] for note in cli.json("show", row["id"])["notes"]]


def picked(row, names):
    return [row[name] for name in names.split()]


def written(cli, name, content):
    path = cli.root / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def another(cli, name="other"):
    (cli.root / name).mkdir()
    return Driver(cli.root / name)
