"""The kinds of work that a rule can name, such as calls or writing, and which titles are of one."""

from collections.abc import Callable
from functools import cache, lru_cache

from aldus_cli.text import lexicon, stems
from aldus_cli.text.claims.vocabulary import listed, pattern, sections

_WORD = r"[a-z0-9]+(?:[-:][a-z0-9]+)*"
_MOST_WORDS = 2


def activity_named(word: str) -> str | None:
    return next(filter(None, map(_names().get, _forms(word))), None)


def read_activity(phrase: str) -> str:
    """A known kind and whom or what it is for ("calls sam"), or else the phrase's own words. May be empty."""
    filler = "|".join(sections("schedule")["filler"])
    words = pattern(f"{_chinese_names()}|{_WORD}|{filler}|[\u3400-\u9fff]| ").findall(phrase)
    kinds = [word for word in words if activity_named(word)]
    spaced = "".join(
        " " if activity_named(word) or pattern(filler).fullmatch(word) else _spaced(word) for word in words
    )
    others = [_noun(word) for word in spaced.split() if len(word) > 1 and not _is_small(word)]
    # "Write emails" is email, "code review" a review, and "run migrations" no exercise.
    if not kinds or (others and "run" in _forms(kinds[-1])):
        return " ".join(others[:_MOST_WORDS])
    return " ".join(
        [activity_named(kinds[-1]) or "", *(word for word in others if word not in listed("schedule", "generic"))][
            :_MOST_WORDS
        ]
    )


def _spaced(word: str) -> str:
    return f" {word} " if word.isascii() else word


def _is_small(word: str) -> bool:
    classes = lexicon.english(word).classes
    return (
        word[0].isdigit()
        or word in listed("schedule", "small")
        or (bool(classes) and classes[0] in listed("schedule", "grammar"))
    )


def _noun(word: str) -> str:
    entry = lexicon.english(word)
    return entry.base if entry.classes or entry.ending == "s" else word


@cache
def _names() -> dict[str, str]:
    names = reversed(sections("activities"))
    return {word.lstrip("^"): name for name in names for word in listed("activities", name)}


@cache
def _chinese_names() -> str:
    return "|".join(sorted((word for word in _names() if not word.isascii()), key=len, reverse=True))


def _forms(word: str) -> tuple[str, ...]:
    """The word, and all that it may be a form of."""
    return word, *stems.bases(word)


@lru_cache(maxsize=256)
def matcher(activity: frozenset[str]) -> Callable[[str], bool]:
    """A test of lower-case titles."""
    choices = [[_test(term) for term in name.split()] for name in activity]
    split = pattern(_WORD).findall

    def matches(title: str) -> bool:
        words = split(title)
        for tests in choices:
            for test in tests:
                if not test(title, words):
                    break
            else:
                return True
        return False

    return matches


def _test(term: str) -> Callable[[str, list[str]], bool]:
    said = listed("activities", term) | {term} if term in sections("activities") else _ways(term)
    anywhere = frozenset(form for word in said if word[0] != "^" for form in stems.inflections(word))
    opening = frozenset(form for word in said if word[0] == "^" for form in stems.inflections(word[1:]))
    chinese = [word for word in said if not word.isascii()]

    def test(title: str, words: list[str]) -> bool:
        if words and (words[0] in opening or not anywhere.isdisjoint(words)):
            return True
        return not title.isascii() and any(map(title.__contains__, chinese))

    return test


def _ways(term: str) -> frozenset[str]:
    """ "Gardening" is also "garden", and "mum" "mother"."""
    kin = next((line.split() for line in sections("schedule")["kin"] if term in line.split()), [])
    return frozenset({*_forms(term), lexicon.english(term).base, *kin})
