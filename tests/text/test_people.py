import pytest

from aldus_cli.model.people import Person
from aldus_cli.text.people import Directory, handles

NAMES = [
    "Mark",
    "Will",
    "May",
    "Bill",
    "Priya Shah",
    "Tom",
    "Tom Baker",
    "Zoë",
    "the landlord",
    "Mum",
    "Ann Lee",
    "Ann Wu",
]
KNOWN = Directory([*(Person(name, uuid=name) for name in NAMES), Person("王伟", ("老王",), uuid="王伟")])


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Mark the essays", []),
        ("Mark papers before Friday", []),
        ("mark it as read", []),
        ("Send Mark the essays", ["Mark"]),
        ("Mark owes me ten pounds", ["Mark"]),
        ("ask mark about the rota", ["Mark"]),
        ("Will the shop be open?", []),
        ("the call will be late", []),
        ("Update my will", []),
        ("Lunch with Will", ["Will"]),
        ("Will's present", ["Will"]),
        ("Renew the lease in May", []),
        ("Dentist on 3 May", []),
        ("Call May", ["May"]),
        ("pay the gas bill", []),
        ("Pay Gas Bill", []),
        ("email priya the deck", ["Priya Shah"]),
        ("Thank Dr Shah", ["Priya Shah"]),
        ("Interview Priya Patel", []),
        ("Review with Tom Baker", ["Tom Baker"]),
        ("Buy tomatoes tomorrow", []),
        ("1:1 Tom / zoe", ["Tom", "Zoë"]),
        ("chase my landlord", ["the landlord"]),
        ("flowers for mum", ["Mum"]),
        ("Call Ann", []),
        ("Call Ann Wu", ["Ann Wu"]),
        ("把合同发给老王", ["王伟"]),
        ("和Mark开会", ["Mark"]),
        ("买王老吉", []),
    ],
)
def test_a_text_names_a_person_only_where_the_word_is_a_name(text, named):
    assert [one.name for one in KNOWN.named_in(text)] == named


@pytest.mark.parametrize(
    ("title", "asked"),
    [
        ("Ask Priya about the rota", ["Priya Shah"]),
        ("Ask Tom about Priya", ["Tom"]),
        ("Discuss the budget with Mark", ["Mark"]),
        ("Mention the leak to the landlord", ["the landlord"]),
        ("Ask Tom's manager for a date", []),
        ("Send Tom the deck", []),
        ("问问老王排班的事", ["王伟"]),
        ("跟王伟讨论预算", ["王伟"]),
        ("给老王发合同", []),
    ],
)
def test_a_title_says_with_whom_something_is_to_be_raised(title, asked):
    assert [one.name for one in KNOWN.to_be_asked(title)] == asked


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("review with @priya and @mark.", ["Priya", "Mark"]),
        ("ask @priya.shah", ["Priya Shah"]),
        ("找 @小李 要报价", ["小李"]),
        ("buy milk @home @errands @phone @work", []),
        ("write to dana@example.com", []),
        ("bump @types/node, dentist @3pm", []),
    ],
)
def test_a_handle_gives_a_name_unless_it_is_a_place_or_an_address(text, names):
    assert list(handles(text)) == names
