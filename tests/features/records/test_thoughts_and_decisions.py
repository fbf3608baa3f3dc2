def test_a_thought_becomes_a_commitment_that_links_back(cli):
    cli("capture", "--as", "thought", "a blue door might be nice")
    cli("edit", 1, "--kind", "research", "--project", "house", "--tag", "paint")
    cli("thought", "explore", 1, "--note", "the neighbours have one")
    assert [(t["kind"], t["state"]) for t in cli.json("thought")] == [("research", "explored")]
    made = cli.json("thought", "convert", 1, "--title", "Get paint samples", "--deadline", "friday")
    assert (made["title"], made["deadline"], made["project"]) == ("Get paint samples", "2026-03-13", "house")
    assert [(link["relation"], link["id"]) for link in cli.json("show", 2)["links"]] == [("came_from", 1)]
    assert [(link["relation"], link["id"]) for link in cli.json("show", 1)["links"]] == [("led_to", 2)]
    assert cli.json("show", 2)["input"] == "a blue door might be nice"
    assert cli.json("list", "--type", "thought") == []
    assert "already a commitment" in cli.error("thought", "convert", 1)


def test_an_archived_thought_is_kept(cli):
    cli("capture", "--as", "thought", "a blue door might be nice")
    cli("thought", "archive", 1)
    assert (cli.ids("thought"), cli.ids("list", "--type", "thought", "--all")) == ([], [1])
    assert "is a thought, not a commitment" in cli.error("done", 1)
    assert "has no deadline" in cli.error("edit", 1, "--deadline", "friday")


def test_a_decision_is_superseded_retracted_and_restored(cli):
    old = cli.json("capture", "--as", "decision", "Keep the old frame")["decisions"][0]["id"]
    cli.at("2026-04-01T09:00")
    _, new = cli.json("decision", "supersede", old, "Replace", "the", "frame", "--reason", "rot")
    assert (new["text"], new["reason"], new["decided_at"]) == ("Replace the frame", "rot", "2026-04-01T09:00:00+02:00")
    assert ("superseded_by", new["id"]) in [(link["relation"], link["id"]) for link in cli.json("show", old)["links"]]
    assert "cannot supersede itself" in cli.error("decision", "supersede", new["id"], new["id"])
    cli("decision", "retract", new["id"])
    assert [d["state"] for d in cli.json("list", "--type", "decision", "--all")] == ["superseded", "retracted"]
    cli("reopen", old)
    assert cli.ids("decision") == [old]


def test_superseding_in_the_words_of_another_decision_links_to_it(cli):
    texts = ("We decided to use SQLite", "We decided to use Postgres, not MySQL, because we have two writers")
    old, new = (cli.json("capture", "--as", "decision", text)["decisions"][0]["id"] for text in texts)
    for words in (texts[1], "use postgres, not MySQL."):
        assert cli.ids("decision", "supersede", old, words) == [old, new]
        cli("undo")
    assert "itself" in cli.error("decision", "supersede", old, "Use SQLite")
    assert cli.ids("decision", "supersede", old, "Use MySQL, not Postgres")[1] > new
