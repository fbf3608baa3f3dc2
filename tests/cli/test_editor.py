import signal
import time

import pytest

from aldus_cli.features.records import edits


def test_capture_with_no_text_uses_a_private_buffer_and_removes_it(sh):
    sh.editor("path.write_text(f'Buy {path.stat().st_mode & 0o777:o} {path.parent.stat().st_mode & 0o777:o} pins\\n')")
    sh("capture")
    assert sh.json("show", 1)["input"] == "Buy 600 700 pins"
    assert list((sh.root / "run").iterdir()) == []


def test_a_hang_up_removes_the_buffer(sh):
    sh.commit("Sand the door")
    sh.editor("import time\npath.with_name('ready').touch()\ntime.sleep(50)")
    with sh.spawn("edit", 1) as process:
        while not list((sh.root / "run").glob("*/ready")) and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGHUP)
        assert process.wait() == 128 + signal.SIGHUP
    assert list((sh.root / "run").iterdir()) == []


def test_only_edited_fields_are_written(sh):
    sh.commit("Sand the door", "--deadline", "friday 3pm", "--tag", "diy", "--tag", "old")
    sh.editor(
        "subprocess.run(['aldus', 'edit', '1', '--minutes', '45', '--tag', 'theirs'], check=True)\n"
        "path.write_text(text.replace('the door', 'both doors').replace('diy old', 'diy mine'))"
    )
    [edited] = sh.json("edit", 1)
    assert (edited["title"], edited["deadline"]) == ("Sand both doors", "2026-03-13T15:00:00+01:00")
    assert (edited["minutes"], edited["tags"]) == (45, ["diy", "mine", "theirs"])


def test_a_draft_that_does_not_parse_is_offered_again(sh):
    sh.commit("Sand the door")
    sh.editor(
        "if 'PROBLEM' in text and 'blursday” as a time' in text:\n"
        "    path.write_text(text.replace('deadline: blursday', 'deadline: thursday'))\n"
        "else:\n"
        "    path.write_text(text.replace('deadline:', 'deadline: blursday').replace('the door', 'both doors'))"
    )
    [edited] = sh.json("edit", 1)
    assert (edited["title"], edited["deadline"]) == ("Sand both doors", "2026-03-12")


def test_leaving_a_bad_draft_unchanged_gives_up(sh):
    sh.commit("Sand the door")
    sh.editor("'PROBLEM' in text or path.write_text(text + 'colour: blue\\n')")
    assert "does not start with a field" in sh.error("edit", 1, code=2)
    assert len(sh.json("log")) == 1


def test_an_editor_that_fails_changes_nothing(sh):
    sh.commit("Sand the door")
    sh.editor("path.write_text('title: Gone')\nsys.exit(1)")
    assert "status 1" in sh.error("edit", 1)
    sh.env["VISUAL"] = "no-such-editor"
    assert "no-such-editor" in sh.error("edit", 1)
    assert sh.json("show", 1)["title"] == "Sand the door"


@pytest.mark.parametrize("window", ["tomorrow", "next week", "tomorrow 9am", "tomorrow morning", "after friday"])
def test_every_value_in_a_draft_reads_back_as_itself(aldus, window):
    fields = {"deadline": "june 1 17:45", "window": window, "minutes": 95, "repeat": "every tuesday"}
    for text in ("one", "two"):
        aldus.capture(text, "commitment")
    [full] = aldus.records.edit(1, title="a: b\n# not a comment\n\n  indented", project="p q", tags=["x"], **fields)
    copy = aldus.records.apply_draft(aldus.records.show(2).record, edits.draft_of(full))
    assert copy.to_dict() == full.to_dict() | {"id": 2, "input_id": 2}
