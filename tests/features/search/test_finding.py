import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from aldus_cli.store.index import terms


def jot(aldus, *texts):
    return [aldus.capture(text, kind="thought", literal=True).thoughts[0].id for text in texts]


def found(aldus, query, **filters):
    return [hit.id for hit in aldus.search(query, **filters)]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("We are meeting the suppliers", "supplier meetings"),
        ("Dana bought a bicycle", "what did she buy?"),
        ("The Café Zürich closes early", "cafe zurich"),
        ("The cafe closes early", "CAFÉ"),
        ("Dana’s laptop is slow", "dana"),
        ("I don't like it", "don't"),
        ("Her address is dana@example.com", "dana@example.com"),
        ("A follow-up on the X-ray", "x-ray"),
        ("To be or not to be", "to be or not"),
        ("Will has the keys", "what did Will say"),
        ("The contractor was late", "contr"),
        ("Встреча в Москве", "МОСКВЕ"),
        ("मुझे किताब पसंद है", "किताब"),
        ("Shipped it 🎉", "🎉"),
        ("合同已经寄给律师了", "我什么时候寄的合同？"),
        ("合同已经寄给律师了", "律师"),
        ("我的猫很怕水", "我的猫叫什么"),
        ("用Python写脚本", "python"),
        ("明日は東京で会議", "東京の会議はいつ"),
    ],
)
def test_a_query_finds_its_record_and_no_other(aldus, text, query):
    *_, wanted = jot(aldus, "What a lovely day at sea", "同事送的礼物很好", text)
    assert found(aldus, query) == [wanted]


@pytest.mark.parametrize(
    "forms",
    ["plan plans planned planning", "hope hoped hoping", "city cities", "go went gone going", "organise organisation"],
)
def test_forms_of_a_word_share_a_term(forms):
    assert len(set(terms.joined(forms).split())) == 1


def test_any_text_is_a_safe_query(aldus):
    jot(aldus, "a thought about NEAR things")

    @settings(max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.sampled_from(['"', "*", "(", " OR ", "NEAR", "body:", "\0", "\ud800", "5月", "-"]) | st.text()))
    def search(pieces):
        aldus.search("".join(pieces))

    search()
    assert found(aldus, "_current") == found(aldus, "") == found(aldus, '"*') == []
    assert found(aldus, "things " * 100_000) == [1]


def test_notes_reasons_tags_and_projects_are_searched(cli):
    number = cli.commit("Send the contract", "--project", "lakehouse", "--tag", "legal")
    cli("note", number, "Dana wants the annex too")
    decision = cli.json("capture", "--as", "decision", "Use Postgres")["decisions"][0]["id"]
    cli("edit", decision, "--reason", "replication is built in")
    assert [cli.ids("search", word) for word in ("annex", "legal", "lakehouse")] == [[number]] * 3
    assert cli.json("search", "annex")[0]["snippet"] == "Dana wants the annex too"
    assert cli.json("search", "contract")[0]["snippet"] is None
    assert cli.ids("search", "replication") == [decision]


def test_a_match_far_into_a_text_gets_a_snippet(aldus):
    jot(aldus, "We talked and talked. " * 20 + "The zeppelin came up last. " + "Then more talk. " * 20)
    [hit] = aldus.search("zeppelin")
    [(start, end)] = hit.snippet_matches
    assert (hit.snippet[0], hit.snippet[start:end], hit.snippet[-1]) == ("…", "zeppelin", "…")


def test_filters(cli):
    old = cli.at("2025-06-10T23:30").commit("Pay the roof invoice", "--project", "house")
    thought = cli.at("2026-03-09T00:30").json("capture", "--as", "thought", "The roof looks tired")["thoughts"][0]["id"]
    cli.at("2026-03-11T10:00")
    assert cli.ids("search", "roof", "--type", "thought") == [thought]
    assert cli.ids("search", "roof", "--project", "house") == [old]
    assert (
        cli.ids("search", "roof", "--from", "2026-03-09") == cli.ids("search", "roof", "--from", "monday") == [thought]
    )
    assert cli.ids("search", "roof", "--to", "2026-03-08") == [old]
    assert cli.ids("search", "roof", "--from", "june", "--to", "june") == [old]
    assert cli.ids("search", "roof", "--from", "monday", "--to", "friday") == [thought]
    assert cli.ids("search", "roof", "--from", "tomorrow") == []
    assert len(cli.ids("search", "roof", "--limit", 1)) == 1
    assert len(cli.ids("search", "roof", "--limit", 10**30)) == 2


def test_bad_requests_say_what_is_wrong(cli):
    assert "aldus search WORDS" in cli.error("search", code=2)
    assert "not a type" in cli.error("search", "x", "--type", "question", code=2)
    assert "Cannot read" in cli.error("search", "x", "--from", "whenever", code=2)
    assert "would start" in cli.error("search", "x", "--from", "2026-03-02", "--to", "2026-03-01", code=2)
    assert "nowhere" in cli.error("search", "x", "--project", "nowhere")
    assert "Nothing matches" in cli("search", "it", "is", "-5", "outside").out


def test_a_terminal_gets_the_match_in_colour_and_a_pipe_does_not(sh):
    sh("capture", "--as", "thought", "--private", "Signed \x1b[2J contracts 合同 " + "and so on " * 20)
    screen = sh.screen("search", "contract", "合同", size=(24, 70))
    assert "\x1b[33mcontracts\x1b[0m \x1b[33m合同\x1b[0m" in screen
    assert "\x1b[2J" not in screen
    assert "…" in screen
    assert "private" in screen
    assert "\x1b" not in sh("search", "contract").out
