"""The gate, trust, and what `u` means."""

from datetime import date

from tests.tui.person import drives

POST, ASKED = 16, "Change the deadline"
AS_IT_WAS, AS_ASKED = date(2026, 3, 15), date(2026, 3, 19)


def statuses(aldus):
    return [action.status for action in aldus.gate.recent()]


def granted(aldus):
    return {permission.scope for permission in aldus.trust.permissions() if permission.granted}


@drives("approve")
def test_u_after_an_approval_revokes_it(ui, aldus):
    ui.focus("Needs you").go_to(ASKED).press("y")
    assert (aldus.records.get(POST).deadline, statuses(aldus)) == (AS_ASKED, ["done"])
    assert "Approved" in ui.notice
    ui.press("u")
    assert (aldus.records.get(POST).deadline, statuses(aldus)) == (AS_IT_WAS, ["revoked"])


@drives("reject")
def test_u_after_a_rejection_does_not_undo_an_earlier_change(ui, aldus):
    ui.press("d").focus("Needs you").go_to(ASKED).press("n")
    assert (aldus.records.get(POST).deadline, statuses(aldus)) == (AS_IT_WAS, ["rejected"])
    assert "Rejected" in ui.notice
    ui.press("u")
    assert "final" in ui.notice
    assert not aldus.records.get(18).is_open
    ui.press("u")
    assert (aldus.records.get(18).is_open, statuses(aldus)) == (True, ["rejected"])


def test_a_stale_action_is_a_notice_and_changes_nothing(ui, aldus):
    ui.focus("Needs you").go_to(ASKED)
    aldus.records.edit(POST, deadline="friday")
    ui.press("y")
    assert "stale" in ui.notice
    assert aldus.records.get(POST).deadline == date(2026, 3, 13)


@drives("revoke")
def test_an_action_that_ran_is_taken_back_from_the_activity(demo, aldus, dashboard):
    aldus.gate.approve(25)
    ui = dashboard().visit("activity").focus("Actions").press("x")
    assert (aldus.records.get(POST).deadline, statuses(aldus)) == (AS_IT_WAS, ["revoked"])
    assert "Took back" in ui.notice
    last = aldus.history.log(limit=1)
    ui.press("u")
    assert "final" in ui.notice
    assert aldus.history.log(limit=1) == last


@drives("answer")
def test_a_question_is_answered_in_place(ui, aldus):
    ui.focus("Needs you").go_to("export button").press("y")
    assert "Just a note" in ui.screen()
    ui.press("down", "enter")
    assert not aldus.inbox.waiting().questions
    assert aldus.records.find("export button")
    assert "u undoes" in ui.notice
    ui.press("u")
    assert [question.id for question in aldus.inbox.waiting().questions] == [24]
    assert not aldus.records.find("export button")
    assert ui.go_to("export button").press("enter").dialog == "Prompt"


@drives("forget")
def test_forgetting_waits_at_the_gate_for_a_key_and_then_a_word(ui, aldus):
    ui.visit("work").go_to("parking").press("F")
    assert "Nothing is erased yet" in ui.notice
    assert [action.type for action in aldus.gate.waiting()][1:] == ["forget"]
    ui.press("u")
    assert len(aldus.gate.waiting()) == 1
    ui.press("F").visit("home").focus("Needs you").go_to("forget").press("y").press("y").type("forget", "enter")
    assert not aldus.records.get_many([10])
    ui.press("u")
    assert "erased" in ui.notice
    assert not aldus.records.get_many([10])
    assert "parking" not in ui.visit("work").screen() + ui.visit("activity").screen()


@drives("purge")
def test_a_held_key_cannot_purge_and_the_typed_word_does(ui, aldus):
    ui.press(":", *"purge", "enter")
    assert "Nothing is erased yet" in ui.notice
    ui.press("u")
    assert len(aldus.gate.waiting()) == 1
    ui.press(":", *"purge", "enter").focus("Needs you").go_to("purge").hold("y", 5)
    assert (ui.dialog, aldus.gate.waiting()[-1].approvals) == (None, 1)
    for key in ("y", "y", "y", "enter", "enter"):
        ui.press(key)
    assert "Nothing was erased" in ui.problem
    assert (aldus.gate.waiting()[-1].approvals, len(aldus.records.find())) == (1, 12)
    ui.fill("purge", "enter")
    assert "Erased" in ui.notice
    assert not aldus.records.get_many(range(30))
    assert "Dana" not in ui.screen()
    assert ui.press("u").app.notice.is_error
    assert not aldus.records.get_many(range(30))


@drives("ceiling", "permit")
def test_the_ceiling_and_permissions_are_set_and_undone(ui, aldus):
    ui.visit("trust").press("down", "space")
    assert aldus.trust.autonomy().ceiling == 3
    assert "ceiling" in ui.notice
    assert "(•) 3" in ui.screen()
    ui.press("u")
    assert aldus.trust.autonomy().ceiling == 2
    ui.focus("Permissions").go_to("memory.read").press("space")
    assert granted(aldus) == {"calendar.read", "memory.read"}
    assert "granted memory.read" in ui.notice
    assert "space revoke" in ui.footer
    ui.press("enter")
    assert granted(aldus) == {"calendar.read"}
    ui.press("u")
    assert granted(aldus) == {"calendar.read", "memory.read"}


@drives("undo_this")
def test_any_change_is_undone_from_the_activity(ui, aldus):
    ui.visit("activity").go_to("parking").press("x")
    assert "Cannot undo" in ui.screen()
    ui.go_to("local-first").press("x")
    assert not aldus.records.get_many([12])
    assert "undid" in ui.notice
    ui.press("u")
    assert aldus.records.get_many([12])


@drives("undo", "redo")
def test_undo_and_redo_walk_through_the_changes_in_order(ui, aldus):
    def still_open():
        return [one.is_open for one in aldus.records.get_many([10, 11])]

    ui.visit("work").go_to("parking").press("d", "d")
    assert still_open() == [False, False]
    for key, expected in [
        ("u", [False, True]),
        ("u", [True, True]),
        ("U", [False, True]),
        ("ctrl+r", [False, False]),
        ("u", [False, True]),
    ]:
        ui.press(key)
        assert still_open() == expected


def test_with_nothing_to_undo_or_redo_it_says_so(dashboard):
    ui = dashboard()
    assert "nothing to undo" in ui.press("u").screen()
    assert "nothing to redo" in ui.press("U").screen()


def test_u_undoes_its_own_change_although_another_process_wrote_since(ui, aldus, sh):
    ui.press("d")
    sh("capture", "Buy stamps")
    ui.press("u")
    assert aldus.records.get(18).is_open
    assert aldus.records.find("stamps")


def test_after_a_redo_u_still_undoes_its_own_change(ui, aldus):
    ui.press("d").press("u").press("U")
    aldus.capture("Buy stamps")
    ui.press("u")
    assert (aldus.records.get(18).is_open, len(aldus.records.find("stamps"))) == (True, 1)


def test_two_changes_marked_with_the_mouse_do_not_break_undoing(ui):
    ui.visit("activity").click("call the dentist", control=True).click("Interview Mei", control=True).press("x")
    assert "unexpectedly" not in ui.notice
