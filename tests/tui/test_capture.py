from aldus_tui.ui import SCREENS


def inputs(aldus):
    return [source["text"] for source in aldus.export().to_dict()["inputs"]]


def test_the_preview_shows_what_will_be_filed_and_picks_out_the_time(dashboard, aldus):
    ui = dashboard().press("a", *"Send Dana the contract by Friday 3pm +launch")
    [preview] = [line for line in ui.lines() if "Fri 13 Mar 15:00" in line]
    assert "commitment" in preview
    assert ui.underlined().removeprefix("by ") == "Friday 3pm"
    assert (inputs(aldus), aldus.projects.find()) == ([], [])
    ui.press("enter")
    [filed] = aldus.records.find()
    assert (filed.text, filed.project, f"{filed.deadline:%a %H}") == ("Send Dana the contract", "launch", "Fri 15")
    assert (ui.dialog, ui.selected.id) == (None, filed.id)
    assert "Filed 1" in ui.screen()
    ui.press("u")
    assert not aldus.records.find()
    ui.press("a", *"见客户 明天下午3点")
    assert ui.underlined() == "明天下午3点"
    assert ui.fill("Buy ink").underlined() == ""


def test_tab_changes_the_type_and_it_can_be_private(dashboard, aldus):
    def previewed():
        return next(line for line in reversed(ui.lines()) if "Buy ink" in line)

    ui = dashboard().press("a", *"Buy ink")
    for key, kind in [("tab", "commitment"), ("tab", "thought"), ("tab", "decision"), ("shift+tab", "thought")]:
        ui.press(key)
        assert kind in previewed()
    ui.press("ctrl+l", "enter").press("a", *"Buy stamps", "enter")
    assert [(one.type, one.private) for one in aldus.records.get_many([1, 2])] == [
        ("thought", True),
        ("commitment", False),
    ]


def test_a_paste_of_several_lines_opens_the_line_and_runs_no_key(dashboard, aldus):
    ui = dashboard().paste("- Buy ink\r\n- call Dad\ttomorrow\n- quit the gym")
    assert (ui.dialog, inputs(aldus)) == ("Capture", [])
    ui.paste(" today").press("enter")
    assert inputs(aldus) == ["- Buy ink\n- call Dad\ttomorrow\n- quit the gym today"]
    assert len(aldus.records.find()) == 3


def test_a_paste_is_kept_exactly_as_it_came(dashboard, aldus):
    text = "Buy \x1b[1m \u202bink\u202c \x9b\u2028now"
    dashboard().paste(text).press("enter")
    assert inputs(aldus) == [text]


def test_a_draft_survives_escape_and_a_failed_save(dashboard, aldus):
    ui = dashboard().press("a", *"Buy ink", "tab", "tab", "escape")
    assert "Buy ink" not in ui.screen()
    assert "Buy ink" in ui.visit("work").press("a").screen()
    assert "type: thought" in ui.screen()
    padding = " " + "x" * 256 * 1024
    ui.paste(padding).press("enter")
    assert (ui.dialog, inputs(aldus)) == ("Capture", [])
    assert "256" in ui.problem
    ui.press("escape", "a")
    assert ui.app.screen.field.text == "Buy ink" + padding
    ui.press("home", *["right"] * 7, "ctrl+k", "enter")
    assert [one.text for one in aldus.records.find(type="thought")] == ["Buy ink"]
    assert "Buy ink" not in ui.press("a").screen()


def test_an_empty_line_files_nothing_and_a_repeat_is_named(dashboard, aldus):
    ui = dashboard().press("a", " ", "enter")
    assert (ui.dialog, inputs(aldus)) == (None, [])
    ui.press("a", *"Buy ink", "enter", "a", *"Buy ink")
    assert "repeats 1" in ui.screen()
    assert "Already filed as 1" in ui.press("enter").notice
    assert len(aldus.records.find()) == 1


def test_it_opens_from_every_screen_and_from_a_filter(dashboard):
    ui = dashboard()
    for screen in SCREENS:
        assert ui.visit(screen).press("a").dialog == "Capture"
        assert ui.press("escape").view == screen
    assert ui.press("/", "x", "ctrl+n").dialog == "Capture"


def test_a_burst_of_delete_add_delete_takes_two_rows_and_keeps_the_new_one(ui, aldus):
    before = set(ui.visit("work").go_to("parking").listed)
    ui.press("D", "a", *"Dust the Dead sofa", "enter", "D")
    gone = {"Renew the parking permit", "Order a new filter for the coffee machine"}
    assert set(ui.listed) == {one.text for one in aldus.records.find()} == before - gone | {"Dust the Dead sofa"}
    assert set(ui.press("u", "u", "u").listed) == before
    ui.press(*"D" * 15)
    assert (ui.listed, aldus.records.find(), ui.app.notice.is_error) == ([], [], False)
