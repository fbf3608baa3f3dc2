"""Differences that two texts keep when their claims agree. To call such texts the same would lose what was said."""

from aldus_cli.text.claims.lists import pattern, plain, sections


def differ_in_detail(new: str, old: str) -> bool:
    a, b = plain(new).lower(), plain(old).lower()
    return (
        any(_has(source, a) != _has(source, b) for source in sections("details")["added"])
        or any(_choose_apart(line.split(" / "), a, b) for line in sections("details")["changed"])
        or _makes_plural(a, b)
        or _makes_plural(b, a)
    )


def _has(source: str, text: str) -> bool:
    return pattern(source).search(text) is not None


def _choose_apart(sources: list[str], a: str, b: str) -> bool:
    first, second = ({source for source in sources if _has(source, text)} for text in (a, b))
    return bool(first and second) and first.isdisjoint(second)


def _makes_plural(one: str, several: str) -> bool:
    """ "I have a cat", "I have cats"."""
    owned = pattern(r"\b(?:my|our|ha(?:ve|s)(?: an?)?) ([a-z]+)").findall
    first, second = set(owned(one)), set(owned(several))
    return any(word + "s" in second - first for word in first - second)
