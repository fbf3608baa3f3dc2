import shlex
import signal

import pytest
import typer

from aldus_cli import Aldus, settings
from aldus_cli.cli.completion import offers, sources
from aldus_cli.cli.completion.parameters import BY_COMMAND, key_of, metavar_of, source_for
from aldus_cli.cli.main import app
from eval import generate
from tests.support.driver import Driver


def answer(cli, line):
    *before, word = line.split(" ")
    outcome = cli("--complete", "fish", *before, word)
    assert outcome.err == ""
    return outcome.out.splitlines()


def offered(cli, line):
    return [offer.partition("\t")[0] for offer in answer(cli, line)[1:]]


def parameters(command, path=()):
    yield from ((list(path), one) for one in command.params if not getattr(one, "is_flag", False))
    for name in command.list_commands(None) if hasattr(command, "list_commands") else ():
        yield from parameters(command.get_command(None, name), (*path, name))


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    cli = Driver(tmp_path_factory.mktemp("full"))
    cli.commit("Buy stamps", "--project", "Big launch", "--tag", "errand")
    cli.commit("Water the plants", "--repeat", "every day")
    cli.commit("Call the bank")
    cli("done", 3)
    cli("start", 1)
    cli("capture", "--as", "thought", "The demo went well")
    cli("capture", "--as", "decision", "Use Postgres")
    cli("memory", "add", "I prefer window seats")
    with Aldus.open(settings=settings.load(env=cli.env)) as aldus:
        aldus.acting_as("assistant").memories.add("I like green tea")
    cli("forget", 4)
    cli("project", "add", "attic")
    cli("project", "archive", "attic")
    cli("token", "add", "phone")
    cli("config", "set", "filters.work", "+big-launch")
    return cli


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("done ", "2 1"),
        ("done --json 2 ", "1"),
        ("done 2,", "2,1"),
        ("stop ", "1"),
        ("start ", "2"),
        ("skip ", "2"),
        ("unblock ", ""),
        ("reopen ", "3"),
        ("show ", "2 1 4 5 8 6 7 3"),
        ("show 1 ", ""),
        ("refile 1 th", "thought"),
        ("done --where kind:app", "kind:appointment"),
        ("block 1 --on ", "2"),
        ("move 1 to", "today tomorrow"),
        ("thought convert ", "4"),
        ("decision retract ", "5"),
        ("memory confirm ", "8 6"),
        ("memory pin ", "7"),
        ("approve ", "9"),
        ("undo 2", "2"),
        ("token revoke ", "phone"),
        ("project unarchive ", "attic"),
        ("edit 1 --project ", "'Big launch'"),
        ("edit 1 --project=b", "'--project=Big launch'"),
        ("edit 1 --untag ", "errand"),
        ("capture Buy ink +", "+Big-launch"),
        ("capture Buy ink '#e", "'#errand'"),
        ("capture Buy ", ""),
        ("capture -- --pr", ""),
        ("capture --pr", "--private"),
        ("capture --as t", "thought"),
        ("list @", "@work"),
        ("memory list tag:", "tag:errand"),
        ("list status:risk,sn", "status:risk,snoozed"),
        ("list project:", "project:attic 'project:Big launch'"),
        ("permissions grant memory.r", "memory.read"),
        ("config set on_", "on_capture on_done on_plan"),
        ("config set keys.don", "keys.done"),
        ("config set theme ", "dark light"),
        ("config set timezone Europe/Berl", "Europe/Berlin"),
        ("config unset ", "filters.work"),
        ("model use ", "anthropic openai offline"),
        ("key move f", "file"),
        ("export --format js", "json"),
        ("memory con", "confirm"),
        ("nonsense ", ""),
    ],
)
def test_what_is_offered(full, line, expected):
    assert offered(full, line) == shlex.split(expected)


def test_kinds_of_answer(full):
    assert answer(full, "reopen ") == ["words", "3\tCall the bank"]
    assert answer(full, "list ta") == ["stems", "tag:"]
    assert answer(full, "backup ") == answer(full, "export -o ") == answer(full, "learn ") == ["files"]
    assert answer(full, "project folder attic ") == ["folders"]


def test_questions_and_their_options(cli):
    cli.commit("Pay the water bill")
    cli.commit("Pay the phone bill")
    [question] = cli.json("capture", "Finished the bill")["questions"]
    assert answer(cli, "answer ")[1].startswith(f"{question['id']}\t{question['text'][:20]}")
    options = [f"{position}\t{label}" for position, label in enumerate(question["options"], 1)]
    assert answer(cli, f"answer {question['id']} ")[1:] == options


def test_every_id_has_a_source_and_every_entry_a_parameter(full):
    found = {key_of(path, one): (path, one) for path, one in parameters(typer.main.get_group(app))}
    assert set(BY_COMMAND) <= set(found)
    for key, (path, one) in found.items():
        if metavar_of(one) in ("ID", "FILTER", "FILE", "DIR", "FORMAT"):
            assert source_for(path, one, []) is not sources.nothing, key
        # A source that raises is answered with no line at all.
        assert answer(full, " ".join([*path, *one.opts[:1] * (one.param_type_name == "option"), ""])), key


def test_a_cap_does_not_make_the_shell_insert_a_digit(cli, monkeypatch):
    monkeypatch.setattr(offers, "MOST", 4)
    cli("capture", "\n".join(f"todo: buy {word}" for word in "a1 b2 c3 d4 e5 f6 g7 h8 i9 j10 k11 l12 m13 n14".split()))
    assert offered(cli, "done ") == ["14", "13", "1", "9"]
    monkeypatch.setattr(sources, "_MOST_IDS", 4)
    assert "9" in offered(cli, "done ")
    assert offered(cli, "done 1") == ["14", "13", "12", "11"]


def test_no_vault_is_made(cli):
    assert answer(cli, "done ") == ["words"]
    assert not cli.home.exists()


def test_a_locked_vault_offers_nothing_and_asks_nothing(cli, sh):
    cli.env |= {"ALDUS_KEY_STORE": "passphrase", "ALDUS_PASSPHRASE": "open sesame"}
    cli("capture", "Buy stamps")
    assert sh.screen("--complete", "zsh", "done", "") == "words\n"
    assert sh.json("capture", "Call the bank")["sealed"]
    assert offered(cli, "done ") == ["2", "1"]


def test_a_frozen_keychain_offers_nothing(sh, keychain):
    sh("capture", "Buy stamps")
    keychain.daemon.send_signal(signal.SIGSTOP)
    assert answer(sh, "done ") == ["words"]


def test_a_broken_config_is_passed_over_in_silence(cli):
    cli("capture", "Buy stamps")
    (cli.home / "config.toml").write_text("= nonsense")
    assert offered(cli, "done ") == offered(cli, "list @") == []
    assert offered(cli, "tod") == ["today"]


def test_the_command_prints_the_scripts(cli):
    for shell, name in generate.SCRIPTS.items():
        assert cli("completion", shell).out == (generate.ROOT / "completions" / name).read_text()
