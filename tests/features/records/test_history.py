import pytest

from aldus_cli.model.records import Actor
from aldus_cli.store import tables


def state(cli):
    exported = cli.json("export")
    return {name: exported[name] for name in ("projects", "commitments", "thoughts", "decisions", "memories")} | {
        "shown": [
            {k: v for k, v in cli.json("show", c["id"]).items() if k != "history"} for c in exported["commitments"]
        ]
    }


@pytest.fixture
def filled(cli):
    cli.commit("Sand the door", "--project", "house", "--tag", "diy", "--deadline", "friday")
    cli.commit("Oil the hinge", "--project", "shed")
    cli("capture", "--as", "thought", "a blue door might be nice")
    cli("capture", "--as", "decision", "Keep the old frame")
    cli("start", 2)
    return cli.at("2026-03-11T10:30")


@pytest.mark.parametrize(
    "command",
    [
        "capture Buy primer by tomorrow",
        "edit 1 2 --deadline none --minutes 45 --project garden --tag new --untag diy",
        "note 1 coarse grit first",
        "start 1",
        "stop",
        "done 1 2",
        "cancel 2",
        "delete 1 2 3",
        "thought convert 3 --title Paint",
        "thought archive 3",
        "decision supersede 4 Replace the frame",
        "decision retract 4",
        "project rename house home",
        "project merge house shed",
        "project archive house",
        "project add garden --alias yard",
    ],
)
def test_undo_and_redo_take_a_whole_command(filled, command):
    before = state(filled)
    filled(*command.split())
    after = state(filled)
    assert after != before
    assert "undid" in filled("undo").out
    assert state(filled) == before
    assert "redid" in filled("redo").out
    assert state(filled) == after


def test_undo_walks_back_and_redo_walks_forward(cli):
    cli.commit("Sand the door")
    for title in ("Second", "Third"):
        cli("edit", 1, "--title", title)
    titles = []
    for command in ("undo", "undo", "undo", "redo", "redo", "undo", "redo", "redo"):
        cli(command)
        titles.append("".join(c["title"] for c in cli.json("list")))
    assert titles == ["Second", "Sand the door", "", "Sand the door", "Second", "Sand the door", "Second", "Third"]
    assert "nothing to redo" in cli.error("redo")


def test_a_new_command_ends_redo_and_ids_are_not_reused(cli):
    assert "nothing to undo" in cli.error("undo")
    cli.commit("Sand the door")
    cli("undo")
    assert cli.commit("Oil the hinge") == 2
    assert "nothing to redo" in cli.error("redo")


def test_an_older_change_is_undone_unless_its_fields_changed_since(cli):
    cli.commit("Sand the door", "--minutes", "20")
    cli("edit", 1, "--title", "Sand both doors")
    cli("edit", 1, "--title", "Sand all doors")
    cli("undo", 2)
    assert (cli.json("show", 1)["minutes"], cli.json("show", 1)["title"]) == (None, "Sand all doors")
    assert "change 4 has built on it" in cli.error("undo", 3)
    assert "change 4 has built on it" in cli.error("undo", 1)
    assert "already undone" in cli.error("undo", 2)
    assert "itself an undo" in cli.error("undo", 5)
    assert "no change 99" in cli.error("undo", 99)


def test_a_project_in_use_is_not_undone_away(cli):
    cli("project", "add", "house")
    cli.commit("Sand the door", "--project", "house")
    assert "built on it" in cli.error("undo", 1)


def test_an_undo_that_would_duplicate_a_name_is_refused(cli):
    for command in ("add house", "rename house home", "add house"):
        cli("project", *command.split())
    assert "would clash" in cli.error("undo", 2)


@pytest.mark.parametrize(("actor", "blocks"), [(Actor.ASSISTANT, True), (Actor.PLANNER, False)])
def test_others_changes_block_an_undo_but_the_planners_do_not(aldus, cli, actor, blocks):
    cli.commit("Sand the door", "--minutes", "20")
    with aldus._ws.change("edited", actor) as changes:
        changes.update(tables.Commitment, aldus.records.show(1).record.uuid, minutes=50)
    cli("undo", code=1 if blocks else 0)
    assert cli.json("show", 1)["minutes"] == (50 if blocks else None)


def test_the_log_is_a_sentence_a_command(cli):
    cli.commit("Sand the door", "--deadline", "friday")
    cli.commit("Oil the hinge")
    cli("done", 1, 2)
    cli("undo")
    assert [entry["summary"] for entry in cli.json("log")] == [
        "You undid change 4, which completed 1 “Sand the door” and 2 “Oil the hinge”",
        "You completed 1 “Sand the door” and 2 “Oil the hinge”",
        "You captured 2 “Oil the hinge”",
        "You edited 1 “Sand the door”",
        "You captured 1 “Sand the door”",
    ]
    history = cli.json("show", 1)["history"]
    assert [entry["id"] for entry in history] == [1, 2, 4, 5]
    assert history[1]["changes"] == [{"record": 1, "field": "deadline", "old": None, "new": "2026-03-13"}]
    assert "deadline Fri 13 Mar" in cli("show", 1).out


def test_a_command_that_changes_nothing_is_not_logged(cli):
    cli.commit("Sand the door", "--minutes", "20")
    assert "Nothing changed" in cli("edit", 1, "--minutes", "20").out
    assert len(cli.json("log")) == 2
