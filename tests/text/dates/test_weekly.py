import pytest

from aldus_cli.text.dates.weekly import phrases


def read(text):
    return [(one.kind, *(sorted(one.days) or (one.first / 60, one.last / 60))) for one in phrases(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("no calls before 10 on mondays", [("before", 10, 10), ("days", 0)]),
        ("nothing after quarter past five", [("after", 17.25, 17.25)]),
        ("no calls after 17.30 on wensday", [("after", 17.5, 17.5), ("days", 2)]),
        ("i stop at six fifteen", [("at", 18.25, 18.25)]),
        ("i work from ten to five, mon-sat", [("between", 10, 17), ("days", 0, 1, 2, 3, 4, 5)]),
        ("no email between 10pm and 1 at night", [("between", 22, 1)]),
        ("周一三五晚上九点以后不开会", [("days", 0, 2, 4), ("after", 21, 21)]),
        ("周三一律不开会", [("days", 2)]),
        ("friday下午不开会", [("days", 4), ("part", 12, 18)]),
    ],
)
def test_the_times_of_a_rule(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "i keep to two beers",
        "i left school at fifteen",
        "she is twenty-two",
        "the budget is 530",
        "insured up to 5m",
        "bags are 10p each",
        "access expires after 8h",
        "i sat in the sun",
        "一周三次",
        "早一点出门",
        "喜欢下午茶",
    ],
)
def test_what_only_looks_like_a_time(text):
    assert read(text) == []
