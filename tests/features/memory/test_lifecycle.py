import pytest

from aldus_cli.features.capture.capture import Capture
from aldus_cli.model.memory_value import freshness
from aldus_cli.model.records import MemoryKind, RecordType
from aldus_cli.text.reading import Reading, whole


def guess(aldus, text, confidence, kind=MemoryKind.PREFERENCE):
    """Capture through a reader that infers a memory."""
    part = whole(text, RecordType.MEMORY)._replace(confidence=confidence, stated=False, memory_kind=kind)
    return Capture(aldus._ws, read=lambda *_: Reading((part,))).capture(
        text, None, literal=False, dry_run=False, private=False
    )


def states(cli):
    return {memory["id"]: memory["state"] for memory in cli.json("memory", "--state", "all")}


@pytest.mark.parametrize(
    ("confidence", "kind", "expected"),
    [
        (0.8, MemoryKind.PREFERENCE, ["active"]),
        (0.79, MemoryKind.PREFERENCE, ["candidate"]),
        (0.72, MemoryKind.PREFERENCE, ["candidate"]),
        (0.71, MemoryKind.PREFERENCE, []),
        (0.99, MemoryKind.PRINCIPLE, ["candidate"]),
    ],
)
def test_the_gate(aldus, confidence, kind, expected):
    receipt = guess(aldus, "seems fond of trains", confidence, kind)
    assert [memory.state for memory in receipt.memories] == expected
    assert len(receipt.thoughts) == (not expected)


def test_a_stated_memory_shows_its_evidence_and_why(cli):
    [memory] = cli.json("capture", "Buy stamps. I prefer window seats.")["memories"]
    assert (memory["state"], memory["evidence"]) == ("active", "I prefer window seats.")
    assert (
        memory["why"] == f"stated by you (confidence {memory['confidence']:.2f}, importance {memory['importance']:.2f})"
    )
    assert min(memory["confidence"], memory["importance"]) >= 0.8


def test_saying_it_again_adds_evidence_and_value(cli):
    cli("capture", "I prefer aisle seats")
    before = cli.json("show", 1)["value"]
    receipt = cli.json("capture", "I like aisle seats")
    assert (receipt["memories"], [d["id"] for d in receipt["duplicates"]]) == ([], [1])
    shown = cli.json("show", 1)
    assert [(s["input_id"], s["quote"]) for s in shown["sources"]] == [
        (1, "I prefer aisle seats"),
        (2, "I like aisle seats"),
    ]
    assert shown["value"] > before
    cli("undo")
    assert cli.json("show", 1)["times_said"] == 1


def test_stating_what_was_inferred_makes_it_active(aldus):
    guess(aldus, "I prefer trains", 0.75)
    assert aldus.capture("I prefer trains").duplicates[0].state == "active"


def test_decay_lowers_rank_and_removes_nothing(cli):
    cli.at("2020-01-01T10:00")("memory", "add", "I prefer tea")
    cli("memory", "add", "--kind", "identity", "I was born in Cork")
    cli.at("2026-03-11T10:00")("memory", "add", "I prefer trains")
    assert [(m["id"], m["state"]) for m in cli.json("memory")] == [(2, "active"), (3, "active"), (1, "active")]
    assert [freshness(MemoryKind(kind), 180) for kind in ("preference", "identity", "experience")] == [0.5, 1, 0.5**6]


@pytest.mark.parametrize("retire", [["reject", 1], ["archive", 1], ["edit", 1, "I prefer buses"]])
def test_what_was_put_aside_is_not_inferred_again_but_can_be_restated(aldus, cli, retire):
    cli("capture", "I prefer trains")
    cli("memory", *retire)
    receipt = guess(aldus, "I prefer trains", 0.95)
    assert (receipt.memories, len(receipt.thoughts)) == ((), 1)
    assert len(cli.json("capture", "I prefer trains")["memories"]) == 1


def test_a_contradiction_waits_names_its_rival_and_supersedes_it_when_confirmed(cli):
    cli("capture", "I live in Lisbon")
    assert "conflicts with 1, “I live in Lisbon”" in cli("capture", "I live in Porto").out
    assert (cli.json("show", 2)["conflicts_with"], states(cli)) == (1, {1: "active", 2: "candidate"})
    cli("memory", "confirm", 2, "--reason", "moved in May")
    chain = cli.json("memory", "history", 1)
    assert [(m["id"], m["state"], m["retired"]) for m in chain] == [
        (1, "superseded", "moved in May"),
        (2, "active", None),
    ]
    cli("undo")
    assert states(cli) == {1: "active", 2: "candidate"}
    cli("memory", "confirm", 2, "--keep-both")
    assert states(cli) == {1: "active", 2: "active"}


def test_what_waits_names_the_rival_that_was_confirmed_meanwhile(cli):
    for city in ("Berlin", "Lisbon", "Madrid"):
        cli("capture", f"I live in {city}")
    cli("memory", "confirm", 2)
    assert cli.json("show", 3)["conflicts_with"] == 2


def test_an_edit_that_conflicts_leaves_the_old_version_active_until_confirmed(cli):
    for text in ("I like tea", "I love hiking"):
        cli("capture", text)
    cli("memory", "edit", 1, "I hate hiking")
    assert states(cli) == {1: "active", 2: "active", 3: "candidate"}
    cli("memory", "confirm", 3)
    assert states(cli) == {1: "superseded", 2: "superseded", 3: "active"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I drink coffee every morning", "I stopped drinking coffee"),
        ("No calls on Mondays", "Calls on Mondays are fine now"),
        ("我住在北京", "我搬到上海了"),
    ],
)
def test_news_that_contradicts_a_memory_is_one_even_if_put_as_a_remark(cli, first, second):
    cli("capture", first)
    [memory] = cli.json("capture", second)["memories"]
    assert (memory["state"], memory["conflicts_with"]) == ("candidate", 1)


@pytest.mark.parametrize("text", ["I lost my umbrella", "I can't work on Friday", "No calls tomorrow", "我在机场"])
def test_what_holds_only_for_now_is_never_active(cli, text):
    assert [m for m in cli.json("capture", text)["memories"] if m["state"] == "active"] == []


def test_two_likes_and_two_projects_are_no_conflict(cli):
    for text in ("I like jazz", "I like folk music", "Always use tabs +apollo", "Never use tabs +gemini"):
        cli("memory", "add", text)
    assert set(states(cli).values()) == {"active"}


@pytest.mark.parametrize("command", [["memory", "edit", 1], ["edit", 1, "--title"]])
def test_an_edit_makes_a_version(cli, command):
    cli("memory", "add", "--pin", "I live in Lisbon")
    cli(*command, "I live in Porto")
    old, new = cli.json("memory", "history", 2)
    assert (old["text"], old["state"], old["retired"]) == ("I live in Lisbon", "superseded", "you edited it")
    assert (new["state"], new["evidence"], new["pinned"], new["times_said"]) == ("active", "I live in Porto", True, 1)
    assert "later versions" in cli.error("memory", "edit", 1, "I live in Faro")


@pytest.mark.parametrize("command", ["add I prefer buses", "reject 1", "archive 1", "pin 1", "edit 1 I prefer trams"])
def test_every_change_can_be_undone(cli, command):
    cli("capture", "I prefer trains")
    before = cli.json("memory", "--state", "all")
    cli("memory", *command.split())
    assert cli.json("memory", "--state", "all") != before
    cli("undo")
    assert cli.json("memory", "--state", "all") == before


def test_memories_are_filtered(cli):
    cli("memory", "add", "I prefer trains")
    cli("memory", "add", "--kind", "procedure", "--project", "apollo", "Releases are tagged from main")
    for flags, expected in ((["--kind", "procedure"], [2]), (["--project", "none"], [1]), (["list", "TRAINS"], [1])):
        assert cli.ids("memory", *flags) == expected
    assert "not a kind of memory" in cli.error("memory", "--kind", "hunch", code=2)


def test_repeated_work_proposes_a_habit_once_citing_each_time(cli):
    def swim(day, text):
        cli("done", cli.at(f"2026-03-{day}T10:00").commit(text))

    for day, text in (("02", "Go to the pool"), ("05", "go to the pool")):
        swim(day, text)
    assert cli.json("memory") == []
    swim("09", "Go to the pool")
    [habit] = cli.json("memory")
    assert (habit["kind"], habit["state"], habit["times_said"]) == ("habit", "candidate", 3)
    cli("memory", "reject", habit["id"])
    swim("12", "Go to the pool")
    assert cli.json("memory") == []


def test_the_map_links_records_by_concept(cli):
    cli("memory", "add", "I prefer the small newsletter")
    cli("capture", "--as", "decision", "Keep the newsletter free")
    cli("capture", "--as", "thought", "the newsletter confuses some readers")
    cli("capture", "--as", "thought", "the heron is back")
    concept, unlinked = cli.json("memory", "map")
    assert [record["text"] for record in unlinked["records"]] == ["the heron is back"]
    assert [record["type"] for record in concept["records"]] == ["memory", "decision", "thought"]
    assert "└─ " in cli("memory", "map", "newsletter").out
