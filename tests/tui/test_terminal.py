"""The real program on a real terminal."""

import re

import pexpect

ENTER_SCREEN, LEAVE_SCREEN = "\x1b[?1049h", "\x1b[?1049l"
COLOURS = {*range(30, 39), *range(40, 49), *range(90, 98), *range(100, 108)}


def session(sh, *args, steps):
    """Waits for each text and sends its keys. Returns all that was written, and the exit status."""
    written = ""
    with sh.terminal(*args) as child:
        for text, keys in steps:
            child.expect_exact(text)
            written += child.before + child.after
            child.send(keys)
        child.expect(pexpect.EOF)
    return written + child.before, child.exitstatus


def colours(written):
    return {int(code) for codes in re.findall(r"\x1b\[([0-9;]+)m", written) for code in codes.split(";")} & COLOURS


def test_bare_aldus_makes_a_vault_opens_the_dashboard_and_q_leaves_it(sh, cli):
    written, status = session(sh, steps=[("Your vault is ready", "aBuy quinces\r"), ("Filed 1", "q")])
    assert status == 0
    assert written.index(ENTER_SCREEN) < written.rindex(LEAVE_SCREEN)
    assert colours(written)
    assert [one["title"] for one in cli.json("list")] == ["Buy quinces"]


def test_without_a_terminal_tui_says_so_and_bare_aldus_prints_help(sh):
    assert "needs a terminal" in sh.error("tui")
    assert "Usage:" in sh().out
    sh.env["TERM"] = "dumb"
    assert "needs a terminal" in sh.screen("tui")
    assert not sh.home.exists()


def test_the_demo_touches_no_real_vault_or_config_and_leaves_nothing(sh, cli):
    def files():
        return {path: path.read_bytes() for path in sh.root.rglob("*") if path.is_file()}

    cli("capture", "Buy quinces")
    before = files()
    written, status = session(sh, "demo", "--tui", steps=[("Design review", "TaBuy ink\r"), ("Filed", "\x03")])
    assert (status, files()) == (0, before)
    assert "quinces" not in written


def test_with_no_color_no_colour_is_written_and_ctrl_q_quits_from_a_dialog(demo, sh):
    sh.env["NO_COLOR"] = "1"
    steps = [("Design review", "2"), ("12 open", "e"), ("Deadline", "\r?"), ("Anywhere", "qaBuy ink friday")]
    written, status = session(sh, "tui", steps=[*steps, ("13 Mar", "\x11")])
    assert (status, colours(written)) == (0, set())
