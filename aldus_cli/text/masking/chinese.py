"""Chinese names, which have no capitals or spaces: a surname, and then what a name or a title is made of."""

import re
from collections.abc import Iterator

from aldus_cli.text import lexicon
from aldus_cli.text.masking.spans import HAN, Span
from aldus_cli.text.masking.vocabulary import listed
from aldus_cli.text.words import has_han

_RUN = re.compile(f"[{HAN}]+")
_CUE_BEFORE = re.compile(r"(?:[给跟和与找问叫约请帮让催替向见]|告诉|联系|提醒|通知|回复|同事|客户|朋友|我是)\Z")
_CUE_AFTER = re.compile(r"[说的发打要在和跟把问约来去是让给会已下上今明后周]|负责|确认|一起|开会|吃饭|见面|\Z")
_NOT_GIVEN = frozenset(
    "的了是在和跟与说要把给到去来也都就不我你他她们这那个吗呢吧啊发打问让会有没还很请约下上前后里号点"
)
_NOT_TITLE = re.compile(r"总[结是共计额部算体数]|工[作资具程厂人时]|导[致出入航]|董事")
_COMPANY = re.compile(
    r"(?:股份|有限|责任){1,3}公司|公司|集团|银行|大学|学院|医院|科技(?!有限|股份|公司|集团|大学)|事务所|研究院|研究所|工作室|基金会|证券|物流|中学|小学"
)
_GENERIC = re.compile(r"(?:社区|老年|公立|私立|[县市省]级|附近|离开|加入|保险|快递|装修|搬家|物业|[出见念进])\Z")
_COMPANY_NAME = re.compile(
    rf"(?:(?![的了是在和跟与给到去从把被向对为于我你他她们这那个家些本该各每找问让请约回来要说就都也不有没上下点号日午晚天])[{HAN}]){{2,8}}\Z"
)


def names(text: str) -> Iterator[tuple[Span, bool]]:
    """Each with whether it is sure."""
    for run in _RUN.finditer(text) if has_han(text) else ():
        for (start, end, type), sure in (*_companies(run[0]), *_people(run[0])):
            yield Span(run.start() + start, run.start() + end, type), sure


def _companies(run: str) -> Iterator[tuple[Span, bool]]:
    floor = 0
    for suffix in _COMPANY.finditer(run):
        name, floor = _COMPANY_NAME.search(run, max(floor, suffix.start() - 8), suffix.start()), suffix.end()
        if name:
            start = name.start()
            while start < suffix.start() and run[start : start + 2] in lexicon.table("zh").words:
                start += 2
            if suffix.start() - start >= 2 and not _GENERIC.search(run, start, suffix.start()):
                yield Span(start, suffix.end(), "organisation"), "有限" in suffix[0]


def _people(run: str) -> Iterator[tuple[Span, bool]]:
    position = 0
    while position < len(run):
        end, sure = _familiar(run, position) or _formal(run, position) or (0, False)
        if end:
            yield Span(position, end, "person"), sure
        position = end or position + 1


def _is_word(pair: str) -> bool:
    return len(pair) == 2 and (pair in listed("not-names") or pair in lexicon.table("zh").words)


def _familiar(run: str, start: int) -> tuple[int, bool] | None:
    """小王, 老李, 阿强."""
    if run[start] not in "小老阿" or _is_word(run[start : start + 2]) or run.startswith(("小龙虾", "老毛病"), start):
        return None
    second, free = run[start + 1 : start + 2], not _is_word(run[start + 1 : start + 3])
    if second in listed("surnames") and (free or second == "周"):
        return start + 2, True
    named = second in listed("word-surnames") or (run[start] != "老" and second in listed("given"))
    return (start + 2, False) if named and free and (start == 0 or _cued(run, start)) else None


def _formal(run: str, start: int) -> tuple[int, bool] | None:
    """张总, 王老师, 李建国."""
    after = start + (2 if run[start : start + 2] in listed("surnames") and start + 1 < len(run) else 1)
    plain = run[start:after] in listed("surnames")
    if not plain and run[start] not in listed("word-surnames"):
        return None
    if _is_word(run[max(0, start - 1) : start + 1]) and not _cued(run, start):
        return None
    if end := _title(run, after):
        return (end, plain or end - after > 1) if not _is_word(run[start : start + 2]) else None
    return None if _is_word(run[start : start + 2]) else _given(run, start, after, plain)


def _title(run: str, start: int) -> int:
    ends = (end for end in (start + 2, start + 1) if end <= len(run) and run[start:end] in listed("titles"))
    return 0 if _NOT_TITLE.match(run, start) else next(ends, 0)


def _given(run: str, start: int, after: int, plain: bool) -> tuple[int, bool] | None:
    first, second = (run[place : place + 1] in listed("given") for place in (after, after + 1))
    cued = _cued(run, start)
    if first and second and not _is_word(run[after + 1 : after + 3]) and not _is_word(run[after : after + 2]):
        return (after + 2, plain and (cued or start == 0)) if plain or cued or start == 0 else None
    if first and (plain or cued) and not _is_word(run[after : after + 2]):
        longer = (
            _could_be_given(run, after + 1)
            and not _CUE_AFTER.match(run, after + 1)
            and _CUE_AFTER.match(run, after + 2)
        )
        return (after + 2, False) if longer else (after + 1, plain and cued)
    if plain and (cued or start == 0) and _could_be_given(run, after):
        ends = (after + 2, after + 1) if _could_be_given(run, after + 1) else (after + 1,)
        return next(((end, False) for end in ends if _CUE_AFTER.match(run, end)), None)
    return None


def _could_be_given(run: str, place: int) -> bool:
    return place < len(run) and run[place] not in _NOT_GIVEN and not _is_word(run[place : place + 2])


def _cued(run: str, start: int) -> bool:
    return bool(_CUE_BEFORE.search(run, max(0, start - 2), start))
