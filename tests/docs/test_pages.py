"""What the pages name is there, and the settings page leaves nothing out."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pytest
import typer

from aldus_cli import Aldus, config, settings
from aldus_cli.cli.main import app
from aldus_cli.features.llm.policy import KEY_VARIABLES
from eval.settings_page import VARIABLES
from tests.docs.pages import PAGES, ROOT, blocks, prose

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@cache
def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        file = page.parent / target if target else page
        assert file.exists(), target
        assert not anchor or anchors(file).count(anchor) == 1, f"{target}#{anchor}"


def test_the_readme_lists_every_page():
    rows = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", prose(ROOT / "README.md"), re.MULTILINE)
    assert sorted(rows) == sorted(page.name for page in (ROOT / "docs").glob("*.md"))


@each_page
def test_the_commands_and_flags_that_a_page_names_exist(page):
    """This also reaches the examples that are not run."""
    lines = re.findall(r"`aldus ([^`]+)`", prose(page))
    for block in blocks(page, "sh", "console"):
        lines += re.findall(r"(?:^|[ (])aldus (?!-- )([^#|)'\n]+)", block.text, re.MULTILINE)
    root = typer.main.get_group(app)
    for line in lines:
        command, words = root, line.split()
        while words and hasattr(command, "list_commands") and re.fullmatch("[a-z]+", words[0]):
            command = command.get_command(None, words.pop(0))
            assert command, line
        flags = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
        assert {*re.findall(r"(?<!\S)--[a-z-]+", re.sub(r'".*?"', "", line))} <= flags | {"--help"}, line


def test_the_library_page_has_each_group():
    groups = {name for name in Aldus.__annotations__ if not name.startswith("_")}
    assert groups <= {*re.findall(r"^\| `(\w+)` \|", prose(ROOT / "docs/scripting.md").split("## Python")[1], re.M)}


def test_the_doctor_table_has_each_check(cli):
    cli("capture", "Buy stamps")
    cli.env["PATH"] = ""  # no crontab to read
    table = prose(ROOT / "docs/vault.md").split("| Check |")[1].split("\n\n")[0]
    assert re.findall(r"^\| ([a-z ]+) \|", table, re.MULTILINE) == [check["name"] for check in cli.json("doctor")]


def test_each_variable_that_is_read_is_listed(tmp_path):
    read = set()

    class Watched(dict):
        def get(self, name, default=None):
            read.add(name)
            return super().get(name, default)

    (tmp_path / "config.toml").write_text('on_done = "true"')
    env = Watched(ALDUS_HOME=str(tmp_path), TZ="UTC")
    settings.load(env=env), settings.terminal(env), settings.new_passphrase(env), settings.for_cron(env)
    for file in (ROOT / "aldus_cli").rglob("*.py"):
        source = file.read_text(encoding="utf-8")
        read.update(re.findall(r"\bALDUS_[A-Z_]+", source), re.findall(r'(?:env|environ)\.get\("(\w+)"', source))
    # The download client reads HF_ENDPOINT itself, and API keys are found by the ending of their names.
    read |= {"HF_ENDPOINT", *KEY_VARIABLES.values()}
    assert read == {name for names in VARIABLES for name in names.split()}


def test_a_default_that_is_shown_is_the_one_in_force(tmp_path):
    def loaded():
        found = settings.load(tmp_path, {"TZ": "UTC"})
        return replace(found, clock=None, key_store=found.key_store or "keychain")

    unset = loaded()
    for name, key in config.KEYS.items():
        # Some defaults are described, such as "the locale's", and any words are a command.
        with suppress(config.ConfigError):
            if key.read is not config.command:
                config.change(tmp_path / "config.toml", name, key.default)
    assert len(config.written(tmp_path / "config.toml")) >= 10
    assert loaded() == unset
