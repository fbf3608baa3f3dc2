import threading

import pytest

from aldus_cli.features.capture.capture import Capture
from aldus_cli.model.records import Actor
from aldus_cli.store import inputs


def keep(aldus, text, **options):
    return inputs.keep(aldus._ws, inputs.Input(text, aldus._ws.now(), Actor.USER, **options))


def test_the_next_command_files_what_a_crash_left_as_it_was_meant(aldus, cli):
    keep(aldus, "Buy stamps by tomorrow", private=True)
    cli.env["TZ"] = "Pacific/Honolulu"
    [filed] = cli.at("2026-04-20T09:00").json("list")
    assert (filed["deadline"], filed["private"]) == ("2026-03-12", True)
    assert len(cli.json("log")) == 1


def test_an_input_filed_by_another_process_still_gets_its_receipt(aldus, cli):
    kept = keep(aldus, "Buy stamps")
    cli("list")
    assert [c.id for c in Capture(aldus._ws).file(kept).commitments] == [1]
    assert cli.ids("list") == [1]


def test_a_reader_that_fails_loses_nothing(aldus):
    receipt = Capture(aldus._ws, read=lambda text, context: 1 / 0).file(keep(aldus, "Buy stamps"))
    assert [thought.text for thought in receipt.thoughts] == ["Buy stamps"]


def test_a_receipt_outlives_a_kill(sh):
    sh("list")
    with sh.spawn("capture", "Buy stamps") as process:
        assert process.stdout.readline().startswith("Filed")
        process.kill()
    assert sh.ids("list") == [1]


def test_a_dry_run_keeps_nothing(cli):
    receipt = cli.json("capture", "--dry-run", "Buy stamps by Friday")
    assert (receipt["input_id"], receipt["commitments"][0]["id"]) == (None, None)
    assert receipt["commitments"][0]["deadline"] == "2026-03-13"
    assert (cli.json("export")["inputs"], cli.commit("Buy ink")) == ([], 1)


def test_threads_can_share_one_vault(aldus):
    threads = [threading.Thread(target=aldus.capture, args=[f"Buy {count} stamps"]) for count in range(2, 22)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(record.id for record in aldus.records.find()) == list(range(1, 21))


def test_results_are_frozen_and_print_as_the_commands_do(aldus, cli):
    receipt = aldus.capture("Buy stamps by Friday")
    with pytest.raises(AttributeError):
        receipt.commitments[0].deadline = None
    assert aldus.capture("Buy ink", dry_run=True).to_dict() == cli.json("capture", "Buy ink", "--dry-run")
    assert aldus.today().to_dict() == cli.json("today")
    assert aldus.now().to_dict() == cli.json("now")
