"""Messages that must agree with what happened."""

import pytest

from aldus_cli.features.gate.trust import Autonomy
from aldus_cli.wording.approvals import standing


def test_a_skipped_occurrence_is_called_skipped(cli):
    cli("capture", "water the ferns every Sunday")
    said = cli("skip", 1).out
    assert "skipped · Sun" in said and "cancelled" not in said and "Next" in said


def test_a_closed_commitment_is_no_longer_snoozed(cli):
    cli("capture", "Buy stamps")
    assert "snoozed until" in cli("snooze", 1, "Friday").out
    assert "snoozed" not in cli("cancel", 1).out + cli("show", 1).out.partition("History")[0].lower()


@pytest.mark.parametrize("word", ["unconfirmed", "candidate"])
def test_a_waiting_memory_is_found_by_either_word(cli, word):
    cli("capture", "I prefer window seats")
    cli("capture", "I prefer aisle seats")
    for found in (cli.json("memory", "list", f"status:{word}"), cli.json("memory", "list", "--state", word)):
        assert [memory["id"] for memory in found] == [2]


@pytest.mark.parametrize(
    ("earned", "ceiling", "sentence"),
    [
        (0, 2, "Aldus starts at level 2, and your ceiling is 2."),
        (0, 1, "Aldus starts at level 2, but your ceiling holds it at 1."),
        (3, 4, "That earns level 3, and your ceiling is 4."),
        (4, 3, "That earns level 4, but your ceiling holds it at 3."),
    ],
)
def test_autonomy_says_where_the_level_comes_from(earned, ceiling, sentence):
    rest = {"score": 0.5, "approvals": 0, "decisions": 0, "next_level": None, "approvals_to_next": None}
    assert sentence in standing(Autonomy(level=min(max(earned, 2), ceiling), earned=earned, ceiling=ceiling, **rest))


def test_a_dry_run_makes_no_vault(sh):
    sh.env["ALDUS_HOME"] = str(home := sh.root / "unused")
    said = sh("capture", "--dry-run", "Buy stamps")
    assert "Would file 1 commitment" in said.out and not said.err and not home.exists()


@pytest.mark.parametrize("variable", ["ALDUS_PASSPHRASE", "ALDUS_NEW_PASSPHRASE"])
def test_key_protect_names_where_the_passphrase_came_from(cli, variable):
    cli("capture", "Buy stamps")
    cli.env[variable] = "a long enough passphrase"
    assert cli("key", "protect").out.startswith(f"The recovery passphrase is set from {variable}.\n")
