"""What was forgotten is not learned again."""

import pytest

from aldus_cli.features.documents.prose import digest
from aldus_cli.store.erasure import gists
from tests.features.gate.test_erasure import decrypted, erase

# What was forgotten, its rewordings, and other statements on its topic.
CASES = [
    (
        "We decided to move the launch to March.",
        [
            "We have decided to move the launch to March.",
            "So, um, we've finally decided that we'll move the launch to March",
            "The launch will be moved to March, we decided.",
            "Move the launch to March",
            "We're moving the launch to March.",
        ],
        [
            "We decided to move the launch to April.",
            "We decided not to move the launch to March.",
            "We decided to move the party to March.",
        ],
    ),
    (
        "We decided to use Postgres for billing.",
        [
            "For billing, we've decided to use Postgres.",
            "Billing will use Postgres",
            "We decided on using Postgres for billing because it is cheap",
        ],
        ["We decided to use Postgres for search."],
    ),
    (
        "We chose Postgres over MySQL",
        ["We have chosen Postgres over MySQL.", "We chose Postgres rather than MySQL"],
        ["We chose MySQL over Postgres"],
    ),
    (
        "I don't drink coffee",
        ["I do not drink coffee.", "Honestly, I never drank coffee"],
        ["I drink coffee", "I don't drink tea"],
    ),
    ("Anna owes Carlos money", ["Anna owed Carlos money"], ["Carlos owes Anna money"]),
    ("Anna and Carlos run the shop", ["Carlos and Anna ran the shop"], []),
    (
        "I am allergic to penicillin but not to aspirin",
        ["I'm allergic to penicillin, not aspirin"],
        ["I am allergic to aspirin but not to penicillin"],
    ),
    (
        "We decided not to hire Priya",
        ["We've decided to not hire Priya", "We won't be hiring Priya."],
        ["We decided to hire Priya"],
    ),
    (
        "我们决定把发布推迟到三月。",
        ["我们已经决定了，发布推迟到三月。", "嗯，发布我们最终决定推迟到三月了"],
        ["我们决定把发布推迟到四月。", "我们决定不把发布推迟到三月"],
    ),
    ("我们决定计费系统使用Postgres", ["计费系统我们已决定用 Postgres 了"], ["我们决定搜索系统使用Postgres"]),
    ("小王负责前端，小李负责后端", [], ["小李负责前端，小王负责后端"]),
    ("我对花生过敏", ["其实我是对花生过敏的"], ["我对花生不过敏", "我对虾过敏"]),
    ("We ship version 2 on 3 May", ["On 3 May we will ship version 2"], ["We ship version 3 on 2 May"]),
]


@pytest.mark.parametrize(("forgotten", "same", "others"), CASES)
def test_a_rewording_is_known_and_another_statement_is_not(forgotten, same, others):
    stored = gists.hashes(forgotten)
    assert [text for text in (*same, *others) if gists.is_among(text, stored)] == same


def test_the_hashes_that_vaults_hold_do_not_change():
    assert (gists.hashes("We decided that the ponies are sold"), gists.hashes("我们决定卖房")) == (
        {"84f7525b14024309de4d"},
        {"5a29fd894cf178eec04f"},
    )


def learned(cli, path, *sentences):
    path.write_text("\n\n".join(sentences))
    return [one["text"] for one in cli.json("learn", path)["decisions"]]


def test_it_is_not_learned_from_any_file_and_can_still_be_captured(sh, cli, tmp_path):
    assert len(learned(cli, tmp_path / "a.md", "We decided to sell the zeppelin because it leaks.")) == 1
    captured = cli.json("capture", "我们决定把发布推迟到三月")["decisions"][0]["id"]
    erase(sh, "forget", 1, captured)
    again = [
        "We have decided to sell the zeppelin.",
        "嗯，发布我们已经决定推迟到三月了。",
        "Decision: sell the zeppelin",
    ]
    assert learned(sh, tmp_path / "a.md", *again) == learned(cli, tmp_path / "b.md", *again[::-1]) == []
    assert b"zeppelin" not in decrypted(cli.home)
    assert len(learned(sh, tmp_path / "c.md", "We decided to paint the zeppelin.", "我们决定把发布推迟到四月。")) == 2
    assert len(sh.json("capture", "We decided to sell the zeppelin")["decisions"]) == 1


def test_a_digest_of_the_exact_words_holds_and_is_widened_when_they_are_met(aldus, cli, tmp_path):
    aldus._ws.vault.run("INSERT INTO erased VALUES (?)", [digest("We decided to sell the zeppelin.")])
    assert learned(cli, tmp_path / "a.md", "We decided to sell the zeppelin.") == []
    assert learned(cli, tmp_path / "a.md", "We have decided to sell the zeppelin.") == []
