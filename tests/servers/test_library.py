import os
import re
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from unittest import mock

import pytest

from aldus_cli import Aldus
from aldus_cli.model.errors import AldusError, VaultLocked
from tests.support.schedulers import only

DOCS = Path(__file__).parents[2] / "docs"


def run_examples(page, env):
    examples = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    assert examples
    return "".join(subprocess.check_output([sys.executable, "-c", one], env=env, text=True) for one in examples)


def test_the_librarys_example_runs(sh):
    assert "Send Dana the contract" in run_examples("scripting.md", sh.env)


def test_the_clients_example_runs(place):
    env = place.sh.env | {"ALDUS_URL": place.url, "ALDUS_TOKEN": place.tokens["owner"]}
    assert run_examples("http.md", env) == "Send Dana the contract\n"


def test_each_method_that_the_docs_name_is_there(aldus):
    rows = re.findall(r"^\| `([a-z]+)` \| (`\w+`(?:, `\w+`)*) \|$", (DOCS / "scripting.md").read_text(), re.MULTILINE)
    named = [(group, name) for group, names in rows if hasattr(Aldus, group) for name in re.findall(r"\w+", names)]
    assert len(named) > 50
    assert [(group, name) for group, name in named if not hasattr(getattr(aldus, group), name)] == []


def test_the_package_says_that_it_is_typed():
    assert files("aldus_cli").joinpath("py.typed").is_file()


@pytest.fixture
def elsewhere(sh):
    """A folder that is not ALDUS_HOME."""
    only(sh, "crontab")
    with mock.patch.dict(os.environ, sh.env, clear=True):
        yield sh.root / "elsewhere"
    assert not sh.home.exists()


def test_an_installation_is_configured_without_a_vault(elsewhere):
    installation = Aldus.installation(elsewhere)
    installation.configure("language", "zh")
    with pytest.raises(AldusError):
        installation.configure("language", "klingon")
    assert installation.config()["language"] == "zh"
    installation.configure("language", None)
    assert installation.config()["language"] is None


def test_an_installation_sets_up_cron_for_its_own_folder(elsewhere, sh):
    installation = Aldus.installation(elsewhere)
    Aldus.open(elsewhere).close()
    assert not installation.cron_status().installed
    assert installation.install_cron().installed
    assert f"ALDUS_HOME={elsewhere}" in (sh.root / "table").read_text()
    assert not installation.remove_cron().installed


def test_an_installations_doctor_names_a_broken_config(elsewhere):
    Aldus.open(elsewhere).close()
    healthy = Aldus.installation(elsewhere).doctor()
    (elsewhere / "config.toml").write_text("langauge = 'zh'\n")
    assert "langauge" in str([one for one in Aldus.installation(elsewhere).doctor() if one not in healthy])


def test_an_installation_restores_only_with_the_passphrase_and_not_on_a_dry_run(elsewhere, sh):
    with Aldus.open(elsewhere) as aldus:
        aldus.backup(sh.root / "copy.aldus", "marzipan and quince")
        aldus.capture("Buy stamps")
    with pytest.raises(VaultLocked):
        Aldus.installation(elsewhere).restore(sh.root / "copy.aldus")
    Aldus.installation(elsewhere).restore(sh.root / "copy.aldus", "marzipan and quince", dry_run=True)
    with Aldus.open(elsewhere) as aldus:
        assert len(aldus.records.find()) == 1
