import pytest


@pytest.mark.parametrize(
    ("first", "second", "is_hinted"),
    [
        ("We decided to use Postgres for billing", "We decided to use MySQL for billing instead of Postgres", True),
        ("Launch the newsletter in June", "Changed my mind: no newsletter launch", True),
        ("The offsite will be in Lisbon", "Offsite in Porto after all, not Lisbon", True),
        ("决定计费系统用Postgres", "计费系统改用MySQL", True),
        ("We decided to use Postgres for billing", "We decided to use Postgres backups for billing too", False),
        ("We decided to use Postgres for billing", "We decided to use Figma instead of Sketch", False),
    ],
)
def test_a_decision_that_seems_to_take_back_another_names_the_command(aldus, first, second, is_hinted):
    [old] = aldus.capture(first, "decision").decisions
    receipt = aldus.capture(second, "decision")
    hint = f"If it replaces {old.id}: aldus decision supersede {old.id} {receipt.decisions[0].id}"
    assert (hint in receipt.notes) == is_hinted
    assert aldus.records.get(old.id).is_open
