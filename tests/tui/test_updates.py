"""Other processes, the passing of time, and what keeps the screen quick."""

import math
import threading

from aldus_tui import keys
from aldus_tui.drawing import records
from aldus_tui.ui import SCREENS, TALL_FROM, WIDE_FROM

from aldus_cli.store.database import Vault


def test_a_change_by_another_process_shows_without_moving_the_cursor_or_clearing_a_draft(ui, sh):
    ui.visit("work").go_to("dentist").press("space", "a", *"Half a sen")
    selected = ui.selected.id
    sh("capture", "Buy stamps by today 11am")
    ui.until_shown("Buy stamps")
    assert "Half a sentence" in ui.type("tence").screen()
    ui.press("escape")
    assert ui.selected.id == selected
    assert [row.subject.text for row in ui.app.pane.targets] == ["call the dentist"]


def test_a_key_meant_for_a_row_that_went_does_not_act_on_the_next(ui, aldus, monkeypatch):
    monkeypatch.setattr(keys, "SWAPPED_SECONDS", math.inf)
    ui.press("d").press("d").visit("work").go_to("parking")
    assert len(ui.listed) == 10
    aldus.records.delete(10)
    ui.until(lambda: "parking" not in ui.screen()).press("d")
    assert (ui.selected.id, aldus.records.get(11).is_open) == (11, True)
    assert "nothing was done" in ui.notice


def test_a_key_on_a_row_that_has_just_gone_is_a_notice(ui, aldus):
    ui.visit("work").go_to("parking").press("N", *"zone B")
    aldus.records.delete(10)
    ui.press("enter")
    assert "10" in ui.problem
    assert "zone B" in ui.screen()


def seal(cli, text):
    key = (cli.home / "vault.key").rename(cli.root / "key")
    assert cli.json("capture", text)["sealed"]
    key.rename(cli.home / "vault.key")


def test_a_capture_that_another_process_sealed_is_taken_in(ui, cli, aldus):
    ui.visit("work")
    seal(cli, "Buy a zeppelin")
    ui.until_shown("Buy a zeppelin")
    assert len(aldus.records.find("zeppelin")) == 1


def test_a_sealed_capture_is_taken_in_although_a_key_came_first(ui, cli, aldus, clock):
    seal(cli, "Buy a zeppelin")
    ui.press("1")
    # The watch that moves the clock also looks for changes, so by the second move it has looked.
    for time in ("10:01", "10:02"):
        clock.set(f"2026-03-11T{time}")
        ui.until_shown(f"{time} ● now")
    assert aldus.records.find("zeppelin")


def test_the_present_moves_and_the_day_rolls_over_at_midnight_and_after_sleep(ui, clock):
    clock.set("2026-03-11T10:20")
    ui.until_shown("10:20 ● now").until_shown("40m until Design review")
    clock.set("2026-03-11T23:59")
    ui.until_shown("23:59 ● now")
    clock.set("2026-03-12T00:00")
    ui.until_shown("Thu 12 Mar").until_shown("Quarterly planning")
    assert "Design review" not in ui.screen()
    ui.visit("week")
    clock.set("2026-03-23T08:00")
    assert "Thu 12 Mar" not in ui.until_shown("Sun 29 Mar").lines()[2]


def test_the_thread_that_draws_never_touches_the_vault(demo, dashboard, monkeypatch):
    threads, guarded = set(), Vault._guarded

    def watched(vault):
        threads.add(threading.current_thread())
        return guarded(vault)

    monkeypatch.setattr(Vault, "_guarded", watched)
    ui = dashboard((WIDE_FROM, TALL_FROM))
    for screen in SCREENS:
        ui.visit(screen).press("down")
    ui.visit("work").press("enter", "escape", "v", "v", "e", "x", "enter", "m", "enter")
    ui.press("a", *"Buy ink today", "enter", "d", "u", "R")
    assert "Buy ink" in ui.listed
    assert len(threads) == 1
    assert threading.current_thread() not in threads


def test_only_the_visible_rows_of_a_long_list_are_drawn(crowded, dashboard, monkeypatch):
    drawn, draw = set(), records._record

    def watched(record, *rest):
        drawn.add(record.id)
        return draw(record, *rest)

    monkeypatch.setattr(records, "_record", watched)
    ui = dashboard().visit("work")
    assert len(ui.listed) > 300
    assert ui.listed[0] in ui.screen()
    assert ui.listed[-1] in ui.press("G").screen()
    assert 0 < len(drawn) <= 2 * len(ui.lines())


def test_over_a_long_list_home_ends_with_the_whole_of_it(crowded, aldus, dashboard):
    day = aldus.today()
    ui = dashboard().press("b")
    assert ui.listed == [one.text for one in day.unscheduled]
