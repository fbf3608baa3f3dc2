import pytest

from tests.support.days import risks, slots


def test_a_rule_steers_the_plan_is_cited_and_lifts_when_archived(cli):
    cli.at("2026-03-11T08:00")("capture", "I never work before 11am")
    cli.commit("Sand the door")
    day = cli.json("today")
    assert (slots(day), day["capacity_minutes"]) == ({2: ["11:00-11:30"]}, 315)
    assert "memory 1: “I never work before 11am”" in day["timeline"][0]["reason"]
    assert cli.json("show", 1)["uses"] == [{"day": "2026-03-11", "purpose": "plan", "record": 2}]
    cli("memory", "archive", 1)
    assert slots(cli.json("today")) == {2: ["09:00-09:30"]}


def test_a_rule_for_one_activity_holds_back_only_that(cli):
    cli.at("2026-03-16T09:00")("capture", "no calls on Mondays")
    call, _ = cli.commit("Phone the bank", "--importance", "5"), cli.commit("Sand the door")
    day = cli.json("today")
    assert (list(slots(day)), day["now"]["commitment"]["id"]) == ([3], 3)
    assert "no calls on Mondays" in day["notes"][0]
    cli("edit", call, "--deadline", "today")
    assert call in risks(cli.json("today"))
    assert call in slots(cli.at("2026-03-17T09:00").json("today"))


def test_a_soft_rule_gets_its_hours_and_gives_way_when_they_are_gone(cli):
    cli.at("2026-03-11T08:00")("capture", "I write best in the morning")
    cli.commit("Clear the garage", "--minutes", "3h", "--importance", "5")
    essay = cli.commit("Write the essay", "--minutes", "2h")
    assert slots(cli.json("today"))[essay] == ["09:00-11:00"]
    assert essay in slots(cli.at("2026-03-11T12:30").json("today"))


def test_a_waiting_memory_steers_nothing_and_a_stated_time_beats_a_rule(cli):
    cli.at("2026-03-11T08:00")("capture", "--private", "I never work before 11am")
    cli.commit("Call Perth", "--window", "today 9am")
    cli.commit("Sand the door")
    day = cli.json("today")
    assert (slots(day), day["timeline"][1]["reason"].endswith("memory 1")) == (
        {2: ["09:00-09:15"], 3: ["11:00-11:30"]},
        True,
    )
    assert cli.json("capture", "I never work before 2pm")["memories"][0]["state"] == "candidate"
    assert slots(cli.json("today"))[3] == ["11:00-11:30"]


def test_a_memory_says_whose_project_a_capture_is(cli):
    cli("project", "add", "Apollo")
    cli("memory", "add", "--kind", "relationship", "Imre is the client contact for Apollo")
    receipt = cli.json("capture", "send imre the invoice")
    assert (receipt["commitments"][0]["project"], receipt["notes"]) == ("Apollo", ["In Apollo, by memory 1."])
    assert [use["purpose"] for use in cli.json("show", 1)["uses"]] == ["capture"]
    cli("memory", "archive", 1)
    assert cli.json("capture", "Call Imre")["commitments"][0]["project"] is None


def test_a_tied_folder_gives_commands_their_project(cli, monkeypatch):
    (inside := cli.root / "apollo" / "src").mkdir(parents=True)
    cli("project", "add", "Apollo")
    cli("memory", "add", "--project", "Gemini", "Releases go out by hand")
    cli("project", "folder", "Apollo", inside.parent)
    monkeypatch.chdir(inside)
    texts = ("Fix the build", "Always squash before merging", "I never eat shellfish", "Order tiles +house")
    assert [cli.json("show", cli.json("capture", t)["input_id"])["project"] for t in texts] == [
        "Apollo",
        "Apollo",
        None,
        "house",
    ]
    brief = cli("context").out
    assert brief.startswith("# Context for Apollo")
    assert ("squash" in brief, "shellfish" in brief, "by hand" in brief) == (True, True, False)
    cli("project", "folder", "--remove", "Apollo", inside.parent)
    assert cli.json("capture", "Sand the door")["commitments"][0]["project"] is None


@pytest.fixture
def known(cli):
    for text in ("I live in Lisbon", "I live in Porto", "I prefer window seats", "I like jazz"):
        cli("capture", text)
    cli("capture", "We decided to fly to Oslo because the train is slow")
    cli("capture", "Book the Oslo seats by Friday")
    cli("capture", "--private", "I take sertraline every morning", "--as", "memory")
    return cli


def test_the_brief_has_ids_and_nothing_that_waits_or_is_superseded(known):
    brief = known("context").out
    assert "- [1] I live in Lisbon (identity)" in brief
    assert "why: the train is slow" in brief
    assert "- [7] Book the Oslo seats (due 2026-03-13)" in brief
    assert "Porto" not in brief
    known("memory", "confirm", 2)
    assert ("Lisbon" in known("context").out, "Porto" in known("context").out) == (False, True)


def test_a_query_leads_with_its_matches_and_keeps_who_you_are(known):
    brief = known.json("context", "seats")
    assert (brief["memories"][0], 1 in brief["memories"], 4 in brief["memories"]) == (3, True, False)
    assert (brief["decisions"], brief["commitments"]) == ([], [7])


def test_an_assistant_sees_nothing_private_even_if_pinned(known):
    known("memory", "pin", 8)
    assert "sertraline" in known("context").out
    assert "Lisbon" not in known("context", "--assistant").out
    known("permissions", "grant", "memory.read")
    brief = known("context", "--assistant", "sertraline").out
    assert ("sertraline" in brief, "Lisbon" in brief) == (False, True)


def test_the_brief_keeps_its_size_and_pins_in_full(aldus, cli):
    long = "Before any release:\n# check " + " and ".join(f"item {n}" for n in range(90))
    aldus.memories.add(long, pin=True)
    for number in range(150):
        aldus.capture(f"Label box {number} " + "very carefully " * 8, "commitment")
    aldus.memories.add("I prefer trains")
    for limit in (12_000, 2_000):
        text = cli("context", "--limit", limit).out
        assert limit - 300 < len(text) <= limit
        assert " ".join(long.split()) in text
        assert "I prefer trains" in text
        assert text.endswith("more did not fit.\n")
