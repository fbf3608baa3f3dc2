import pytest

from aldus_cli.store.index import upkeep


def test_the_index_follows_edits_deletion_undo_and_redo(cli):
    number = cli.commit("Buy a zeppelin")
    cli("edit", number, "--title", "Buy a canoe")
    assert (cli.ids("search", "zeppelin"), cli.ids("search", "canoe")) == ([], [number])
    cli("undo")
    assert (cli.ids("search", "zeppelin"), cli.ids("search", "canoe")) == ([number], [])
    cli("redo")
    cli("delete", number)
    assert cli.ids("search", "canoe") == []
    cli("undo")
    cli("refile", number, "thought")
    assert cli.ids("search", "canoe", "--type", "thought") == [number]


def test_the_index_follows_notes_and_projects(cli):
    number = cli.commit("Buy paint", "--project", "shed")
    cli("note", number, "ultramarine")
    cli("undo")
    cli("project", "rename", "shed", "workshop")
    assert [cli.ids("search", word) for word in ("ultramarine", "shed", "workshop")] == [[], [], [number]]


def test_a_record_and_its_entry_are_written_together_or_not_at_all(aldus, monkeypatch):
    aldus.capture("Buy a zeppelin")
    monkeypatch.setattr(upkeep, "_insert", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        aldus.records.edit(1, title="Buy a canoe")
    assert [hit.text for hit in aldus.search("zeppelin")] == ["Buy a zeppelin"]


def test_a_new_vault_needs_no_rebuild(aldus, monkeypatch):
    monkeypatch.delattr(upkeep, "rebuild")
    assert aldus.search("anything") == []


def test_rebuilding_mends_a_lost_index(aldus, cli):
    aldus.capture("Buy a zeppelin")
    aldus._ws.vault.run("DELETE FROM entry")
    assert cli.ids("search", "zeppelin") == []
    assert cli.json("search", "--rebuild") == {"indexed": 1}
    assert cli.ids("search", "zeppelin") == [1]


@pytest.mark.parametrize("rebuilt", [False, True])
def test_removed_words_leave_nothing_in_the_index(aldus, rebuilt):
    aldus.capture("Buy a zeppelin")
    if rebuilt:
        aldus.searching.rebuild()

    def blocks():
        return b"".join(row["block"] for row in aldus._ws.vault.rows("SELECT block FROM entry_data"))

    assert b"zeppelin" in blocks()
    aldus.records.delete(1)
    assert b"zeppelin" not in blocks()


def test_a_word_search_loads_no_model_library(sh):
    sh("capture", "Buy stamps")
    sh.env["PYTHONVERBOSE"] = "1"
    loaded = {line.split("'")[1] for line in sh("search", "stamps").err.splitlines() if line.startswith("import '")}
    assert not loaded & {"numpy", "onnxruntime", "tokenizers", "huggingface_hub"}
