import pytest

FAULT = "the checkout page crashes on Safari"


@pytest.mark.parametrize(
    ("choice", "day"), [("1", "11"), ("2", "12"), ("today", "11"), ("Thu 12 Mar", "12"), ("friday", "13")]
)
def test_tomorrow_in_the_small_hours_is_filed_and_asked_about(cli, choice, day):
    receipt = cli.at("2026-03-11T01:30").json("capture", "post the form tomorrow at 9am")
    assert receipt["times"][0]["start"] == receipt["commitments"][0]["window_start"] == "2026-03-12T09:00:00+01:00"
    [question] = receipt["questions"]
    assert question["options"] == ["Wed 11 Mar", "Thu 12 Mar"]
    assert cli.json("answer", question["id"], choice)["record"]["window_start"] == f"2026-03-{day}T09:00:00+01:00"
    assert cli.json("inbox") == []
    assert "already answered" in cli.error("answer", question["id"], "1")


def test_a_move_to_tomorrow_in_the_small_hours_asks_too(cli):
    cli("capture", "dentist friday 3pm")
    [question] = cli.at("2026-03-12T01:30").json("capture", "move the dentist to tomorrow")["questions"]
    assert cli.json("answer", question["id"], "1")["record"]["window_start"] == "2026-03-12T15:00:00+01:00"


def test_from_five_oclock_tomorrow_is_plain(cli):
    assert cli.at("2026-03-11T05:00").json("capture", "post the form tomorrow")["questions"] == []


def test_an_impossible_date_asks_and_invents_none(cli):
    receipt = cli.json("capture", "pay the levy by April 31")
    assert receipt["commitments"][0]["deadline"] is None
    cli.error("answer", 2, "whenever", code=2)
    record = cli.json("answer", 2, "April", "30")["record"]
    assert (record["title"], record["deadline"]) == ("pay the levy", "2026-04-30")


@pytest.mark.parametrize(
    ("choice", "kind", "tags"),
    [("1", "commitment", ["defect"]), ("A job to do", "commitment", []), ("not a bug, just a note", "thought", [])],
)
def test_an_answer_settles_the_type_and_teaches_it(cli, choice, kind, tags):
    receipt = cli.json("capture", FAULT)
    assert (len(receipt["thoughts"]), cli.ids("inbox")) == (1, [2])
    record = cli.json("answer", 2, choice)["record"]
    assert (record["id"], record["type"], record["tags"]) == (1, kind, tags)
    similar = cli.json("capture", "the settings page crashes on Firefox")
    assert (len(similar[f"{kind}s"]), similar["questions"]) == (1, [])


def test_undoing_an_answer_asks_again_and_unlearns(cli):
    cli("capture", FAULT)
    assert "Choose from: 1 A defect" in cli.error("answer", 2, "purple", code=2)
    cli("answer", 1, "job")
    cli("undo")
    assert (cli.ids("inbox"), cli.json("learned"), cli.json("show", 1)["type"]) == ([2], [], "thought")


def test_a_question_goes_with_its_record(cli):
    cli("capture", FAULT)
    cli("delete", 1)
    assert cli.json("inbox") == []
    assert "no longer applies" in cli.error("answer", 2, "1")


def test_refiling_reads_the_words_again_and_loses_none(cli):
    cli("capture", "Email the council by Friday +street")
    cli("note", 1, "about the drain")
    assert cli.json("refile", 1, "thought")["text"] == "Email the council by Friday"
    again = cli.json("refile", 1, "commitment")
    assert (again["title"], again["deadline"], again["project"]) == ("Email the council", "2026-03-13", "street")
    assert len(cli.json("show", 1)["notes"]) == 1
    assert "already a commitment" in cli.error("refile", 1, "commitment")


def test_a_correction_reaches_only_similar_texts_and_can_be_dropped(cli):
    cli("capture", "Read the Stoics on anger")
    cli("refile", 1, "thought")
    assert [(one["id"], one["type"]) for one in cli.json("learned")] == [(1, "thought")]
    assert cli.json("capture", "--dry-run", "Read the Stoics on grief")["thoughts"]
    assert cli.json("capture", "--dry-run", "Read the gas meter")["commitments"]
    cli("learned", "drop", 1)
    assert cli.json("capture", "--dry-run", "Read the Stoics on grief")["commitments"]
    assert "Nothing was learned" in cli.error("learned", "drop", 1)


def test_a_decisions_memory_waits_and_follows_the_decision(cli):
    receipt = cli.json("capture", "We decided to lease the van because cash is tight")
    assert (receipt["decisions"][0]["reason"], receipt["memories"][0]["state"]) == ("cash is tight", "candidate")
    assert cli.ids("inbox") == [2]
    cli("refile", 1, "thought")
    assert cli.json("memory", "--state", "all") == []
    cli("undo")
    assert cli.json("memory", "confirm", 2)[0]["why"].startswith("confirmed by you")
    cli("decision", "retract", 1)
    assert cli.ids("memory", "--state", "archived") == [2]


def test_literal_reads_nothing_out(cli):
    text = "todo: Buy stamps by Friday and call Ann +house #post"
    receipt = cli.json("capture", "--literal", "--as", "commitment", text)
    [filed] = receipt["commitments"]
    assert (filed["title"], filed["deadline"], filed["project"], filed["tags"], receipt["times"]) == (
        text,
        None,
        None,
        [],
        [],
    )


def test_a_long_list_files_every_item_up_to_a_limit(cli):
    assert len(cli.json("capture", "".join(f"- buy part {n}\n" for n in range(200)))["commitments"]) == 200
    outcome = cli("capture", "".join(f"- buy part {n}\n" for n in range(1001)))
    assert "kept as one record" in outcome.err
    assert outcome.out.startswith("Filed 1 thought")


def test_a_stated_type_is_one_record_unless_it_is_a_list(aldus):
    assert len(aldus.capture("Buy stamps. Call Ann.\nThen rest.", "thought").thoughts) == 1
    assert [t.text for t in aldus.capture("- one thing\n- another", "thought").thoughts] == ["one thing", "another"]


@pytest.mark.parametrize(
    ("text", "project"),
    [
        ("Get a quote for the reno", "Kitchen"),
        ("Order the worktop", "Kitchen"),
        ("Measure for cabinets and tiling in the back room", "Kitchen"),
        ("Send the book proposal", "Book"),
        ("Book the van", None),
        ("Ask them to book Leeds", None),
        ("Buy filing cabinets", None),
        ("Renovate the shed", None),
        ("Move the book out of the kitchen", "Kitchen"),
        ("Dust the attic", None),
        ("给官网换新图", "官网"),
    ],
)
def test_projects_are_picked_up_by_name_alias_or_brief(aldus, text, project):
    aldus.projects.add("Kitchen", aliases=["reno"], brief="New cabinets, worktop and tiling")
    for name in ("Book", "Attic", "官网"):
        aldus.projects.add(name)
    aldus.projects.archive("Attic")
    assert aldus.capture(text, "commitment").commitments[0].project == project
