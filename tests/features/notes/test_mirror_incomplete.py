import os
import random
import time

import pytest

from aldus_cli.features.notes import mirror
from aldus_cli.store.note_files import NoteFiles

ALLERGY = "I am allergic to penicillin but not to aspirin"
WORDS = "boiler café 周五 交报告 never 2.5 mg Dana’s 😀 not lease Dr. Zoë".split()


def said(aldus):
    rows = aldus._ws.vault.rows("SELECT text FROM record WHERE type <> 'question' ORDER BY number")
    return [row["text"] for row in rows]


def questions(aldus):
    return aldus.inbox.waiting(replan=False).questions


def tick(aldus):
    return aldus.mirror.keep_current()


@pytest.fixture
def allergy(aldus, folder):
    aldus.memories.add(ALLERGY)
    folder.sync()
    return folder.note(1)


def test_a_cut_note_changes_nothing_asks_once_and_heals(sh, folder, allergy):
    whole = allergy.read_bytes()
    allergy.write_bytes(whole[:-31])
    sh("tick"), sh("tick"), sh("mirror")
    [question] = sh.json("inbox")
    assert "“I am allergic to”" in question["text"]
    assert (folder.active(), allergy.read_bytes()) == ([ALLERGY], whole[:-31])
    allergy.write_bytes(whole)
    sh("tick")
    assert (folder.active(), sh.json("inbox")) == ([ALLERGY], [])


@pytest.mark.parametrize(("answer", "text"), [("yes", "I am allergic to penicillin"), ("no", ALLERGY)])
def test_either_answer_is_carried_out_at_once(sh, aldus, folder, allergy, answer, text):
    allergy.write_bytes(allergy.read_bytes()[:-20])
    tick(aldus)
    assert text in sh("answer", questions(aldus)[0].id, answer).out
    assert folder.active() == [text]
    assert (allergy.parent / f"{text}.md").read_text().endswith(f"---\n{text}\n")
    assert (folder.sync().problems, questions(aldus)) == ((), ())


def test_an_answer_does_not_vouch_for_a_file_that_has_changed_since(aldus, folder, allergy):
    whole = allergy.read_bytes()
    allergy.write_bytes(whole[:-20])
    tick(aldus)
    allergy.write_bytes(whole[:-4])
    aldus.inbox.answer(questions(aldus)[0].id, "yes")
    assert (folder.active(), len(questions(aldus))) == ([ALLERGY], 1)


@pytest.mark.parametrize("kind", ["memory", "thought", "decision"])
@pytest.mark.parametrize("edited", [False, True])
def test_no_cut_of_a_note_changes_anything(aldus, folder, kind, edited):
    rng = random.Random(f"{kind}{edited}")
    lines = [" ".join(rng.sample(WORDS, 4)) for _ in range(1 if kind == "memory" else 3)]
    aldus.memories.add("Soon reworded") if kind == "memory" else aldus.capture("Soon reworded", kind=kind)
    [record] = aldus.records.edit(1, title="\n".join(lines))
    folder.sync()
    if edited:
        folder.change(record.id, lines[0], f"Now {lines[0]}")
    path, before = folder.note(record.id), said(aldus)
    whole = path.read_bytes().replace(b"\n", b"\r\n" if kind == "decision" else b"\n")
    # Every byte of the body, and the front matter once for all kinds.
    start = 0 if (kind, edited) == ("memory", False) else whole.rindex(b"---") - 2
    for size in range(start, len(whole.rstrip())):
        path.write_bytes(content := whole[:size] + b"\0" * rng.choice([0, 0, len(whole) - size]))
        tick(aldus)
        assert (said(aldus), aldus.gate.waiting(), path.read_bytes()) == (before, [], content), content
        assert len(questions(aldus)) == bool(content), content
    path.write_bytes(whole)
    assert [one.what for one in tick(aldus).taken] == ["edited"] * edited
    assert questions(aldus) == ()


def test_no_cut_of_a_new_note_is_remembered(aldus, folder, allergy):
    whole = "---\ntags: [é]\n---\nZoë takes 2.5 mg from Dr. Lee, 不是五毫克\n".encode()
    path = folder.put("Global/Dose.md", "")
    for size in range(len(whole)):
        path.write_bytes(whole[:size])
        tick(aldus)
        assert (said(aldus), path.read_bytes()) == ([ALLERGY], whole[:size])
    path.write_bytes(whole)
    tick(aldus)
    assert (len(folder.active()), questions(aldus)) == (2, ())


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_a_new_note_that_stops_short_is_asked_about(sh, aldus, folder, allergy, answer):
    folder.put("Global/Tea.md", "I like green tea")
    tick(aldus), folder.sync()
    sh("answer", questions(aldus)[0].id, answer)
    folder.sync()
    assert ("I like green tea" in folder.active(), questions(aldus)) == (answer == "yes", ())


@pytest.mark.parametrize("way", ["forget", "private"])
def test_what_was_asked_about_a_new_note_goes_with_its_memory(cli, aldus, folder, allergy, way):
    for text in ("I keep a zeppelin in", "I keep a zeppelin in Oslo\n"):
        folder.put("Global/Hangar.md", text)
        taken = tick(aldus).taken
    if way == "forget":
        action = aldus.gate.forget(taken[0].id)
        aldus.gate.approve(action.id), aldus.gate.approve(action.id)
    else:
        cli("edit", taken[0].id, "--private")
    assert aldus._ws.vault.rows("SELECT text FROM record WHERE text LIKE '%zeppelin%' AND NOT private") == []
    assert folder.mentions("zeppelin") == []


@pytest.mark.parametrize("where", ["body", "front matter", "whole file"])
def test_conflict_markers_are_never_taken(aldus, folder, allergy, where):
    whole = allergy.read_text()
    old = {"body": f"---\n{ALLERGY}\n"[4:], "front matter": "pinned: false\n", "whole file": whole}[where]
    before, _, after = whole.rpartition(old)
    allergy.write_text(f"{before}<<<<<<< HEAD\n{old}=======\n{old.upper()}>>>>>>> theirs\n{after}")
    folder.sync()
    aldus.inbox.answer(questions(aldus)[0].id, "yes")
    assert (said(aldus), allergy.read_text()) == ([ALLERGY], whole)


@pytest.mark.parametrize(
    "ending", ["I am allergic to penicillin\n", "Penicillin is fine\r\n", f"{ALLERGY}\nThe clinic tested both."]
)
def test_an_ordinary_edit_asks_nothing(aldus, folder, allergy, ending):
    folder.change(1, f"{ALLERGY}\n", ending)
    tick(aldus)
    assert (folder.active(), questions(aldus)) == ([ending.strip()], ())


@pytest.mark.parametrize(("old", "new"), [("Pack the tent\n", ""), ("the stove", "the new stove"), ("Oslo", "Bergen")])
def test_an_edit_that_keeps_the_last_line_asks_nothing(aldus, folder, old, new):
    aldus.capture("Trip", kind="thought")
    aldus.records.edit(1, title=(text := "Trip to Oslo\nPack the tent\nBorrow the stove"))
    folder.sync()
    folder.change(1, old, new)
    tick(aldus)
    assert said(aldus) == [text.replace(old, new)]


@pytest.mark.parametrize(
    "name",
    ["A.sync-conflict-20260311-101500-ABCDEFG", "A (Kim's conflicted copy)", "A_REMOTE_4242", "~$A", "A.conflict1"],
)
def test_a_sync_tools_copy_is_neither_the_note_nor_a_new_one(aldus, folder, allergy, name):
    folder.put(f"Global/{name}.md", allergy.read_text().replace("aspirin", "nuts"))
    folder.put(f"Global/Thoughts/{name}.md", "I like tea\n")
    allergy.unlink()
    assert (folder.deeds(), said(aldus)) == ([], [ALLERGY])


def test_no_cut_of_an_index_leaves_anything_behind(aldus, folder, allergy):
    index = allergy.parent / "Index.md"
    whole, names = index.read_bytes(), folder.files().keys()
    for size in range(len(whole) - 1):
        index.write_bytes(whole[:size])
        tick(aldus)
        assert index.read_bytes() == whole[:size]
        os.utime(index, (0, 0))
        tick(aldus)
        assert (index.read_bytes(), folder.files().keys(), said(aldus)) == (whole, names, [ALLERGY]), size


def test_a_note_that_stays_empty_is_written_again(aldus, folder, allergy):
    whole = allergy.read_bytes()
    allergy.write_bytes(b"")
    os.utime(allergy, (0, 0))
    tick(aldus)
    assert (allergy.read_bytes(), questions(aldus)) == (whole, ())


@pytest.mark.parametrize("cut", [5, 100])
def test_the_cut_note_of_a_private_record_leaves(aldus, folder, allergy, cut):
    allergy.write_bytes(allergy.read_bytes()[:-cut])
    aldus._ws.vault.run("UPDATE record SET private = 1")
    folder.sync()
    assert folder.mentions("penicillin") == []


def test_a_mirror_at_rest_is_not_read_and_misses_nothing(aldus, folder, allergy, monkeypatch):
    monkeypatch.setattr(mirror, "_GRAIN_NS", 0)

    def settle():
        tick(aldus), tick(aldus)
        with monkeypatch.context() as patch:
            patch.delattr(NoteFiles, "listing")
            aldus.work.done(aldus.capture("Sand the door", kind="commitment").commitments[0].id)
            assert tick(aldus) is None
        time.sleep(0.02)

    settle()
    times = allergy.stat()
    folder.change(1, "aspirin", "peanuts")
    os.utime(allergy, ns=(times.st_atime_ns, times.st_mtime_ns))
    [edit] = tick(aldus).taken
    settle()
    aldus.memories.pin(edit.id)
    assert tick(aldus).written == 1
    settle()
    folder.note(edit.id).unlink()
    [removal] = tick(aldus).taken
    settle()
    aldus.gate.reject(removal.asked)
    tick(aldus)
    assert folder.front(edit.id)["pinned"]
