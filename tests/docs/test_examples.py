"""A page's `sh` and `console` blocks run in order, in bash, on one new vault. A `console` block's output must match.

A block under `<!-- not run: needs REASON -->` is reported as skipped instead.
"""

import re
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from aldus_cli import config
from tests.docs.pages import PAGES, blocks
from tests.support.driver import require
from tests.support.serving import Place

REASONS = {"a network", "a terminal", "a secret", "a keychain", "another program", "the checkout"}
# Nothing else is on an example's PATH, so one that lacks its mark cannot install anything or touch the real crontab.
PROGRAMS = ("aldus", "cat", "chmod", "curl", "grep", "jq", "mkdir", "mv", "task")
FILES = Path(__file__).parent / "files"


def needs(block):
    """What the figures' commands need is on their page: public data sets, models and minutes."""
    return block.needs or ("the checkout" if block.page.name == "figures.md" else None)


EXAMPLES = [block for page in PAGES for block in blocks(page, "sh", "console")]
RUN = [block for block in EXAMPLES if not needs(block)]


def path_for(sh, text):
    folder = sh.root / "programs"
    folder.mkdir()
    for name in PROGRAMS:
        if re.search(rf"\b{name} ", text):
            if name != "aldus":
                require(name)
            (folder / name).symlink_to(shutil.which(name, path=sh.env["PATH"]))
    return str(folder)


def steps(block):
    """Each script, and what it must print if the page shows that."""
    if block.language == "sh":
        return [(block.text, None)]
    return [step.split("\n", 1) for step in re.split(r"^\$ ", block.text, flags=re.MULTILINE)[1:]]


@pytest.mark.parametrize("page", dict.fromkeys(block.page for block in RUN), ids=lambda page: page.name)
def test_the_examples_of_a_page_run(sh, page):
    examples = [block for block in RUN if block.page == page]
    text = "".join(block.text for block in examples)
    shutil.copytree(FILES, sh.root, dirs_exist_ok=True)
    env = sh.env | {"PATH": path_for(sh, text), "ALDUS_PASSPHRASE": "only for this example"}
    with ExitStack() as stack:
        if "$ALDUS_URL" in text:
            env["ALDUS_URL"] = stack.enter_context(Place(sh.root)).url
        for block in examples:
            for script, shown in steps(block):
                command = [shutil.which("bash"), "--norc", "-euo", "pipefail", "-c", script]
                done = subprocess.run(
                    command, env=env, cwd=sh.root, input="", capture_output=True, text=True, timeout=120, check=False
                )
                assert done.returncode == 0, f"{block}\n{done.stdout}{done.stderr}"
                assert shown is None or done.stdout.strip() == shown.strip(), str(block)


@pytest.mark.parametrize("block", [block for block in EXAMPLES if needs(block)], ids=str)
def test_an_example_that_is_not_run_says_why(block):
    assert needs(block) in REASONS
    pytest.skip(f"{block} needs {needs(block)}")


@pytest.mark.parametrize("page", [page for page in PAGES if page.name != "commands.md"], ids=lambda page: page.name)
def test_no_example_hides_in_a_block_of_another_language(page):
    for block in blocks(page, "", "bash", "shell", "text", "zsh"):
        assert not re.search(r"^(\$ |aldus )", block.text, re.MULTILINE), f"{block} must be sh or console"


def test_the_example_config_is_valid(tmp_path):
    [block] = [block for page in PAGES for block in blocks(page, "toml") if "[keys]" in block.text]
    (tmp_path / "config.toml").write_text(block.text)
    assert config.load(tmp_path / "config.toml")["keys.done"] == "x"
