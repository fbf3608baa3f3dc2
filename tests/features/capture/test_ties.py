"""Steps, blockers, reminders and time away, as a capture stores them."""


def test_a_list_of_steps_files_its_whole_and_one_undo_takes_all_back(aldus):
    whole, *steps = aldus.capture("offsite by 30 March, steps: book venue 1h, agenda 2h").commitments
    assert [(one.title, one.minutes, one.parent, one.deadline) for one in steps] == [
        ("book venue", 60, whole.id, whole.deadline),
        ("agenda", 120, whole.id, whole.deadline),
    ]
    aldus.history.undo()
    assert not aldus.records.find()


def test_steps_go_under_open_work_of_that_name_only(aldus):
    [acme] = aldus.capture("Acme dashboard", kind="commitment").commitments
    assert {one.parent for one in aldus.capture("Acme dashboard steps:\n- model\n- charts").commitments} == {acme.id}
    whole, *steps = aldus.capture("Birch dashboard steps:\n- model\n- charts").commitments
    assert (whole.title, [one.parent for one in steps]) == ("Birch dashboard", [whole.id, whole.id])


def test_an_item_of_private_work_is_private(aldus):
    aldus.capture("Groceries", kind="commitment", private=True)
    assert [one.private for one in aldus.capture("Groceries: milk, eggs").commitments] == [True, True]


def test_work_waits_on_an_earlier_part_of_the_same_text(aldus):
    first, second = aldus.capture("write the memo, and then call the printer").commitments
    assert aldus.records.get(second.id).blocked_by == (first.id,)


def test_a_sentence_that_asks_for_a_reminder_makes_no_second_record(aldus):
    [permit] = aldus.capture("Renew the permit. Remind me on Friday").commitments
    assert (permit.title, [str(when) for when in permit.reminders]) == ("Renew the permit", ["2026-03-13"])


def test_the_receipt_of_time_away_says_what_falls_inside(aldus):
    [report] = aldus.capture("send the report by Friday").commitments
    assert f"Due in that time: send the report ({report.id})" in aldus.capture("off Friday").notes


def test_a_ticked_item_is_no_open_step(aldus):
    receipt = aldus.capture("Packing list:\n- [x] tent\n- [ ] stove")
    assert [one.title for one in receipt.commitments] == ["Packing list", "stove"]


def test_a_wait_holds_up_the_work_that_it_blocks(aldus):
    [release] = aldus.capture("ship the release", kind="commitment").commitments
    [wait] = aldus.capture("waiting on legal to sign off on the new ToS, blocks the release").commitments
    assert aldus.records.get(release.id).blocked_by == (wait.id,)
