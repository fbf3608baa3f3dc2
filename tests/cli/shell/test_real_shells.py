"""Keys are pressed in interactive shells. What counts is what the screen shows and what the command is then given."""

import pexpect
import pytest

from eval import generate
from tests.support.driver import Driver, require

TITLE = '$(touch ran) `touch ran`: it\'s "%F{red}"\n\x1b]0;played\x07'
PROJECT = 'odd: $(touch ran) `touch ran` it\'s "a\\b" !! *'
SCRIPTS = generate.ROOT / "completions"
SHELLS = {
    "bash": ("bash --norc --noprofile", f"source {SCRIPTS}/aldus.bash"),
    "zsh": ("zsh -f", f"fpath=({SCRIPTS} $fpath); autoload -U compinit; compinit -u -D"),
    "fish": ("fish --no-config", f"set fish_autosuggestion_enabled 0; source {SCRIPTS}/aldus.fish"),
}


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    cli = Driver(tmp_path_factory.mktemp("shells"))
    cli.commit("Buy stamps", "--project", PROJECT, "--tag", "errand")
    cli.commit("Call the bank", "--title", TITLE)
    cli("config", "set", "filters.work", "tag:errand")
    (cli.root / "my notes.md").touch()
    (cli.root / "given").write_text("#!/bin/sh\nshift; printf '<%s>' \"$@\"; echo END\n")
    (cli.root / "given").chmod(0o700)
    return cli


@pytest.fixture(scope="module", params=SHELLS)
def shell(request, vault):
    require(request.param)
    command, set_up = SHELLS[request.param]
    # Otherwise fish starts a job that reads every manual page.
    (vault.root / ".local/share/fish/generated_completions").mkdir(parents=True, exist_ok=True)
    env = vault.env | {"TERM": "xterm"}
    child = pexpect.spawn(command, env=env, cwd=vault.root, encoding="utf-8", dimensions=(40, 200), timeout=30)
    child.sendline(f"{set_up}; ./given - ready")
    child.expect_exact("<ready>END")
    yield child
    child.close(force=True)
    assert not (vault.root / "ran").exists()


def given(shell, keys):
    """Run the completed line with a program that prints its arguments."""
    shell.send(f"aldus {keys}\x01./given \r")
    shell.expect(r"(<[^\r\n]*>)END")
    return shell.match[1]


def test_ids_are_listed_with_titles_that_are_not_played(shell):
    shell.send("aldus done \t" + "\t" * ("bash" in shell.command))
    shell.expect_exact("␛]0;played␇")
    assert '$(touch ran) `touch ran`: it\'s "%F{red}"' in shell.before
    assert given(shell, "\x15aldus done 2 \t") == "<done><2><1>"


@pytest.mark.parametrize("begun", ["o", "'o", '"o'])
def test_a_name_arrives_as_it_is(shell, begun):
    assert given(shell, f"project show {begun}\t") == f"<project><show><{PROJECT}>"


def test_words_with_marks_in_them(shell):
    assert given(shell, "list @w\tta\te\t--tag=e\t") == "<list><@work><tag:errand><--tag=errand>"


def test_files(shell):
    assert given(shell, "learn my\t") == "<learn><my notes.md>"
