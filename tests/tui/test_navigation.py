"""Getting about: screens, panes, rows and filters, by key and by mouse."""

from aldus_tui.actions import ACTIONS
from aldus_tui.ui import SCREENS

from aldus_cli import config
from tests.tui.person import drives

AT_HOME = ["Renew the parking permit", "Order a new filter for the coffee machine", "water the plants"]


@drives(*SCREENS, "next_screen", "previous_screen")
def test_digits_and_brackets_go_to_each_screen(ui):
    seen = ["Timeline", "12 open", "Load against", "aisle seats", "Decisions", "Type a few", "You captured", "ceiling"]
    for digit, name, text in reversed(list(zip("12345678", SCREENS, seen, strict=True))):
        ui.press(digit)
        assert (ui.view, text in ui.screen()) == (name, True)
        ui.press("escape")
    assert [ui.press(key).view for key in "[]]"] == ["trust", "home", "work"]


@drives("down", "up", "page_down", "page_up", "top", "bottom")
def test_vim_keys_and_arrows_move_the_cursor_and_keep_it_in_sight(ui):
    def place(*keys):
        ui.press(*keys)
        [line] = [line for line in ui.lines() if "▌" in line]
        assert ui.selected.summary[:30] in line
        return ui.app.pane.cursor

    ui.visit("activity")
    for down, up in zip(ACTIONS["down"].keys, ACTIONS["up"].keys, strict=True):
        assert [place(down, down), place(up), place(up, up)] == [2, 1, 0]
    for down, up in zip(ACTIONS["page_down"].keys, ACTIONS["page_up"].keys, strict=True):
        assert [place(down), place(up)] == [ui.app.pane.room, 0]
    for bottom, top in zip(ACTIONS["bottom"].keys, ACTIONS["top"].keys, strict=True):
        assert [place(bottom), place(top)] == [len(ui.app.pane.rows) - 1, 0]


@drives("next_pane", "previous_pane", "backlog")
def test_the_panes_of_home_are_reached_in_turn_and_unscheduled_work_is_one_key_away(ui):
    def panes(*keys):
        return [ui.press(key).pane.split(" · ")[0] for key in keys]

    assert panes("tab", "l", "right", "tab") == ["Timeline", "Risks", "Needs you", "Now"]
    assert panes("shift+tab", "h", "left", "h") == ["Needs you", "Risks", "Timeline", "Now"]
    assert panes("down", "tab", "down") == ["Timeline", "Risks", "Needs you"]
    assert "Read the paper" not in ui.screen()
    assert (panes("b"), "Read the paper" in ui.screen()) == (["Unscheduled"], True)
    assert panes("b", "b", "escape") == ["Timeline", "Unscheduled", "Timeline"]
    assert "Read the paper" not in ui.screen()


@drives("open")
def test_enter_opens_the_row_and_a_key_there_acts_on_it(ui, aldus):
    ui.press("enter")
    assert "Commitment 18" in ui.screen()
    assert ui.press("escape").dialog is None
    ui.press("enter", "d")
    assert (ui.dialog, aldus.records.get(18).is_open) == (None, False)
    assert "11:00–12:00" in ui.focus("Timeline").go_to("Design review").press("enter").screen()
    assert "What would change" in ui.press("q").focus("Needs you").press("enter").screen()
    ui.press("enter").visit("week").go_to("Sun 15").press("enter")
    assert (ui.pane, ui.listed) == (
        "Sun 15 Mar",
        ["water the plants", "Book flights for the offsite", "Write the launch post"],
    )


@drives("mark", "mark_all", "back")
def test_rows_are_marked_and_escape_lets_go_of_one_thing_at_a_time(ui):
    def marks(*keys):
        return ui.press(*keys).screen().count("●")

    ui.visit("work").press("R").press("/", *"+home", "enter")
    assert [marks("space", "space"), marks("up", "space"), marks("*"), marks("*")] == [2, 1, 0, 3]
    assert (marks("escape"), len(ui.listed)) == (0, 3)
    assert len(ui.press("escape").listed) == 12
    assert ui.press("escape").notice == ""


@drives("filter", "everything", "group")
def test_work_is_filtered_as_you_type_and_grouped(demo, aldus, dashboard):
    def matching(text):
        return set(ui.press("/").fill(text, "enter").listed)

    aldus.records.edit(12, tags=["reading"])
    aldus.work.done(20)
    ui = dashboard().visit("work").press("/", *"dent")
    assert "dentist" in ui.screen()
    assert "parking" not in ui.screen()
    assert "parking" in ui.press(*["backspace"] * 4, "enter").screen()
    assert matching("+ho") == set(AT_HOME)
    assert matching("+home PERMIT") == {AT_HOME[0]}
    assert matching("#reading") == {"Read the paper on local-first software"}
    assert matching("status:risk") == {"File the expense report"}
    assert matching("status:done") == {"Interview Mei"}
    assert matching("due:today") == {"File the expense report", "Send Dana the contract"}
    assert (matching("zeppelin"), "Nothing matches" in ui.screen()) == (set(), True)
    assert (matching("status:odd"), "not a status" in ui.screen()) == (set(), True)
    assert "Interview Mei" not in ui.press("escape").listed
    assert "Interview Mei" in ui.press(".").listed
    assert "Interview Mei" not in ui.press(".").listed
    assert "No project" in ui.press("v").screen()
    assert set(ui.listed[1:4]) == set(AT_HOME)
    assert "by stream" in ui.press("v").screen()
    assert len(ui.listed) == 11
    assert "by date" in ui.press("v").screen()


def test_keys_typed_ahead_of_a_screen_act_on_its_rows(ui, aldus):
    ui.press("2", "/", *"dentist", "enter", "d")
    assert [one.text for one in aldus.records.find("status:done")] == ["call the dentist"]


@drives("map")
def test_memories_and_thoughts_are_filtered_and_the_concept_map_is_one_key_away(ui):
    ui.visit("memory").go_to("window")
    assert any("aisle seats" in line and "window seats" in line for line in ui.lines())
    assert ui.press("c").pane == "Concept map"
    assert "I prefer aisle seats" in ui.listed
    assert ui.press("c", "/", *"lawyer", "enter").listed == ["Dana is our lawyer"]
    assert ui.visit("thoughts").press("/", *"desk", "enter").listed == ["a standing desk for the small room"]


def test_a_slash_elsewhere_searches_everything_and_a_hit_can_be_acted_on(ui, aldus):
    ui.press("/", *"Dana")
    assert (ui.view, ui.underlined().count("Dana")) == ("search", 2)
    assert set(ui.press("enter").listed) == {"Dana is our lawyer", "Send Dana the contract"}
    ui.go_to("contract").press("d")
    assert not aldus.records.get(18).is_open


@drives("plan", "theme")
def test_the_day_is_planned_again_and_the_theme_is_kept(ui):
    assert "Planned 4h 25m" in ui.press("R").screen()
    for theme in ("light", "dark"):
        ui.press("T")
        assert (ui.app.theme, config.load(ui.app.config_path)["theme"]) == (theme, theme)
        assert "Send Dana the contract" in ui.screen()


@drives("capture", "quit")
def test_what_was_asked_for_just_before_quitting_is_written(ui, aldus):
    ui.press("a", *"Buy quinces", "enter", "d", "q")
    assert ui.app.return_code == 0
    ui.app.backend._thread.submit(lambda: None).result()
    assert aldus.records.find("quinces")
    assert not aldus.records.get(18).is_open


@drives("help")
def test_help_lists_every_action_with_its_key(ui):
    ui.resize((120, 50)).press("?")
    lines = set()
    while not lines.issuperset(ui.lines()):
        lines.update(ui.lines())
        ui.press("pagedown")
    for name, action in ACTIONS.items():
        keys = ui.app.keymap.shown(name, every=True)
        assert any(keys in line and action.help in line and name in line for line in lines), name
    assert ui.press("d").dialog == "Reading"
    assert ui.press("?").dialog is None


@drives("palette")
def test_the_palette_offers_what_applies_and_runs_it(ui, aldus):
    ui.press(":")
    offered = {row.key for row in ui.app.screen.list.rows}
    assert {"done", "snooze", "purge", "trust"} <= offered
    assert not offered & {"approve", "pin", "reopen", "group"}
    assert "No action" in ui.type("zzzz", "enter").screen()
    ui.fill("complete", "enter")
    assert (ui.dialog, aldus.records.get(18).is_open) == (None, False)
    assert ui.press("ctrl+p", *"snooze", "enter").dialog == "Prompt"


def test_the_footer_shows_only_the_keys_that_apply(ui):
    def hints():
        wanted = ("d done", "y approve", "y answer", "n reject", "S skip", "p pin", "b unscheduled", "v group")
        return {hint for hint in wanted if hint in ui.footer}

    assert "a add" in ui.footer
    assert "? help" in ui.footer
    ui.resize((200, 24))
    assert hints() == {"d done", "b unscheduled"}
    ui.focus("Needs you")
    assert hints() == {"y approve", "n reject", "b unscheduled"}
    ui.press("down")
    assert hints() == {"y answer", "b unscheduled"}
    ui.visit("work").go_to("plants")
    assert hints() == {"d done", "S skip", "v group"}
    ui.press("/")
    assert (hints(), "esc" in ui.footer) == (set(), True)
    ui.press("escape").visit("memory").go_to("aisle")
    assert hints() == {"p pin"}


def test_the_mouse_chooses_tabs_rows_and_hints(ui, aldus):
    assert ui.click("Design review  ").pane.startswith("Timeline")
    assert ui.click("Work").view == "work"
    assert ui.click("parking").selected.id == 10
    ui.click("d done")
    assert not aldus.records.get(10).is_open
    assert "Commitment 21" in ui.click("dentist", times=2).screen()
    assert ui.click("1 Home").dialog is None
    assert ui.view == "work"
    ui.click("coffee", control=True).click("local-first", control=True).click("x drop")
    assert [one.status for one in aldus.records.get_many([11, 12])] == ["cancelled"] * 2
    ui.click("dentist").click("z snooze").click("next month", times=2)
    assert aldus.records.get(21).snoozed_until.month == 4


def test_the_wheel_scrolls_and_leaves_the_cursor(ui):
    before, selected = ui.visit("activity").screen(), ui.selected
    assert "never take calls" not in before
    assert "never take calls" in ui.wheel("You captured", 10).screen()
    assert ui.selected == selected
    assert ui.wheel("You captured", -10).screen() == before
