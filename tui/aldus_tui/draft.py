"""What has been typed into the capture line and not yet filed. It lives in memory only."""

from dataclasses import dataclass


@dataclass
class Draft:
    text: str = ""
    kind: str | None = None  # None leaves the type to the reader
    private: bool = False
