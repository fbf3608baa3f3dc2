"""A stretch of the text with its words and times, which is what the reader's steps hand each other."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property

from aldus_cli.model.times import Role, TimeMention
from aldus_cli.text.dates import find_times
from aldus_cli.text.reader.classifier import Scores, score
from aldus_cli.text.reader.cues import of_words, with_times
from aldus_cli.text.reader.marks import Mark, find_attributes, find_marks
from aldus_cli.text.reading import Context
from aldus_cli.text.words import Word, words

_DATING = (Role.DEADLINE, Role.WINDOW, Role.IMPOSSIBLE)
_ATTRIBUTES = "due: wait: sched: schedule: scheduled: recur: until: dep: depend: depends:".split()


@dataclass(frozen=True)
class Passage:
    """Positions count from the start of `source`, the whole input. A time is one word, and a mark is none."""

    source: str
    start: int
    end: int
    words: tuple[Word, ...]
    times: tuple[TimeMention, ...]
    marks: tuple[Mark, ...]

    @classmethod
    def of(cls, source: str, start: int, end: int, context: Context, *, dated: bool = True) -> "Passage":
        if context.literal:
            return cls(source, start, end, tuple(words(source, start, end)), (), ())
        marks = find_marks(source, start, end)
        if ":" in source[start:end] and any(key in source[start:end].lower() for key in _ATTRIBUTES):
            marks = tuple(sorted((*marks, *find_attributes(source, start, end, context)), key=lambda mark: mark.start))
        masked = list(source[start:end])
        for mark in marks:
            masked[mark.start - start : mark.end - start] = " " * (mark.end - mark.start)
        text = "".join(masked)
        times = find_times(text, context.now, context.conventions) if dated else []
        found = (Word(w.text, w.start + start, w.end + start, w.entry) for w in with_times(words(text), times))
        shifted = (replace(time, span=(time.span[0] + start, time.span[1] + start)) for time in times)
        return cls(source, start, end, tuple(found), tuple(shifted), marks)

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    @cached_property
    def scores(self) -> Scores:
        return score(of_words(self.source, self.words))

    @cached_property
    def content(self) -> list[Word]:
        return [word for word in self.words if word.tag != "time" and not word.is_punctuation]

    @property
    def is_dated(self) -> bool:
        return any(time.role in _DATING for time in self.times)

    def between(self, start: int, end: int) -> "Passage":
        if (start, end) == (self.start, self.end):
            return self
        text = self.source[start:end]
        start, end = start + len(text) - len(text.lstrip()), start + len(text.rstrip())
        found = self.words[slice(*(bisect_left(self.words, at, key=lambda word: word.start) for at in (start, end)))]
        times = self.times[slice(*(bisect_left(self.times, at, key=lambda time: time.span[0]) for at in (start, end)))]
        marks = self.marks[slice(*(bisect_left(self.marks, at, key=lambda mark: mark.start) for at in (start, end)))]
        return Passage(self.source, start, max(start, end), found, times, marks)
