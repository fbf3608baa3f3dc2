"""Who has the model read an input, and what can happen meanwhile."""

import threading
from datetime import timedelta

import pytest

from tests.features.llm.conftest import KEYS
from tests.features.llm.helpers import NOTE, READ, READING, backlog, carry_out, contents, outcomes, texts, titles, until
from tests.support.models import Held, Raw, item, items, verdicts


@pytest.mark.parametrize("store", ["file", "passphrase"])
def test_capture_returns_while_a_detached_worker_waits_for_the_model(sh, cli, server, store):
    sh.env |= {"ALDUS_KEY_STORE": store, "ALDUS_PASSPHRASE": "marzipan"}
    cli.env = dict(sh.env)
    cli("model", "use", "openai", "--model", "small", "--base-url", server.url)
    server.replies(held := Held(READING))
    if store == "passphrase":
        del sh.env["ALDUS_PASSPHRASE"]
        with sh.terminal("capture", NOTE) as child:
            child.expect_exact("Passphrase:")
            child.sendline("marzipan")
            assert "boiler" in child.read()
    else:
        sh.env["PYTHONVERBOSE"] = "1"
        done = sh("capture", NOTE)
        loaded = {line.split("'")[1] for line in done.err.splitlines() if line.startswith("import '")}
        assert "boiler" in done.out
        assert "peewee" in loaded
        assert not loaded & {"anthropic", "httpx2", "pydantic"}
    assert held.arrived.wait(90)
    assert [one["status"] for one in cli.json("model")["backlog"]] == ["running"]
    held.let_go.set()
    until(lambda: not cli.json("model")["backlog"])
    assert sorted(record["title"] for record in cli.json("list")) == READ
    assert "openai" in cli("show", 1).out
    assert texts(server) == [NOTE]


def test_tick_reads_what_waits_once(aldus, remote):
    aldus.capture(NOTE)
    assert remote.sent == []
    remote.replies(READING)
    aldus.tick()
    aldus.tick()
    assert (titles(aldus), len(remote.sent)) == (READ, 1)


def test_tick_speaks_of_a_failure_once_and_in_none_of_the_users_words(aldus, remote):
    aldus.capture("buy oat milk")
    remote.replies(Raw(401, b'{"error": "buy oat milk"}'))
    said = [[problem for problem in aldus.tick().problems if "model" in problem] for _ in range(2)]
    assert said == [["A model could not read an input; `aldus model` says why."], []]


def test_what_was_typed_with_no_model_on_is_sent_only_by_earlier(cli, aldus, server):
    cli.env |= KEYS
    aldus.capture("buy ink")
    aldus.models.use("anthropic", base_url=server.url)
    aldus.models.use("offline")
    aldus.capture("buy rope")
    aldus.capture("see the dentist", private=True)
    aldus.models.use("anthropic", base_url=server.url)
    aldus.capture("buy stamps")
    aldus.tick()
    cli("enrich", "--retry")
    assert texts(server) == ["buy stamps"]
    cli("enrich", "--earlier")
    assert "Nothing was read" in cli("enrich", "--earlier").out
    assert texts(server) == ["buy stamps", "buy ink", "buy rope"]


def test_a_dry_run_and_what_was_taken_back_are_not_sent(aldus, remote):
    aldus.capture("buy ink", dry_run=True)
    aldus.capture("buy rope")
    aldus.history.undo()
    aldus.records.delete(aldus.capture("buy stamps").commitments[0].id)
    carry_out(aldus, aldus.gate.forget(aldus.capture("buy nails").commitments[0].id))
    aldus.models.enrich(earlier=True)
    assert remote.sent == []


def test_two_workers_read_each_input_once(aldus, other, remote):
    typed = [f"buy {thing}" for thing in ("ink", "rope", "stamps", "nails", "milk", "soap")]
    for text in typed:
        aldus.capture(text)
    together = threading.Barrier(2, timeout=60)

    def answer(sent):
        together.wait()
        return items(item("commitment", sent.document["text"][0], sent.document["text"][0].replace("buy", "Order")))

    remote.replies(answer)
    second = threading.Thread(target=other.models.enrich)
    second.start()
    aldus.models.enrich()
    second.join()
    assert sorted(texts(remote)) == sorted(typed)
    assert titles(aldus) == sorted(text.replace("buy", "Order") for text in typed)


def test_a_killed_workers_input_is_taken_up_when_its_lease_ends(sh, aldus, server, clock):
    aldus.models.use("openai", model="m", base_url=server.url)
    aldus.capture(NOTE)
    before = contents(aldus)
    server.replies(held := Held(READING), READING)
    with sh.spawn("enrich") as worker:
        arrived = held.arrived.wait(90)
        worker.kill()
    held.let_go.set()
    clock.now += timedelta(seconds=299)
    assert (arrived, aldus.models.enrich(retry=True).read, contents(aldus)) == (True, 0, before)
    clock.now += timedelta(seconds=1)
    aldus.models.enrich()
    assert (titles(aldus), outcomes(aldus)) == (READ, ["lost", "ok"])
    assert aldus.models.usage().spent_today > 4096


def test_an_input_that_stops_every_worker_is_given_up(aldus, remote, clock):
    aldus.capture(NOTE)
    for _ in range(3):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("aldus_cli.features.llm.gateway._within", interrupt)
            with pytest.raises(KeyboardInterrupt):
                aldus.models.enrich()
        clock.now += timedelta(minutes=5)
    aldus.models.enrich()
    assert (remote.sent, backlog(aldus)) == ([], [("failed", "lost", 1)])


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize("late", [items(item("commitment", NOTE, "Replace the boiler")), Raw(500)])
def test_a_late_answer_is_dropped_once_another_worker_has_taken_over(aldus, other, remote, clock, late):
    aldus.capture(NOTE)

    def slow(_):
        clock.now += timedelta(minutes=6)
        other.models.enrich()
        return late

    remote.replies(slow, READING)
    assert aldus.models.enrich().read == 0
    assert (titles(aldus), backlog(aldus), len(remote.sent)) == (READ, [], 2)
    assert [entry.verb for entry in aldus.history.log()] == ["enriched", "captured"]


@pytest.mark.parametrize("call", ["reading", "check"])
@pytest.mark.parametrize(
    "erase", [lambda aldus: aldus.gate.forget(1), lambda aldus: aldus.gate.purge()], ids=["forget", "purge"]
)
def test_an_answer_about_what_was_erased_meanwhile_leaves_no_trace(aldus, other, remote, erase, call):
    aldus.capture("ugh, the boiler thing again with the gutters too before friday")
    reading = items(*READING["items"], item("memory", "ugh, the boiler"), item("memory", "gutters of gold"))

    def erasing(reply):
        return lambda _: carry_out(other, erase(other)) or reply

    remote.replies(*([erasing(reading)] if call == "reading" else [reading, erasing(verdicts(True))]))
    assert aldus.models.enrich().read == 0
    assert "boiler" not in str(aldus.export().to_dict())
    assert (aldus.models.withheld(), backlog(aldus), len(remote.sent)) == ([], [], 1 + (call == "check"))


@pytest.mark.parametrize(
    ("change", "is_asked_again"),
    [
        (lambda aldus: aldus.models.use("offline"), False),
        (lambda aldus: aldus.models.set_limit("level", 4), False),
        (lambda aldus: aldus.models.set_limit("level", 2), True),
        (lambda aldus: [aldus.models.set_limit("level", level) for level in (2, 3)], True),
        (lambda aldus: aldus.trust.grant("memory.ai_assist", granted=False), True),
    ],
)
def test_an_answer_is_discarded_if_the_policy_changed_meanwhile(aldus, other, remote, change, is_asked_again):
    aldus.trust.grant("memory.ai_assist")
    aldus.capture(NOTE)
    before = aldus.records.get(1)
    remote.replies(lambda _: change(other) and READING, items())
    assert aldus.models.enrich().outcomes["discarded"] == 1
    assert (aldus.records.get(1), len(remote.sent)) == (before, 1 + is_asked_again)
    assert (outcomes(aldus)[0], aldus.models.usage().calls[-1].charged) == ("discarded", 120)


def test_a_restore_turns_nothing_on(cli, aldus, remote, tmp_path):
    aldus.capture(NOTE)
    aldus.models.status()
    aldus.backup(tmp_path / "copy.aldus", "marzipan and quince")
    cli.env |= KEYS | {"ALDUS_HOME": str(tmp_path / "new"), "ALDUS_PASSPHRASE": "marzipan and quince"}
    cli("restore", tmp_path / "copy.aldus", "--yes")
    assert "boiler" in cli("search", "boiler").out
    assert cli.json("model")["provider"] == "offline"
    cli("tick")
    cli("model", "use", "anthropic", "--base-url", remote.url)
    cli("enrich")
    assert remote.sent == []
