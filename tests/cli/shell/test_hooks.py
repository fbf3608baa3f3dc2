import json
import os
import select
import shlex
from contextlib import suppress

import pytest

from aldus_cli import Aldus, settings
from aldus_cli.features.planner.planner import announce_plan


def hook(cli, event, script):
    cli("config", "set", f"on_{event}", shlex.join(["sh", "-c", script]))


@pytest.fixture
def heard(cli):
    """Returns what the hooks were given since it was last called."""
    log = cli.root / "heard"
    log.touch()
    for event in ("capture", "done", "plan"):
        hook(cli, event, 'cat >> "$HOME/heard"')

    def since():
        lines = log.read_text().splitlines()
        log.write_text("")
        return [(message["event"], message["data"]) for message in map(json.loads, lines)]

    return since


@pytest.fixture
def library(cli, heard):
    with Aldus.open(settings=settings.load(env=cli.env)) as aldus:
        yield aldus


def test_each_hook_gets_what_json_prints(cli, heard):
    printed = cli.json("capture", "Send Dana the contract by Friday")
    assert heard() == [("capture", printed)]
    cli.commit("Water the plants", "--repeat", "every day")
    heard()
    printed = cli.json("plan")
    assert heard() == [("plan", printed)]
    printed = cli.json("done", 1, 2)
    assert (heard(), len(printed)) == ([("done", printed)], 3)


def test_nothing_else_runs_one(cli, heard):
    cli.commit("Send Dana the contract")
    heard()
    cli("capture", "--dry-run", "I sent Dana the contract")
    cli("done", 1, 99, code=1)
    for command in (["today"], ["now"], ["list"], ["cancel", 1], ["undo"]):
        cli(*command)
    assert heard() == []


def test_a_capture_that_completes_something_runs_both(cli, heard):
    cli.commit("Send Dana the contract")
    heard()
    cli("capture", "I sent Dana the contract")
    (first, [done]), (second, receipt) = heard()
    assert (first, done["status"], second, receipt["updated"]) == ("done", "completed", "capture", [done])


def test_an_assistant_is_heard_once_and_its_proposal_only_when_approved(library, heard):
    library.trust.set_ceiling(1)
    assistant = library.acting_as("assistant")
    for _ in range(2):
        assistant.capture("Buy stamps", key="same")
    action = assistant.propose("complete", 1, reason="it was said")
    assert [event for event, _ in heard()] == ["capture"]
    library.gate.approve(action.ref)
    assert [(event, data[0]["id"]) for event, data in heard()] == [("done", 1)]


def test_a_hook_waits_for_the_outermost_commit_and_a_rollback_drops_it(library, heard):
    for text in ("Buy stamps", "Call the bank"):
        library.capture(text)
    heard()
    vault = library._ws.vault
    with vault.transaction():
        library.work.done(1)
        with suppress(KeyError), vault.transaction():
            library.work.done(2)
            raise KeyError
        assert heard() == []
    assert [data[0]["id"] for _, data in heard()] == [1]


def test_a_plan_can_be_announced_without_being_asked_for(library, heard):
    library.capture("Buy stamps today")
    announce_plan(library._ws)
    assert heard()[-1] == ("plan", library.today().to_dict())


def test_a_hook_can_write_to_the_vault_and_starts_no_hook(cli):
    hook(cli, "capture", 'echo "$ALDUS_HOOK" >> "$HOME/runs"; aldus capture Call the bank >/dev/null')
    cli("capture", "Buy stamps")
    assert ((cli.root / "runs").read_text(), cli.ids("list")) == ("capture\n", [1, 2])


def test_private_records_and_memories_reach_no_hook(cli, heard):
    cli("capture", "--private", "--kind", "task", "See the oncologist today")
    assert heard() == []
    cli("capture", "Buy stamps today. I never take calls before 11")
    cli("block", 2, "--on", 1)
    cli("plan")
    cli("done", 1)
    cli("reopen", 1)
    cli("done", 1, 2)
    messages = heard()
    assert [event for event, _ in messages] == ["capture", "plan", "done"]
    assert [one["title"] for one in messages[0][1]["commitments"] + messages[2][1]] == ["Buy stamps"] * 2
    assert not any(word in json.dumps(messages) for word in ("oncologist", "calls", "before 11"))


def test_secrets_are_not_inherited(cli):
    names = "ALDUS_PASSPHRASE ALDUS_NEW_PASSPHRASE ALDUS_TOKEN ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN OPENAI_API_KEY"
    cli.env |= dict.fromkeys(names.split(), "hush") | {"MINE": "kept"}
    hook(cli, "capture", 'env > "$HOME/env"')
    cli("capture", "Buy stamps")
    inherited = (cli.root / "env").read_text()
    assert "hush" not in inherited
    assert "MINE=kept" in inherited


@pytest.mark.parametrize(
    ("command", "notice"),
    [
        ("echo $HOME; `id`", "said: $HOME; `id`"),
        (r"printf '\033[2J\377'", "said: ␛[2J\ufffd"),
        ("sh -c 'echo no >&2; exit 3'", "ended with status 3: no"),
        ("sh -c 'kill $$'", "was ended by signal 15."),
        ("sh -c 'yes | head -c 1000000'", "said: y y y"),
        ("./missing", "cannot run ./missing: No such file or directory."),
    ],
)
def test_what_a_hook_says_or_suffers_is_a_notice(cli, command, notice):
    cli("config", "set", "on_capture", command)
    outcome = cli("capture", "--json", "Buy stamps")
    assert json.loads(outcome.out)["commitments"][0]["id"] == 1
    assert outcome.err.splitlines()[-1].startswith(f"The hook on_capture {notice}")


def test_a_timeout_ends_the_whole_group_even_if_it_reads_nothing(cli):
    os.mkfifo(cli.root / "held")
    held = os.open(cli.root / "held", os.O_RDONLY | os.O_NONBLOCK)
    hook(cli, "capture", 'exec 3> "$HOME/held"; trap "" TERM; sleep 100 & echo up >&3; wait')
    cli("config", "set", "hook_timeout", "1")
    assert "stopped after 1 s" in cli("capture", "--literal", "--as", "thought", "long " * 20_000).err
    assert os.read(held, 9) == b"up\n"
    # The pipe ends only once the shell and its child are both gone.
    assert select.select([held], [], [], 30)[0]
    assert os.read(held, 9) == b""
    os.close(held)


@pytest.mark.parametrize("value", ["0", "601", "soon"])
def test_a_timeout_has_bounds(cli, value):
    assert "from 1 to 600" in cli.error("config", "set", "hook_timeout", value)
