import pytest


@pytest.fixture
def stocked(cli):
    cli.commit("Draw the map", "--project", "work.atlas", "--importance", "5", "--deadline", "13 march 3pm")
    cli.commit("Ring Dana (draft)", "--project", "work.ci.nightly", "--tag", "phone", "--deadline", "10 march 2026")
    cli.commit("Stretch", "--project", "workout", "--importance", "2", "--deadline", "14 march")
    cli.commit("Buy salt and pepper", "--tag", "shop")
    cli("done", cli.commit("Ring the bank", "--tag", "phone"))
    return cli


FOUND = {
    "project:work": [1, 2],
    "+Work.CI": [2],
    "+work.atlas": [1],
    "project.not:work": [3, 4],
    "project:": [4],
    "priority:H": [1],
    "pri:m": [2, 4],
    "priority:H,L": [1, 3],
    "importance:2": [3],
    "-phone": [1, 3, 4],
    "-#phone -shop": [1, 3],
    "tag.not:phone +work": [1],
    "due.before:2026-03-13": [2],
    "due.before:2026-03-14": [1, 2],
    "due.before:now": [2],
    "due.after:2026-03-13": [3],
    "due.after:2026-03-10 due.before:2026-03-14": [1],
    "due.after:2026-03-13T14:00": [1, 3],
    "due.after:2026-03-13T15:00": [3],
    "due:none": [4],
    "tag:phone or tag:shop": [2, 4],
    "+work and priority:H OR tag:shop": [1, 4],
    "+work ( priority:H or tag:shop )": [1],
    "(map or salt) +work": [1],
    "status:done or status:risk": [2, 5],
    "salt and pepper": [4],
    "(draft)": [2],
    "10:30": [],
}


def test_what_each_filter_finds(stocked, aldus):
    assert {terms: sorted(one.id for one in aldus.records.find(*terms.split())) for terms in FOUND} == FOUND
    assert stocked.ids("list", "(+workout or tag:shop)") == [3, 4]


def test_a_project_holds_those_under_it_in_a_search_too(stocked):
    stocked.commit("Ring the office", "--project", "work")
    assert sorted(stocked.ids("search", "ring", "stretch", "--project", "work")) == [2, 6]
    assert sorted(stocked.ids("list", "+work")) == [1, 2, 6]


def test_the_or_of_a_saved_filter_stays_within_it(stocked):
    stocked("config", "set", "filters.out", "tag:shop or tag:phone")
    assert stocked.ids("list", "@out", "+work") == [2]


INSTEAD = {
    "status:overdue": "status:risk",
    "+OVERDUE": "due.before:now",
    "-OVERDUE": "status.not:risk",
    "+ACTIVE": "status:started",
    "+phone": "tag:phone",
    "+wor": "no project",
    "description.contains:map": "the words alone",
    "due.over:friday": "due.after:WHEN",
    "scheduled:today": "on:WHEN",
    "limit:5": "--limit",
    "/map/": "word:/map/",
    "priority:X": "1 to 5",
    "map or": "word:or",
    "( map": "no partner",
    "map )": "no partner",
    "( " * 500: "20 deep",
}


def test_what_is_not_a_filter_here_says_what_is(stocked):
    for terms, instead in INSTEAD.items():
        outcome = stocked.attempt("list", "--", *terms.split())
        assert outcome.code in (1, 2), terms
        assert instead in outcome.err, terms
        assert "overdue" not in outcome.err.lower()


def test_a_minus_before_a_tag_is_no_option(stocked):
    assert stocked.ids("list", "-phone", "-home", "+work") == [1]
    assert "--help" in stocked.error("list", "+work", "-h", code=2)
    assert stocked("list", "-h").out.startswith("Usage: aldus list")


def test_kinds_parents_and_people(stocked):
    stocked("edit", 3, "--kind", "reminder")
    stocked("edit", 4, "--parent", "the map")
    stocked("wait", 2, "--on", "Dana")
    found = {"kind:reminder": [3], "kind:reminder kind:task -phone": [1, 3, 4], "kind.not:reminder": [1, 2, 4]}
    found |= {
        "parent:1": [4],
        "parent:map": [4],
        "parent:none": [1, 2, 3],
        "person:dana": [2],
        "-person:Dana": [1, 3, 4],
    }
    assert {terms: sorted(stocked.ids("list", *terms.split())) for terms in found} == found
    assert "is not a kind" in stocked.error("list", "kind:chore", code=2)
    assert "no record 99" in stocked.error("list", "parent:99")
