from datetime import datetime
from zoneinfo import ZoneInfo

from hypothesis import given, settings
from hypothesis import strategies as st

from aldus_cli.model.records import Project, RecordType
from aldus_cli.model.text import is_blank
from aldus_cli.model.times import Conventions
from aldus_cli.text.reader import classifier, read
from aldus_cli.text.reading import Context, Correction

PIECES = """call|buy milk|Dana|and|then|, |. |; |\n|\n- |\n\n|: |(|)|"|by Friday|tomorrow|at 3pm|\
every Tuesday|Feb 30|for 2 hours|\
I prefer|we decided|because|remind me to|need to|todo:|note:|+house|#tag|\
finished|move|to|it|never|1. |2. |[ ] |[x] |-|?|\
明天|买菜|，|。|然后|提醒我|决定|因为|了|改到|周五前|我喜欢|🎉|\x00|\u200b|İ|ß|'|I'd love to|please""".split("|")
SENTENCES = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " ", " "])).map("".join), max_size=14).map(
    "".join
)
TEXTS = st.one_of(SENTENCES, SENTENCES, st.text(max_size=40)).filter(lambda text: not is_blank(text))
CONTEXTS = st.builds(
    Context,
    now=st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1), timezones=st.just(ZoneInfo("Europe/Berlin"))),
    conventions=st.just(Conventions()),
    projects=st.just((Project("house", ("家",), "milk and doors"),)),
    corrections=st.just((Correction("call Dana", RecordType.COMMITMENT, RecordType.THOUGHT),)),
    stated_type=st.sampled_from([None] * 5 + list(RecordType)[:4]),
    literal=st.sampled_from([False] * 5 + [True]),
)
seeded = settings(derandomize=True, max_examples=400, deadline=None, database=None)


def test_every_cue_in_the_model_is_found():
    lines = classifier.MODEL.read_text(encoding="utf-8").split("\n")[1:-1]
    assert len(lines) > 10_000
    for cue, _, weights in (line.partition("\t") for line in lines):
        assert classifier._weights(cue) == tuple(classifier._WEIGHTS[ord(sign)] for sign in weights)


@seeded
@given(TEXTS, CONTEXTS)
def test_any_text_reads_into_parts_that_quote_it_in_order(text, context):
    parts = read(text, context).parts
    assert parts
    position = 0
    for part in parts:
        assert position <= part.span[0] < part.span[1] <= len(text)
        assert part.text.strip()
        assert context.stated_type in (None, part.type)
        position = part.span[1]


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=10), st.integers(0, 10), CONTEXTS)
def test_no_word_is_dropped(pieces, place, context):
    text = " ".join([*pieces[:place], "zeppelin", *pieces[place:]])
    reading = read(text, context)
    assert "zeppelin" in " ".join([reading.asks or "", *(part.text + (part.reason or "") for part in reading.parts)]), (
        text
    )
