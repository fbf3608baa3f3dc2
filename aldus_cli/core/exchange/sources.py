"""The file that is to be imported, as text."""

import io
import re
import stat
import sys
import zipfile
import zlib
from pathlib import Path
from typing import IO

from aldus_cli.core.domain.decoding import decode
from aldus_cli.core.domain.errors import InvalidInput, Refused

MOST_BYTES = 200 * 1000 * 1000


def text_of(file: str | Path | IO[bytes], *, any_size: bool = False) -> tuple[str, str]:
    """Its text and its name. Of a zip from `export` it is the JSON."""
    name = Path(file).name if isinstance(file, str | Path) else "stdin"
    most = sys.maxsize if any_size else MOST_BYTES
    data = _bytes(Path(file), most) if isinstance(file, str | Path) else _within_limit(file, name, most)
    text = decode(_unzipped(data, name, most) if data.startswith(b"PK\x03\x04") else data, name)
    # As copied from a chat. The line is left empty, so that the others keep their numbers.
    fenced = re.fullmatch(r"(\s*)```\w*(\n(?:(?!```).*\n)*+)```\s*", text)
    text = fenced[1] + fenced[2] if fenced else text
    if not text.strip():
        raise InvalidInput(f"{name} is empty.")
    return text, name


def _bytes(path: Path, most: int) -> bytes:
    try:
        if stat.S_ISREG((found := path.stat()).st_mode) and found.st_size > most:
            raise _too_large(path.name)
        with path.open("rb") as stream:
            return _within_limit(stream, path.name, most)
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None


def _within_limit(stream: IO[bytes], name: str, most: int) -> bytes:
    data = bytearray()
    while len(data) <= most and (piece := stream.read(1 << 20)):
        data += piece
    if len(data) > most:
        raise _too_large(name)
    return bytes(data)


def _unzipped(data: bytes, name: str, most: int) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "aldus.json" not in archive.namelist():
                is_a_sheet = any(entry.startswith("xl/") or entry == "content.xml" for entry in archive.namelist())
                advice = "a spreadsheet. Save it as CSV" if is_a_sheet else "a zip. Unpack it, and import each file"
                raise InvalidInput(f"{name} is {advice}.")
            if archive.getinfo("aldus.json").file_size > most:
                raise _too_large(name)
            with archive.open("aldus.json") as stream:
                return _within_limit(stream, name, most)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise InvalidInput(f"{name} is a damaged or encrypted zip.") from None


def _too_large(name: str) -> Refused:
    return Refused(f"{name} is over the limit of {MOST_BYTES // 10**6} MB. If it is the right file, add --any-size.")
