import hashlib
import json

import pytest

from tests.store.backups.helpers import PRESENT, copies, titles


def test_copies_made_by_a_clock_that_ran_ahead_push_out_no_later_ones(cli):
    cli("config", "set", "notify_command", "true")
    cli("capture", "--as", "thought", "Oak moves across the grain")
    for day in range(11, 18):
        cli.at(f"2036-03-{day}T05:00")("tick")
    for day in range(11, 14):
        cli.at(f"2026-03-{day}T05:00")("tick")
    assert copies(cli)[:4] == [*(f"daily-2026-03-{day}.db" for day in range(11, 14)), "daily-2036-03-11.db"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda fields: fields.update(size=float("inf")),
        lambda fields: fields.update(made_at="9999-12-31T23:59:59Z"),
        lambda fields: fields["wrapped_keys"].update(memory_kib=-1),
    ],
)
def test_a_backup_whose_checksum_fits_and_whose_values_do_not_is_damaged(cli, file, spoil):
    first, line, _, rest = file.read_bytes().split(b"\n", 3)
    spoil(fields := json.loads(line))
    head = b"%s\n%s\n" % (first, json.dumps(fields).encode())
    file.write_bytes(b"%s%s\n%s" % (head, hashlib.sha256(head).hexdigest().encode(), rest))
    assert "damaged" in cli.error("restore", file, "--yes", code=4)
    assert titles(cli) == PRESENT
