"""Count the calendars whose events match expected.json: python -m eval.calendars [DIR]."""

import argparse
import json
import sys
from collections import Counter
from datetime import UTC, date
from pathlib import Path
from typing import Any

from aldus_cli.features.calendars.expansion import expand
from aldus_cli.model.errors import Refused

DEFAULT = Path(__file__).parent.parent.parent / "shared" / "data" / "calendars"


def differences(folder: Path, case: dict[str, Any]) -> list[str]:
    first, last = date.fromisoformat(case["from"]), date.fromisoformat(case["to"])
    try:
        expansion = expand((folder / case["file"]).read_bytes(), first, last, UTC)
    except Refused as refusal:
        return [str(refusal)]
    found = Counter((event.start.isoformat().replace("+00:00", "Z"), event.title) for event in expansion.events)
    wanted = Counter((event["start"], " ".join(event["title"].split())) for event in case["events"])
    missing = [f"missing {start} {title}" for start, title in (wanted - found).elements()]
    extra = [f"extra {start} {title}" for start, title in (found - wanted).elements()]
    return missing + extra + expansion.skipped if missing or extra else []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="DIR", nargs="?", type=Path, default=DEFAULT)
    folder = parser.parse_args().folder
    if not (folder / "expected.json").is_file():
        parser.error(f"{folder} has no expected.json")
    results = [
        (case["file"], differences(folder, case)) for case in json.loads((folder / "expected.json").read_bytes())
    ]
    for name, problems in results:
        for problem in problems:
            print(f"{name}: {problem}")
    matched = sum(not problems for _, problems in results)
    print(f"{matched} of {len(results)} calendars match")
    return int(matched < len(results))


if __name__ == "__main__":
    sys.exit(main())
