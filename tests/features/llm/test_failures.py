"""Both providers through every failure, and what each costs."""

import json
import socket
import threading
from datetime import timedelta

import pytest

from aldus_cli import Refused
from tests.features.llm.conftest import KEYS
from tests.features.llm.helpers import NOTE, READ, READING, backlog, contents, outcomes, texts, titles
from tests.support.models import Held, Raw, Said, item, items, response

GOOD = json.dumps(READING)
FAILURES = {
    "401": (Raw(401, b'{"error": {"message": "no"}}'), "denied"),
    "404": (Raw(404, b"<html>"), "denied"),
    "400 in odd characters": (Raw(400, b'{"error": "\\ud800 \\u0000 \\u001b[2J"}'), "denied"),
    "429": (Raw(429, b"{}", (("Retry-After", "0"),)), "rate_limited"),
    "500": (Raw(500, b"\xff\xfe"), "outage"),
    "529": (Raw(529, b"[]"), "outage"),
    "dropped": (Raw(None), "outage"),
    "refusal": (Said(GOOD, "refusal"), "refused"),
    "cut off": (Said(GOOD, "cut"), "cut_off"),
    "html": (Raw(200, b"<html>Sign in</html>", (("Content-Type", "text/html"),)), "malformed"),
    "no body": (Raw(200), "malformed"),
    "broken body": (Raw(200, b'{"content": ['), "malformed"),
    "deep body": (Raw(200, b"[" * 100_000), "malformed"),
    "list body": (Raw(200, b"[1]"), "malformed"),
    "odd body": (Raw(200, b'{"choices": [7], "content": 7, "stop_reason": "end_turn", "usage": 7}'), "malformed"),
    "prose": (Said("Sure! Here you are."), "malformed"),
    "broken answer": (Said(GOOD[:-3]), "malformed"),
    "deep answer": (Said("[" * 100_000), "malformed"),
    "wrong shape": ({"items": {"type": "commitment"}}, "malformed"),
    "one bad item": (items(*READING["items"], item("order", "ugh")), "malformed"),
    "extra field": (READING | {"delete": [1]}, "malformed"),
    "lone surrogate": (Said(GOOD.replace("Fix", "\ud800")), "malformed"),
    "escaped surrogate": (Said(GOOD.replace("Fix", "\\ud800")), "malformed"),
}


@pytest.fixture
def before(aldus, either):
    aldus.capture(NOTE)
    return contents(aldus)


def test_no_failure_touches_the_offline_records(cli, aldus, either, before):
    cli.env |= KEYS
    for count, (name, (reply, outcome)) in enumerate(FAILURES.items(), 1):
        either.replies(reply)
        done = cli("enrich", "--retry", code=1)
        assert (outcomes(aldus)[-1], len(either.sent)) == (outcome, count), name
        assert backlog(aldus) == [("failed" if outcome == "denied" else "waiting", outcome, 1)], name
        assert "as they were" in done.out
        assert "\x1b" not in done.err
        assert contents(aldus) == before, name
    either.replies(READING)
    cli("enrich", "--retry")
    assert titles(aldus) == READ


def test_a_failed_check_files_nothing_of_the_reading(aldus, either, before):
    either.replies(items(*READING["items"], item("memory", "all before friday")), Said("yes"))
    assert aldus.models.enrich().outcomes == {"malformed": 1}
    assert (contents(aldus), outcomes(aldus)) == (before, ["ok", "malformed"])


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_a_closed_port_is_an_outage_that_costs_nothing(aldus, provider):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        aldus.models.use(provider, model="m", base_url=f"http://127.0.0.1:{unheard.getsockname()[1]}")
        aldus.capture(NOTE)
        aldus.capture("buy oat milk")
        assert aldus.models.enrich().outcomes == {"outage": 1}
    assert aldus.models.usage().spent_today == 0


def test_control_characters_in_an_answer_reach_no_record(aldus, either, before):
    either.replies(items(item("commitment", "the boiler thing again", "Fix the\0 boiler\x07"), item("memory", "\0")))
    aldus.models.enrich()
    assert "Fix the boiler" in titles(aldus)
    assert "\\x00" not in str([contents(aldus), aldus.models.withheld()])


def test_an_answer_in_a_code_fence_is_read(aldus, either, before):
    either.replies(Said(f"```json\n{GOOD}\n```"))
    aldus.models.enrich()
    assert titles(aldus) == READ


def test_usage_that_cannot_be_believed_keeps_the_reservation(aldus, either):
    for tokens in [(-500, 20), (500, -20), (10**30, 1), (0, 0), ("many", 1), (None, None), (1e400, 1), ([1], {})]:
        either.replies(Said('{"items": []}', tokens=tokens))
        aldus.models.preview(NOTE)
        call = aldus.models.usage().calls[0]
        assert (call.input_tokens, 4096 < call.charged < 8192) == (None, True), tokens


@pytest.mark.parametrize("failure", ["429", "500", "refusal", "cut off", "prose"])
def test_it_is_retried_after_five_and_thirty_minutes_and_no_more(aldus, remote, clock, failure):
    remote.replies(FAILURES[failure][0])
    aldus.capture(NOTE)
    counts = []
    for seconds in (0, 299, 1, 1799, 1, 86_400 * 3):
        clock.now += timedelta(seconds=seconds)
        aldus.models.enrich()
        counts.append(len(remote.sent))
    assert counts == [1, 1, 2, 2, 3, 3]
    assert backlog(aldus) == [("failed", FAILURES[failure][1], 1)]


@pytest.mark.parametrize("drips", [False, True])
def test_a_timeout_keeps_its_reservation_and_is_not_retried(aldus, either, before, clock, drips):
    held = Held(READING)
    either.replies({"ready": True})
    aldus.models.check()  # so that the second is not spent on imports
    either.replies(Raw(200, b"{}", drips=held.let_go) if drips else held)
    aldus.models.set_limit("timeout_seconds", 1)
    assert aldus.models.enrich().outcomes == {"timeout": 1}
    held.let_go.set()
    assert aldus.models.usage().spent_today > 4096
    clock.now += timedelta(days=1)
    aldus.models.enrich()
    assert (outcomes(aldus)[2:], contents(aldus)) == (["timeout"], before)
    either.replies(READING)
    aldus.models.set_limit("timeout_seconds", None)
    assert aldus.models.enrich(retry=True).read == 1


def test_tokens_are_reserved_before_a_call_and_settled_after(aldus, either, before):
    during = []
    either.replies(lambda _: during.append(aldus.models.usage()) or Said(GOOD, tokens=(700, 55)))
    aldus.models.enrich()
    assert (during[0].calls[0].outcome, during[0].spent_today > 4096) == ("running", True)
    assert aldus.models.usage().spent_today == 755


def test_over_budget_work_waits_for_the_next_day_and_says_so(cli, aldus, remote, clock):
    cli.env |= KEYS
    aldus.models.set_limit("daily_tokens", 6000)
    remote.replies(Said('{"items": []}', tokens=(2000, 20)))
    aldus.capture("buy oat milk")
    aldus.capture(NOTE)
    said = " ".join(cli("enrich").out.split())
    assert "allowance is used up" in said
    assert "tomorrow" in said.lower()
    assert "allowance" in cli.error("ask", "boiler")
    clock.set("2026-03-11T23:59")
    aldus.models.enrich()
    assert texts(remote) == ["buy oat milk"]
    clock.set("2026-03-12T00:00")
    aldus.models.enrich()
    assert texts(remote) == ["buy oat milk", NOTE]


def test_a_larger_allowance_ends_the_wait(aldus, remote):
    aldus.models.set_limit("daily_tokens", 0)
    aldus.capture(NOTE)
    assert aldus.models.enrich().outcomes == {"over_budget": 1}
    aldus.models.set_limit("daily_tokens", None)
    assert aldus.models.enrich().read == 1


def test_no_more_calls_run_at_once_than_the_cap(aldus, other, remote):
    aldus.models.set_limit("concurrent_calls", 1)
    aldus.capture(NOTE)
    aldus.capture("buy oat milk")
    remote.replies(held := Held(READING), items())
    first = threading.Thread(target=other.models.enrich)
    first.start()
    assert held.arrived.wait(60)
    assert aldus.models.enrich().outcomes == {"busy": 1}
    with pytest.raises(Refused, match="under way"):
        aldus.ask("boiler")
    assert len(remote.sent) == 1
    held.let_go.set()
    first.join()
    assert (texts(remote), backlog(aldus)) == ([NOTE, "buy oat milk"], [])


def test_oversized_input_is_refused_whole_and_says_so(cli, aldus, remote):
    cli.env |= KEYS
    text = "the boiler again and " * 700 + "the end"
    aldus.capture(text, "thought")
    assert "Nothing was cut or sent" in cli("enrich", code=1).err
    assert (remote.sent, backlog(aldus)) == ([], [("failed", "too_long", 1)])
    aldus.models.set_limit("input_tokens", 10_000)
    aldus.models.enrich(retry=True)
    assert texts(remote) == [text]


def test_context_that_does_not_fit_is_left_out_whole(aldus, remote):
    aldus.capture("the boiler again and " * 700, "thought", literal=True)
    aldus.capture("Fix the boiler")
    remote.replies(response())
    assert aldus.ask("boiler").kept_back == 1
    assert [record["text"] for record in remote.sent[0].document["records"]] == ["Fix the boiler"]


def test_more_claims_than_one_check_can_hold_are_checked_in_several(aldus, remote):
    lines = [f"funny how locker {number} sticks whenever it has been raining for a while" for number in range(10, 50)]
    aldus.capture(", ".join(lines[:20]) + ". " + ", ".join(lines[20:]))

    def check(sent):
        claims = sent.document["claims"]
        return {"verdicts": [{"number": one["number"], "supported": False, "contradicts": None} for one in claims]}

    remote.replies(items(*(item("memory", line) for line in lines[::4])), check)
    assert aldus.models.enrich().withheld == 10
    assert [one["quote"] for sent in remote.sent[1:] for one in sent.document["claims"]] == lines[::4]
    assert set(outcomes(aldus)) == {"ok"}


def test_the_limit_on_output_is_sent(aldus, either):
    aldus.models.preview(NOTE)
    aldus.models.set_limit("output_tokens", 256)
    aldus.models.preview(NOTE)
    assert [sent.body["max_tokens"] for sent in either.sent] == [4096, 256]


def test_usage_shows_calls_by_outcome(cli, aldus, remote):
    assert "No calls" in cli("model", "usage").out
    remote.replies(items(), items(), Said("?"), Raw(429))
    for thing in ("milk", "ink", "stamps", "rope"):
        aldus.capture(f"buy {thing}")
    aldus.models.enrich()
    totals = [(one["outcome"], one["calls"], one["charged"]) for one in cli.json("model", "usage")["outcomes"]]
    assert totals == [("ok", 2, 240), ("malformed", 1, 120), ("rate_limited", 1, 0)]
    assert "Today: 360 of 200,000 tokens" in cli("model", "usage").out
    assert cli.at("2026-03-13T10:00").json("model", "usage", "--days", 2)["outcomes"] == []
