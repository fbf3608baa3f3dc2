import pytest


def texts(records):
    return [record.text for record in records]


@pytest.mark.parametrize(
    ("line", "decision"),
    [
        ("- Agreed to move the launch to May.", "Agreed to move the launch to May."),
        ("- Decision - no free tier", "no free tier"),
        ("- DECISION → hire a contractor", "hire a contractor"),
        ("Final call: annual billing only.", "annual billing only."),
        ("We will ship the beta without SSO.", "We will ship the beta without SSO."),
        ("We won't support IE11.", "We won't support IE11."),
        ("We are not doing a mobile app this year.", "We are not doing a mobile app this year."),
        ("Consensus was to keep the monorepo.", "Consensus was to keep the monorepo."),
        ("[10:02] Carlos: let's go with Stripe", "let's go with Stripe"),
        ("Dana (legal): We decided not to renew.", "We decided not to renew."),
        ("Me: ok, we'll launch on April 14.", "ok, we'll launch on April 14."),
        ("Me: I decided to drop the widget.", "I decided to drop the widget."),
        ("## Decisions\n- Me: keep the old API", "keep the old API"),
    ],
)
def test_a_plain_decision_is_filed_without_its_label(learn, line, decision):
    assert texts(learn(line).decisions) == [decision]


@pytest.mark.parametrize(
    "line",
    [
        "We haven't decided on the name.",
        "We need to decide on a vendor.",
        "If we decided to wait we would lose the slot.",
        "We will ship the samples by Friday.",
        "We'll keep you posted.",
        "We'll discuss it next week.",
        "Agreed, that was a rough week.",
    ],
)
def test_talk_is_no_decision(learn, line):
    assert learn(line).decisions == ()


def test_the_writers_label_goes_and_anothers_stays(learn):
    lesson = learn(
        "Me: I never do demos on Fridays.\n**Dana:** I never sign on the same day.\nme: I'll send the recap."
    )
    assert texts(lesson.memories) == ["I never do demos on Fridays.", "Dana: I never sign on the same day."]
    assert {memory.state for memory in lesson.memories} == {"candidate"}
    assert lesson.questions[0].options[0] == "send the recap"


def test_an_offered_commitment_keeps_what_it_waits_for(cli, tmp_path):
    (tmp_path / "notes.md").write_text("- [ ] paint the shed wait:mon\n- [ ] waiting on Carlos for the SOW\n")
    [question] = cli.json("learn", tmp_path / "notes.md")["questions"]
    cli("answer", question["id"], "all")
    assert (cli.json("show", 2)["snoozed_until"], cli.json("show", 3)["waiting_on"]) == ("2026-03-16", "Carlos")
