"""Odd text and odd sizes."""

import pytest
from aldus_tui.ui import SCREENS
from rich.cells import cell_len

from tests.support.days import meeting, with_meetings
from tests.tui.person import LARGE, SMALL

MARKUP = "[/] [@click=app.quit]x[/] [bold"
ODD = f"{MARKUP} \x1b[31m\x07\x9b\u202e 写报告 🎉👩\u200d👧\nzebra " + "很长的标题" * 12
# The keys that open each dialog on a commitment.
DIALOGS = {"enter": "Reading", "e": "Form", "m": "Prompt", "a": "Capture", ":": "Palette", "?": "Reading"}


@pytest.fixture
def odd(cli, aldus):
    with_meetings(cli, meeting(ODD.replace("\n", "\\n"), "1100", "1200"))
    for kind in ("commitment", "thought", "decision", "memory"):
        aldus.capture(ODD, kind, literal=True)
    aldus.records.edit(1, deadline="yesterday", project="[b]项目")
    aldus.records.note(1, ODD)
    aldus.acting_as("assistant", "[/]").propose("delete", 1, reason=ODD)


def assert_straight(ui):
    lines, (width, height) = ui.lines(), ui.app.size
    assert [cell_len(line) for line in lines] == [width] * height, ui.screen()
    assert not set("".join(lines)) & set("\x1b\x07\x9b\u202e\n\t"), ui.screen()
    assert "unexpectedly" not in ui.notice
    assert not ui.has_quit


def in_the_box(ui):
    box = ui.app.screen.box.region
    return "\n".join(ui.lines()[box.y : box.bottom])


def assert_shown_as_text(ui):
    assert_straight(ui)
    assert MARKUP in ui.screen()


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=str)
def test_markup_escapes_and_wide_letters_are_text_on_every_screen(odd, dashboard, size):
    ui = dashboard(size)
    assert "␛[31m" in ui.screen()
    assert "写报告 🎉" in ui.screen()
    for screen in SCREENS:
        ui.visit(screen)
        if screen == "search":
            ui.press("/", *"zebra", "enter")
        (assert_straight if screen == "trust" else assert_shown_as_text)(ui)
        if screen not in ("week", "trust"):
            assert_shown_as_text(ui.press("enter"))
            ui.press("escape")
    assert "[b]项目" in ui.visit("work").press("v").screen()
    assert_shown_as_text(ui.press("v"))
    assert_shown_as_text(ui.visit("memory").press("c"))


def test_they_are_text_in_every_dialog_and_notice(odd, aldus, dashboard):
    def assert_in_the_box():
        assert_straight(ui)
        assert MARKUP in in_the_box(ui)

    ui = dashboard().visit("work")
    for key in "mzwBNt":
        ui.press(key)
        assert_in_the_box()
        assert_straight(ui.paste(ODD))
        ui.press("escape")
    for key in "ea:":
        ui.press(key).paste(ODD).press("home")
        assert_in_the_box()
        ui.press("escape")
    ui.press("m").paste(MARKUP).press("enter")
    assert MARKUP in ui.problem
    assert_in_the_box()
    assert_shown_as_text(ui.press("escape", "/").paste(ODD).press("home"))
    ui.press("escape").press("d")
    assert_shown_as_text(ui)
    assert_straight(ui.click("x[/]"))
    assert not aldus.records.get(1).is_open


def test_joined_emoji_keep_the_columns_straight_wherever_a_title_is_cut(aldus, dashboard):
    for length in range(1, 5):
        aldus.capture("x" * length + "👩\u200d👩\u200d👧❤\ufe0f🇩🇪" * 20, "commitment", literal=True)
    ui = dashboard()
    for screen in ("home", "work", "activity"):
        assert "👩" in ui.visit(screen).screen()
        assert_straight(ui)


def test_every_screen_comes_back_from_a_tiny_window_with_a_dialog_open(ui):
    ui.press("/", *"Dana", "enter")
    for screen, key in zip(SCREENS, ["m", "e", "a", "enter", "t", ":", "enter", "?"], strict=True):
        pane, selected = ui.visit(screen).pane, ui.app.pane.selected.key
        opened = in_the_box(ui.press(key))
        for size in ((1, 1), (10, 3)):
            assert_straight(ui.resize(size))
        assert in_the_box(ui.resize(SMALL)) == opened
        assert_straight(ui.press("escape"))
        assert (ui.pane, ui.app.pane.selected.key, "▌" in ui.screen()) == (pane, selected, True)


def test_it_starts_and_works_in_a_tiny_window(demo, aldus, dashboard):
    ui = dashboard((1, 1))
    for key, dialog in DIALOGS.items():
        assert ui.press(key).dialog == dialog
        assert_straight(ui)
        ui.press("escape")
    ui.resize((10, 3))
    for screen in SCREENS:
        assert_straight(ui.visit(screen).press("down", "pagedown", "tab", "G"))
    ui.visit("home").press("a", *"Buy ink", "enter")
    assert aldus.records.find("ink")
    assert "Design review" in ui.resize(SMALL).screen()
