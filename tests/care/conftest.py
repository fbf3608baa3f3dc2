import pytest

from tests.care.helpers import PHRASE

# The real crontab would read the table of whoever runs the tests.
CRONTAB = """#!/bin/sh
[ "$1" = - ] && exec cat > "$HOME/table"
cat "$HOME/table" 2>/dev/null || { echo "no crontab for you" >&2; exit 1; }
"""


def prepared(driver):
    script = driver.root / "bin" / "crontab"
    script.parent.mkdir(exist_ok=True)
    script.write_text(CRONTAB)
    script.chmod(0o755)
    driver.env |= {"ALDUS_PASSPHRASE": PHRASE, "PATH": f"{script.parent}:{driver.env['PATH']}"}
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
