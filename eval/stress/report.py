"""What one part was asked to do, and what it counted and found."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Report:
    part: str
    seed: int = 1
    short: bool = False
    only: str = ""
    counts: Counter[str] = field(default_factory=Counter)
    violations: list[str] = field(default_factory=list)

    def random(self, *names: object) -> random.Random:
        """The same for the same seed and names, whatever else is run."""
        return random.Random(repr((self.seed, self.part, *names)))

    def among(self, cases: Iterable[str]) -> list[str]:
        return [case for case in cases if self.only in ("", case)]

    def require(self, holds: object, otherwise: str) -> None:
        if not holds:
            self.violations.append(otherwise)

    def add(self, where: str, violations: Iterable[str]) -> None:
        self.violations += [f"{where}: {violation}" for violation in violations]

    def __str__(self) -> str:
        lines = [f"{self.part}, seed {self.seed}: {len(self.violations)} violations"]
        lines += [f"{count:>9,}  {name}" for name, count in sorted(self.counts.items())]
        return "\n".join(lines + [f"VIOLATION  {violation}" for violation in self.violations])
