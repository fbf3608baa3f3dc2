import pytest


def inputs(sh):
    return [(one["text"], one["private"]) for one in sh.json("export")["tables"]["input"]]


@pytest.mark.parametrize(
    "line",
    [
        "capture add a --json flag to the exporter",
        "capture test it with --dry-run before Friday",
        "add explain the --help text to Dana",
        "capture rename --as thought in the docs",
        "note 1 they want a --json flag too",
        "memory add I always pass --pin to it",
    ],
)
def test_an_option_in_the_middle_of_the_text_is_refused(sh, line):
    sh.commit("Sand the door")
    assert "in the middle of the text" in (said := sh.error(*line.split(), code=2))
    assert "quote" in said
    assert len(inputs(sh)) == 1
    assert sh.json("show", 1)["notes"] == []


@pytest.mark.parametrize(
    ("arguments", "text", "private"),
    [
        (["--private", "see", "the", "doctor"], "see the doctor", 1),
        (["see", "the", "doctor", "--as=thought", "--private"], "see the doctor", 1),
        (["add a --json flag to the exporter"], "add a --json flag to the exporter", 0),
        (["see the notary --private"], "see the notary --private", 1),
        (["add", "a", "--verbose", "flag"], "add a --verbose flag", 0),
        (["call", "Sam", "--", "he", "is", "back", "--private"], "call Sam -- he is back", 1),
        (["--private", "--", "--json", "is", "broken", "--privat"], "--json is broken --privat", 1),
    ],
)
def test_options_count_before_and_after_and_no_word_is_lost(sh, arguments, text, private):
    sh("capture", *arguments)
    assert inputs(sh) == [(text, private)]


def test_a_note_takes_its_option_on_either_side_of_the_id(cli):
    cli.commit("Sand the door")
    for line in ("--json 1 coarse first", "1 --json then fine", "1 then oil --json"):
        assert cli("note", *line.split()).out.startswith("{")
    assert [note["text"] for note in cli.json("show", 1)["notes"]] == ["coarse first", "then fine", "then oil"]


@pytest.mark.parametrize(
    "typed", ["--privat", "--pirvate", "--priv", "-private", "—private", "--Private", "--private."]
)
@pytest.mark.parametrize("line", ["capture {} see the doctor", "capture see {} the doctor", "ask my results {}"])
def test_a_mistyped_private_is_refused_wherever_it_stands(cli, typed, line):
    assert "Did you mean --private?" in cli.error(*line.format(typed).split(), code=2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["capture", "see the doctor", "--privat"], "Did you mean --private?"),
        (["capture", "see the doctor", "--secret"], "no option --secret"),
        (["capture", "see", "the", "doctor", "--dryrun"], "Did you mean --dry-run?"),
        (["capture", "see", "the", "doctor", "--as"], "needs a value"),
        (["note", "1", "the", "results", "--private"], "aldus edit ID --private"),
        (["context", "travel", "--assistent"], "Did you mean --assistant?"),
    ],
)
def test_what_was_meant_as_an_option_is_never_kept_as_text(sh, arguments, message):
    assert message in sh.error(*arguments, code=2)
    assert not sh.home.exists()
