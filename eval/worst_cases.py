"""The time that the tests' largest and most awkward inputs take. The tests check the answers."""

import gc
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import date

from aldus_cli.features.calendars.expansion import expand
from aldus_cli.features.calendars.sources import fetch
from aldus_cli.model.errors import Refused
from aldus_cli.text.claims.comparison import relation
from aldus_cli.text.claims.topics import concepts
from aldus_cli.text.constraints import applies, read_constraint
from aldus_cli.text.dates import find_times
from tests.features.calendars import test_expansion, test_sources
from tests.support.feeds import FeedServer, calendar
from tests.text import test_claims, test_constraints
from tests.text.dates import test_properties
from tests.text.dates.helpers import DEFAULTS, NOW

REPEATS = 200_000


def seconds(work: Callable[..., object], *arguments: object, clock: Callable[[], float] = time.process_time) -> float:
    gc.collect()
    started = clock()
    work(*arguments)
    return clock() - started


def show(name: str, taken: float, target: float) -> None:
    print(f"{name}: {taken * 1000:,.1f} ms (target {target * 1000:,.0f})")


def calendars() -> None:
    def expanding(*parts: str, last: date = test_expansion.MARCH[1]) -> float:
        return seconds(expand, calendar(*parts), test_expansion.MARCH[0], last, test_expansion.BERLIN)

    show("the slowest bad event", max(expanding(test_expansion.GOOD, bad) for bad, _ in test_expansion.BAD), 2)
    show("3,000 rules that match no date", expanding(*test_expansion.thousands_of_bad_rules()), 15)
    show("90 days out of 5,000 events", expanding(*test_expansion.ten_years_of_events(), last=date(2026, 5, 29)), 5)


def downloads() -> None:
    def give_up(url: str) -> None:
        with suppress(Refused):
            fetch(url, timeout=0.3)

    starts = b"", test_sources.OK + b"X-Slow: ", test_sources.OK + b"\r\n", test_sources.CHUNKED
    with FeedServer() as server:
        urls = [server.raw(f"/{n}.ics", start, forever=b"1", pause=0.05) for n, start in enumerate(starts)]
        taken = max(seconds(give_up, url, clock=time.monotonic) for url in urls)
    show("leaving a dripping server, with a timeout of 300 ms", taken, 3)


def memories() -> None:
    def compare(new: str, known: list[str]) -> None:
        for old in known:
            relation(new, old)
        concepts(new)

    compare("I like 茶", ["I like tea"])  # loads the words of both languages
    taken = max(seconds(compare, piece * REPEATS, ["I like tea"]) for piece in test_claims.PIECES)
    show("comparing a huge memory", taken, 0.5)
    known = test_claims.two_thousand_texts()
    compare("I like jazz", known)
    show("one memory against 2,000 already seen", seconds(compare, "I prefer window seats", known), 0.1)


def constraints() -> None:
    read_constraint("周一不打电话", DEFAULTS)  # compiles the patterns
    taken = max(seconds(read_constraint, f"{p * REPEATS} on Mondays", DEFAULTS) for p in test_constraints.PIECES)
    show("reading a huge constraint", taken, 0.5)
    rule = test_constraints.read("no calls on Mondays")
    titles = [f"Send the contract to client {n}" for n in range(10_000)]
    show("one constraint against 10,000 titles", seconds(lambda: [applies(rule, title) for title in titles]), 0.15)


def times() -> None:
    def finding(piece: str, size: int) -> float:
        return min(seconds(find_times, piece * (size // len(piece)), NOW, DEFAULTS) for _ in range(3))

    pairs = [(finding(piece, 500), finding(piece, 4000)) for piece in test_properties.PIECES]
    slowest, growth = max(large for _, large in pairs), max(large / small for small, large in pairs)
    print(f"times in 4,000 characters: {slowest * 1000:.1f} ms, {growth:.1f}× that in 500 (8 is linear, target 24)")


def main() -> None:
    for measure in (calendars, downloads, memories, constraints, times):
        measure()


if __name__ == "__main__":
    main()
