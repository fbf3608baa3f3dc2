import pytest

from aldus_cli.text import lexicon
from aldus_cli.text.sameness import is_rewording
from aldus_cli.text.stems import base, stem


@pytest.mark.parametrize(
    "forms",
    ["go goes going went gone", "child children", "organise organized organising", "retire retired retirement"],
)
def test_the_forms_of_a_word_have_one_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


@pytest.mark.parametrize("pair", ["left leave", "rose rise", "news new", "early ear", "only on", "intern internal"])
def test_words_that_only_look_related_have_two(pair):
    assert len(set(map(stem, pair.split()))) == 2


@pytest.mark.parametrize(
    ("word", "expected"),
    [("batteries", "battery"), ("boxes", "box"), ("toes", "toe"), ("jogging", "jog"), ("status", "status")],
)
def test_the_likeliest_base_of_an_unlisted_word(word, expected):
    assert base(word) == expected


@pytest.mark.parametrize("word", ["parts", "planes", "james", "fred"])
def test_an_ending_is_not_cut_further_than_spelling_allows(word):
    assert lexicon.english(word).classes == ()


@pytest.mark.parametrize(
    ("one", "other"), [("call Daniel", "call Danielle"), ("pay the account", "pay the accountant")]
)
def test_work_is_not_the_same_for_sharing_a_stem(one, other):
    assert not is_rewording(one, other)
