"""Whole frames as plain text. After a change of wording or layout: pytest tests/tui --snapshot-update"""

import pytest
from aldus_tui.ui import SCREENS
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from tests.store.key_helpers import stocked
from tests.tui.person import LARGE, SMALL


class Frame(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


@pytest.fixture
def compare(snapshot, tmp_path_factory):
    def check(frames):
        assert not [name for name, frame in frames.items() if tmp_path_factory.getbasetemp().name in frame]
        for name, frame in frames.items():
            assert f"{frame}\n" == snapshot(name=name, extension_class=Frame)

    return check


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["80x24", "200x50"])
def test_each_screen_of_a_full_vault(demo, dashboard, compare, size):
    ui, frames = dashboard(size), {}
    for screen in SCREENS:
        ui.visit(screen)
        if screen == "search":
            ui.press("/", *"launch", "enter")
        frames[screen] = ui.screen()
    compare(frames)


def test_each_screen_of_an_empty_vault(aldus, dashboard, compare):
    # The vault is made first, since making it names its folder.
    ui = dashboard()
    compare({screen: ui.visit(screen).screen() for screen in SCREENS})


def test_each_dialog(ui, compare):
    frames = {}
    for name, keys in {"capture": "aCall Mei by Friday 3pm +hiring", "edit": "e", "help": "?", "palette": ":"}.items():
        frames[name] = ui.type(keys).screen()
        ui.press("escape")
    compare(frames)


def test_a_locked_vault(sh, dashboard, compare):
    stocked(sh, "passphrase")
    del sh.env["ALDUS_PASSPHRASE"]
    compare({"unlock": dashboard(env=sh.env).until_shown("locked").type("plum").screen()})
