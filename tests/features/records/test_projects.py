def test_a_project_answers_to_its_name_and_aliases_in_any_case(cli):
    cli("project", "add", "Küche neu", "--alias", "reno", "--brief", "cabinets and tiling")
    for name in ("KÜCHE NEU", "+küche-neu", "Reno"):
        assert cli.json("show", cli.commit(f"Measure for {name}", "--project", name))["project"] == "Küche neu"
    assert cli.json("project") == [
        {
            "name": "Küche neu",
            "aliases": ["reno"],
            "brief": "cabinets and tiling",
            "archived": False,
            "open_commitments": 3,
            "folders": [],
        }
    ]
    assert "already names" in cli.error("project", "add", "RENO")


def test_renaming_carries_the_records(cli):
    cli.commit("Sand the door", "--project", "house")
    cli("project", "add", "shed")
    assert "already names" in cli.error("project", "rename", "house", "Shed")
    cli("project", "rename", "house", "House")
    assert cli.json("show", 1)["project"] == "House"


def test_merging_keeps_records_names_and_briefs(cli):
    cli("project", "add", "shed", "--alias", "hut", "--brief", "roof felt")
    cli("project", "add", "house", "--brief", "doors")
    cli.commit("Oil the hinge", "--project", "shed")
    merged = cli.json("project", "merge", "shed", "house")
    assert (merged["aliases"], merged["brief"]) == (["hut", "shed"], "doors\nroof felt")
    assert cli.ids("list", "+hut") == [1]
    assert "same project" in cli.error("project", "merge", "hut", "house")


def test_an_archived_project_keeps_its_records_and_returns_with_new_work(cli):
    cli.commit("Sand the door", "--project", "house")
    cli("project", "archive", "house")
    assert (cli.json("project"), cli.ids("list", "+house")) == ([], [1])
    cli.commit("Oil the hinge", "--project", "house")
    assert [project["name"] for project in cli.json("project")] == ["house"]
