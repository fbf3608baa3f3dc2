import json

import pytest

from tests.support.models import Raw, item, items, verdicts

VENDOR = "After a long talk the blue vendor got the nod."
OFFICE = "It turned out that the lift was slow again."
NOTES = f"{VENDOR}\n\nI never take calls before 10.\n\n{OFFICE}\n"
CHOSEN = item("decision", VENDOR, "The blue vendor got the nod")


@pytest.fixture
def model(aldus, server):
    aldus.models.use("openai", model="small", base_url=server.url)
    return server


def test_it_reads_with_memories_hidden_and_only_once(aldus, learn, model):
    aldus.trust.grant("memory.write")
    model.replies(items(CHOSEN, item("memory", OFFICE), item("memory", "Made up")), verdicts(True))
    lesson = learn(NOTES)
    assert not any("take calls" in sent.text for sent in model.sent)
    assert [one.state for one in lesson.memories] == ["candidate", "candidate"]
    shown = aldus.records.show(lesson.decisions[0].id)
    assert (shown.provider, shown.model, lesson.withheld) == ("openai", "small", 1)
    assert [one.text for one in aldus.models.withheld()] == ["Made up"]
    assert learn(NOTES).unchanged
    aldus.models.enrich(earlier=True)
    assert len(model.sent) == 2
    model.replies(items())
    learn(NOTES + "\nThe roof is fine.")
    assert model.sent[2].document["text"] == ["The roof is fine."]


def test_a_failed_passage_is_read_offline_and_tried_again(learn, model):
    model.replies(Raw(503))
    lesson = learn(NOTES)
    assert [(one.outcome, one.will_retry) for one in lesson.read_offline] == [("outage", True)]
    assert len(lesson.memories) == 1
    model.replies(items(CHOSEN))
    again = learn(NOTES)
    assert (len(again.decisions), again.memories, again.duplicates, again.read_offline) == (1, (), (), ())
    assert learn(NOTES).unchanged


def test_a_secret_keeps_only_its_own_passage_back(learn, model):
    text = f"The password is hunter2-Xy9!kq.\n\n{VENDOR}"
    assert [(one.outcome, one.passages) for one in learn(text).read_offline] == [("secret", 1)]
    assert [sent.document["text"] for sent in model.sent] == [[VENDOR]]
    assert learn(text).unchanged


@pytest.mark.parametrize("option", ["private", "offline", "dry_run"])
def test_these_send_nothing(learn, model, option):
    assert len(learn(NOTES, **{option: True}).memories) == 1
    assert model.sent == []


def test_a_long_file_is_sent_whole_in_passages(learn, model):
    sentences = [f"The weather was rather grey on the walk numbered {number}." for number in range(300)]
    assert learn(" ".join(sentences)).read_offline == ()
    sent = " ".join(text for call in model.sent for text in call.document["text"])
    assert len(model.sent) > 1
    assert " ".join(sent.split()) == " ".join(sentences)


def test_an_answer_is_dropped_if_the_policy_changes_before_filing(aldus, learn, model):
    model.replies(items(CHOSEN))
    lesson = learn(NOTES, progress=lambda done, total: done == total and aldus.models.use("offline"))
    assert (lesson.decisions, lesson.provider, lesson.read_offline[0].outcome) == ((), "offline", "discarded")


def test_no_lock_is_held_during_a_call(sh, learn, model):
    def reply(_):
        sh("memory", "add", "I prefer tea")
        return items(CHOSEN)

    model.replies(reply)
    assert len(learn(NOTES).decisions) == 1


def test_forgetting_takes_the_withheld_memories_too(aldus, cli, learn, model):
    model.replies(items(CHOSEN, item("memory", VENDOR)), verdicts(False))
    action = cli.json("forget", learn(NOTES).decisions[0].id)
    while cli.json("approve"):
        cli("approve", action["id"])
    assert not aldus.models.withheld()
    assert "vendor" not in json.dumps(aldus.export().to_dict())
