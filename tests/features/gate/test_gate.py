import subprocess
import sys
from dataclasses import replace
from datetime import date

import pytest

from aldus_cli import NotFound, Refused
from aldus_cli.features.gate import trust
from aldus_cli.model.records import Actor
from tests.support.days import meeting, with_meetings


@pytest.fixture
def agent(aldus):
    aldus.capture("Send Dana the contract by Friday")
    return aldus.acting_as("assistant", "Scribe")


def decide(aldus, agent, approvals, rejections=0):
    for number in range(approvals + rejections):
        target = aldus.capture(f"Label box {aldus.trust.autonomy().decisions + 100}", "commitment").commitments[0].id
        (aldus.gate.approve if number < approvals else aldus.gate.reject)(
            agent.propose("delete", target, reason="junk").id
        )


@pytest.mark.parametrize(
    ("kind", "details", "graded", "risk", "status"),
    [
        ("complete", {}, "complete", "medium", "done"),
        ("edit", {"minutes": 45}, "edit", "medium", "done"),
        ("move", {"when": "tomorrow"}, "move", "medium", "done"),
        ("edit", {"deadline": "monday"}, "move_deadline", "high", "waiting"),
        ("move", {"when": "next week"}, "move_deadline", "high", "waiting"),
        ("edit", {"when": "next week"}, "move_deadline", "high", "waiting"),
        ("delete", {}, "delete", "high", "waiting"),
        ("cancel", {}, "cancel", "high", "waiting"),
        ("forget", {}, "forget", "critical", "waiting"),
    ],
)
def test_the_table(aldus, agent, kind, details, graded, risk, status):
    before = aldus.records.get(1)
    action = agent.propose(kind, 1, reason="asked in chat", **details)
    assert (action.type, action.risk, action.status) == (graded, risk, status)
    assert (aldus.records.get(1) == before, action.id) == ((True, 2) if status == "waiting" else (False, None))


def test_a_medium_action_is_told_once_and_can_be_revoked(agent, cli):
    agent.propose("complete", 1, reason="you said so")
    assert "aldus revoke a1" in cli("list").err
    assert (cli("list").err, cli.json("log")[0]["actor"]) == ("", "assistant")
    cli("revoke", "a1")
    assert cli.ids("list") == [1]
    assert "already revoked" in cli.error("revoke", "a1")
    assert (cli.json("autonomy")["decisions"], cli.json("autonomy")["approvals"]) == (1, 0)


def test_a_waiting_action_shows_who_why_and_what_and_runs_when_approved(agent, cli):
    agent.propose("edit", 1, reason="Dana is away", deadline="monday")
    listed = cli("approve").out
    assert "assistant Scribe: Dana is away" in listed
    assert "deadline: Fri 13 Mar → Mon 16 Mar" in listed
    assert cli.json("approve", 2)["status"] == "done"
    assert cli.json("show", 1)["deadline"] == "2026-03-16"
    assert "already done" in cli.error("approve", 2)


def test_a_relative_date_means_what_it_meant_when_proposed(agent, cli):
    agent.propose("edit", 1, reason="Dana is away", deadline="tomorrow")
    cli.at("2026-03-20T10:00")("approve", 2)
    assert cli.json("show", 1)["deadline"] == "2026-03-12"


@pytest.mark.parametrize("verb", ["reject", "revoke"])
def test_a_refusal_is_final(agent, cli, verb):
    agent.propose("delete", 1, reason="junk", key="k")
    cli(verb, 2)
    assert "no longer waits" in cli.error("approve", 2)
    assert agent.propose("delete", 1, reason="junk", key="k").status == f"{verb.rstrip('e')}ed"
    assert cli.ids("list") == [1]


def test_a_stale_or_old_proposal_does_not_run(agent, cli):
    agent.propose("delete", 1, reason="junk")
    cli("note", 1, "she has asked again")
    assert "stale" in cli.error("approve", 2)
    agent.propose("delete", 1, reason="junk")
    assert "expired" in cli.at("2026-04-01T10:00").error("approve", 3)
    assert (cli.ids("list"), cli.json("approve"), cli.json("autonomy")["decisions"]) == ([1], [], 0)


def test_a_failure_is_recorded_and_changes_nothing(agent, cli):
    agent.propose("edit", 1, reason="why not", deadline="monday", title="Gone", minutes="ages")
    assert "Cannot read" in cli.error("approve", 2)
    assert (cli.json("approve", "--all")[0]["status"], cli.json("show", 1)["title"]) == (
        "failed",
        "Send Dana the contract",
    )


def test_racing_approvers_run_it_once(agent, sh):
    agent.propose("delete", 1, reason="junk")
    assert sorted(outcome.code for outcome in sh.race(*[["approve", 2]] * 4)) == [0, 1, 1, 1]
    assert [entry["verb"] for entry in sh.json("log")] == ["deleted", "captured"]


@pytest.mark.parametrize("step", ["run", "last_changeset"])
def test_a_kill_after_the_approval_is_finished_by_the_next_command(agent, sh, step):
    agent.propose("delete", 1, reason="junk")
    script = (
        "import os, aldus_cli.features.gate.executors as r, aldus_cli.cli.entry as m; "
        f"r.{step} = lambda *a: os.kill(os.getpid(), 9); m.main()"
    )
    assert subprocess.run([sys.executable, "-c", script, "approve", "2"], env=sh.env, check=False).returncode == -9
    assert (sh.json("list"), sh.json("approve", "--all")[0]["status"]) == ([], "done")
    assert [entry["verb"] for entry in sh.json("log")] == ["deleted", "captured"]


@pytest.mark.parametrize(
    ("approvals", "decisions", "level"),
    [(2, 2, 0), (2, 3, 1), (4, 5, 2), (3, 5, 1), (10, 10, 3), (9, 10, 2), (19, 19, 3), (20, 20, 4), (19, 20, 3)],
)
def test_levels(approvals, decisions, level):
    assert trust.level_earned(approvals, decisions) == level


def test_trust_is_earned_capped_by_the_ceiling_and_forgotten(aldus, agent, cli):
    decide(aldus, agent, 10)
    found = cli.json("autonomy")
    assert (found["earned"], found["level"], found["score"]) == (3, 2, 0.917)
    assert "--ceiling 3" in cli("autonomy").out
    cli("autonomy", "--ceiling", 4)
    assert [agent.propose(kind, 1, reason="junk").status for kind in ("forget", "delete")] == ["waiting", "done"]
    assert cli.at("2026-07-01T10:00").json("autonomy")["level"] == 2


def test_at_level_four_notices_wait_for_the_plan(aldus, agent, cli):
    decide(aldus, agent, 20)
    cli("autonomy", "--ceiling", 4)
    agent.propose("delete", 1, reason="junk")
    assert cli("list").err == ""
    assert "Done automatically: Delete 1" in cli("today").out


def test_a_move_that_an_earlier_version_left_waiting_can_be_approved_and_undone(cli, aldus):
    cli("autonomy", "--ceiling", 1)
    cli("capture", "call the bank today")
    planners = type(aldus)(replace(aldus._ws, actor=Actor.PLANNER))
    planners.gate.propose("move_slipped", 1, reason="its time passed", day=date(2026, 3, 12))
    [action] = cli.json("approve")
    cli("approve", action["id"])
    assert cli.json("show", 1)["window_start"] == "2026-03-12"
    cli("revoke", action["id"])
    assert cli.json("show", 1)["window_start"] == "2026-03-11"


def test_an_agent_can_decide_nothing(aldus, agent):
    agent.propose("delete", 1, reason="junk")
    with pytest.raises(Refused, match="can propose"):
        agent.propose("move_slipped", 1, reason="late", day=None)
    as_agent = type(aldus)(agent._ws)
    for attempt in (
        lambda: as_agent.gate.approve(2),
        lambda: as_agent.trust.grant("memory.read"),
        lambda: as_agent.trust.set_ceiling(4),
    ):
        with pytest.raises(Refused, match="Only the user"):
            attempt()


def test_scopes_guard_memories(aldus, agent):
    aldus.capture("I live in Lisbon")
    model = aldus.acting_as("model")
    assert ("Lisbon" in agent.context().text, "Lisbon" in model.context().text) == (False, False)
    assert agent.capture("I live in Lisbon").duplicates == ()
    with pytest.raises(NotFound):
        agent.propose("archive_memory", 2, reason="old")
    assert agent.capture("I prefer trains").memories[0].state == "candidate"
    aldus.trust.grant("memory.read")
    aldus.trust.grant("memory.write")
    assert ("Lisbon" in agent.context().text, "Lisbon" in model.context().text) == (True, False)
    assert agent.capture("I prefer window seats").memories[0].state == "active"
    aldus.trust.grant("memory.ai_assist")
    assert "Lisbon" in model.context().text
    aldus.gate.approve(
        agent.propose("edit", 2, reason="moved", version=agent.records.get(2).version, title="I live in Porto").id
    )
    assert [m.text for m in aldus.memories.find("active", "live")] == ["I live in Porto"]


def test_without_calendar_read_no_event_is_used(cli):
    with_meetings(cli, meeting("Board", "1000", "1100"))
    cli("permissions", "revoke", "calendar.read")
    assert cli.json("today")["timeline"] == []
    assert "grant calendar.read" in cli.error("calendar", "events")
    cli("undo")
    assert len(cli.json("today")["timeline"]) == 1


def test_tick_suggests_with_evidence_and_a_rejection_stays(cli):
    cli("config", "set", "notify_command", "true")
    cli.at("2025-08-01T09:00")("memory", "add", "--kind", "goal", "I want to run a marathon")
    for day in ("02-16", "02-23", "03-02"):
        cli("done", cli.at(f"2026-{day}T09:00").commit("Clean the fish tank"))
    cli.commit("Sort the photos")
    for day in range(2, 7):
        cli.at(f"2026-03-0{day}T09:00")("tick")
    actions = {action["type"]: action for action in cli.json("approve")}
    assert "put off 4 times" in actions["cancel"]["reason"]
    assert "Mon 16 Feb, Mon 23 Feb, Mon 2 Mar" in actions["make_repeat"]["reason"]
    for kind in ("cancel", "archive_memory"):
        cli("reject", actions[kind]["id"])
    cli("approve", actions["make_repeat"]["id"])
    assert [c["repeat"] for c in cli.json("list", "tank")] == ["every Monday"]
    cli.at("2026-03-09T09:00")("tick")
    assert cli.json("approve") == []


def test_trust_alone_does_not_let_an_agent_rewrite_a_memory(aldus):
    agent = aldus.acting_as("assistant")
    for number in range(12):
        record = aldus.capture(f"Label box {number}", "commitment").commitments[0]
        aldus.gate.approve(agent.propose("delete", record.id, reason="done with").ref)
    aldus.trust.grant("memory.read")
    assert aldus.trust.set_ceiling(3).level == 3
    old = aldus.memories.add("I live in Lyon")
    change = {"reason": "moved", "version": old.version}
    assert agent.propose("supersede_memory", old.id, title="I live in Oslo", **change).status == "waiting"
    aldus.trust.grant("memory.write")
    assert agent.propose("supersede_memory", old.id, title="I live in Bergen", **change).status == "done"
