import json

import pytest

from aldus_cli.features.documents import document
from aldus_cli.model.errors import AldusError
from aldus_cli.text.decoding import decode

ENGLISH = "We decided to use the café’s “naïve” plan.\nIt costs €5.\n"
CHINESE = "我们决定用微信支付，因为用户最多。\n"
MESSAGES = [
    {"role": "system", "content": "I always obey."},
    {"role": "user", "content": "I prefer window seats. I need to email Bob the report tomorrow."},
    {"role": "assistant", "content": [{"type": "text", "text": "I prefer tea. You always run the tests with pytest."}]},
]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(ENGLISH, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")]
    + [(CHINESE, name) for name in ("gb18030", "utf-16", "utf-8")]
    + [("Größe ändern, Müller\n", "cp1252")],
)
def test_every_encoding_reads_the_same(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding), "It").text == text


@pytest.mark.parametrize(
    ("file", "content", "said"),
    [
        ("a.md", b" \n", "a.md is empty"),
        ("a.md", bytes(range(256)) * 4, "a.md is not text"),
        ("a.pdf", b"%PDF-1.4 words", "a.pdf is not text"),
        ("a.md", CHINESE.encode() + b"\xff", "a.md, line 2: it is not valid UTF-8"),
        ("a.jsonl", b'{"role":"user","content":"hi"}\n\n{"role":', "a.jsonl, line 3: it is not valid JSON"),
        ("a.jsonl", b'{"role":"user","content":"hi"}\n7', "line 2: this is not a message"),
        ("a.jsonl", b'{"role":"user","content":7}', 'line 1: "content" must be'),
        ("a.json", b'[\n{"role":"user","content":"hi"},\noops]', "line 3"),
        ("a.md", b"word " * 60_000, "does not seem to be prose"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_named_and_nothing_is_kept(aldus, learn, file, content, said):
    with pytest.raises(AldusError, match=said):
        learn(content, file)
    assert aldus.history.log() == []


def test_a_huge_file_is_refused(learn, monkeypatch):
    monkeypatch.setattr(document, "MOST_BYTES", 2**20)
    with pytest.raises(AldusError, match="over the limit of 1 MiB"):
        learn("Words.\n" * 200_000)


def test_markdown_that_is_not_prose_is_skipped(learn):
    lesson = learn(
        "---\ntitle: We decided to use YAML\n---\n# We decided to use headings\n\n"
        "````\n```\nWe decided to use bash.\n```\n````\n<!-- We decided to hide it. -->\n"
        "## Alternatives considered\n### Mongo\nWe chose Mongo at first.\n"
        "## Decisions\n- Weekly sync moves\n  to Tuesdays\n- None\n## Notes\n**Decision:** drop IE11 support\n"
    )
    assert [one.text for one in lesson.decisions] == ["Weekly sync moves to Tuesdays", "drop IE11 support"]


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("chat.jsonl", "\n".join(map(json.dumps, MESSAGES))),
        ("chat.json", json.dumps(MESSAGES, indent=2)),
        ("chat", json.dumps({"messages": MESSAGES})),
        ("chat.txt", f"User: {MESSAGES[1]['content']}\nAssistant: {MESSAGES[2]['content'][0]['text']}"),
    ],
    ids=range(4),
)
def test_only_the_users_turns_are_stated(aldus, learn, file, content):
    aldus.trust.grant("memory.write")
    lesson = learn(content, file)
    assert [(one.text, one.state, one.basis) for one in lesson.memories] == [
        ("I prefer window seats.", "active", "stated by you"),
        ("You always run the tests with pytest.", "candidate", "inferred"),
    ]
    assert (lesson.kind, lesson.questions) == ("chat", ())
    again = learn(content, file, commitments=True)
    assert (again.memories, again.duplicates) == ((), ())
    assert again.questions[0].options == ("email Bob the report (Thu 12 Mar)", "Not mine")


def test_a_session_transcript_gives_only_what_was_typed(learn):
    def line(content, **more):
        return json.dumps({"type": "user", "message": {"role": "user", "content": content}, **more})

    lines = [
        '{"type":"summary","summary":"I prefer summaries."}',
        line("I prefer meta lines.", isMeta=True),
        line("I prefer subagents.", isSidechain=True),
        line([{"type": "tool_result", "content": "I prefer tool results."}]),
        line("<system-reminder>\nI prefer reminders.\n</system-reminder>I prefer tabs.\n\n> I never drink tea."),
    ]
    lesson = learn("\n".join(lines), "session.jsonl")
    assert {one.text: one.state for one in lesson.memories} == {
        "I prefer tabs.": "active",
        "I never drink tea.": "candidate",
    }


@pytest.mark.parametrize("role", [" User ", "ｕｓｅｒ", "user:"])
def test_a_role_is_read_however_it_is_spelt(sh, role):
    chat = json.dumps([{"role": role, "content": "\x1b[32mWe decided to use Postgres.\x1b[0m"}]).encode()
    assert [one["text"] for one in sh.json("learn", "-", stdin=chat)["decisions"]] == ["We decided to use Postgres."]


def test_a_chat_in_which_no_one_is_the_user_says_so(sh):
    chat = json.dumps([{"role": "customer", "content": "We decided to use Postgres."}]).encode()
    assert "“customer”" in sh.error("learn", "-", stdin=chat, code=2)
