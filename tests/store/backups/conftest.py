import pytest

from tests.store.backups.helpers import PHRASE
from tests.support.schedulers import stand_in


def prepared(driver):
    stand_in(driver, "crontab")
    driver.env["ALDUS_PASSPHRASE"] = PHRASE
    return driver


@pytest.fixture
def cli(cli):
    return prepared(cli)


@pytest.fixture
def sh(sh):
    return prepared(sh)


@pytest.fixture
def file(cli):
    """A backup of two commitments, after which a third was captured."""
    cli.commit("Buy zebrawood")
    cli.commit("Oil the quillon")
    cli("backup", cli.root / "notes.aldus")
    cli.commit("Sand the tabletop")
    return cli.root / "notes.aldus"
