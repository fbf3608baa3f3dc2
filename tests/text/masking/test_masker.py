import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aldus_cli.text.masking import Masker, Name, Replaced, holds_secret, names_in

KNOWN = [
    Name("person", "Dana Okafor"),
    Name("person", "Will"),
    Name("person", "Bill"),
    Name("person", "May"),
    Name("person", "José"),
    Name("person", "王建国"),
    Name("organisation", "Zentrix Labs"),
    Name("project", "blue kitchen"),
]
EVERYTHING = "Pay Dana $40 for Zentrix Labs at 12 Elm Street, dana@example.com +launch"


@pytest.mark.parametrize(
    ("level", "masked"),
    [
        (0, EVERYTHING),
        (1, "Pay Dana $40 for Zentrix Labs at 12 Elm Street, [EMAIL_1] +launch"),
        (3, "Pay [PERSON_1] [MONEY_1] for [ORGANISATION_1] at [ADDRESS_1], [EMAIL_1] +[PROJECT_1]"),
        (2, "Pay [PERSON_1] [MONEY_1] for Zentrix Labs at 12 Elm Street, [EMAIL_1] +launch"),
    ],
)
def test_each_level_adds_its_types(level, masked):
    assert Masker(level, KNOWN).mask(EVERYTHING) == masked


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("DANA OKAFOR and okafor's dog", "[PERSON_1] and [PERSON_2]'s dog"),
        ("open dana_notes", "open [PERSON_1]_notes"),
        ("ask jose", "ask [PERSON_1]"),
        ("提醒王建国和dana，建国迟到了", "提醒[PERSON_1]和[PERSON_2]，[PERSON_3]迟到了"),
        ("paint the Blue-Kitchen blue", "paint the [PROJECT_1] blue"),
        ("zentrix has two labs", "[ORGANISATION_1] has two labs"),
        ("bill will pay the bill in May", "[PERSON_1] will pay the bill in May"),
        ("lunch with will and may", "lunch with [PERSON_1] and [PERSON_2]"),
    ],
)
def test_known_names(text, masked):
    assert Masker(3, KNOWN).mask(text) == masked


def test_a_noticed_name_is_masked_in_every_piece():
    masker = Masker(2)
    masker.notice("Lunch with Hunter Stone")
    assert masker.mask("stone is late, STONE!") == "[PERSON_1] is late, [PERSON_1]!"
    assert masker.replaced == [Replaced("person", "stone", "[PERSON_1]")]


def test_restore_forgives_a_model_and_leaves_the_unknown():
    masker = Masker(2)
    masker.mask("call Dana")
    assert masker.restore("[person_1], PERSON_1's, [Person 1], 给PERSON_1打") == "Dana, Dana's, Dana, 给Dana打"
    assert masker.restore("[PERSON_2] PERSON_10 salesperson_1") == "[PERSON_2] PERSON_10 salesperson_1"


def test_what_only_looks_like_a_placeholder_comes_back_as_it_was():
    masker = Masker(2)
    pieces = ["call Dana", "fill in [PERSON_1], person_1 and [TEXT_1]"]
    assert [masker.restore(masker.mask(piece)) for piece in pieces] == pieces


def test_spelled_gives_the_original_letters():
    masker, text = Masker(2), "Dana called. I owe dana lunch"
    masker.mask(text)
    assert text[slice(*masker.spelled("owe [PERSON_1]", text))] == "owe dana"
    assert [masker.spelled(quote, text) for quote in ("owe Dana", "owe [PERS", "PERSON_1", "")] == [None] * 4


def test_many_known_names():
    known = [Name("person", "Q" + "".join(chr(97 + int(digit)) for digit in str(n))) for n in range(10_000)]
    assert Masker(2, known).mask("the qbc file") == "the [PERSON_1] file"


PIECES = (
    "Dana|dana|Okafor|will|May|王建国|小李|a@b.co|x.org/A|555 010 9999|$5|2026-03-13|[PERSON_1]|person_1|"
    "[TEXT_1]|[|]|_1|id|+x|@bo|'s|call|é|İ|ß|\n| | | |.|-|1"
).split("|")
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join)


@settings(deadline=None)
@given(st.lists(texts, max_size=3), st.integers(0, 3))
def test_restore_undoes_mask(pieces, level):
    masker = Masker(level, KNOWN)
    masked = [masker.mask(piece) for piece in pieces]
    assert [masker.restore(piece).lower() for piece in masked] == [piece.lower() for piece in pieces]


@settings(deadline=None)
@given(texts, st.data())
def test_spelled_finds_any_run_of_words(text, data):
    masker = Masker(3, KNOWN)
    words = masker.mask(text).split(" ")
    first = data.draw(st.integers(0, len(words) - 1))
    if quote := " ".join(words[first : data.draw(st.integers(first + 1, len(words)))]):
        start, end = masker.spelled(quote, text)
        assert text[start:end].lower() == masker.restore(quote).lower()


@pytest.mark.parametrize("unit", ["a", "1 ", "a.", "Ab ", "王", "a@", "password ", "eyJ-", ":"])
def test_long_awkward_input(unit):
    text, masker = unit * (32_768 // len(unit)), Masker(3)
    assert masker.restore(masker.mask(text)) == text
    assert not holds_secret(text)
    assert len(names_in(text)) < 3
