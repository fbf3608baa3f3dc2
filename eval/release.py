"""Store this release's vault, headers, sealed capture, backup, export and config for later releases to open."""

import argparse
from pathlib import Path

from aldus_cli import __version__
from eval.promises import stored


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replace", action="store_true", help="make the set again; never once it is released")
    parser.add_argument("--into", type=Path, default=stored.STORED, metavar="FOLDER", help="where the sets are kept")
    options = parser.parse_args(arguments)
    folder = options.into / __version__
    if folder.exists() and not options.replace:
        raise SystemExit(f"{folder} exists. Raise the version or, if {__version__} is not released, add --replace.")
    stored.make(folder)
    print(f"Stored {folder}")


if __name__ == "__main__":
    main()
