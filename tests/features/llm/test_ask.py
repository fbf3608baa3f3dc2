import pytest

from aldus_cli import Refused
from tests.features.llm.conftest import KEYS
from tests.features.llm.helpers import carry_out, contents
from tests.support.models import Said, response

WHY = "why did we choose Postgres?"


@pytest.fixture(autouse=True)
def stocked(cli, aldus):
    cli.env |= KEYS
    aldus.capture("Ask Dana Whitfield for the Postgres licence by Friday 3pm")
    aldus.capture("Water the ferns by 20 March")
    aldus.capture("Complain about Postgres to the therapist", private=True)
    aldus.capture("We chose Postgres because it has JSON columns", "decision")


def test_it_cites_records_and_puts_names_back(cli, aldus, either):
    before = contents(aldus)
    either.replies(response(answer="For JSON columns; [PERSON_1] has the licence.", ids=[4, 1, 4]))
    assert "For JSON columns; Dana Whitfield has the licence. [4, 1]" in cli("ask", WHY).out
    reply = cli.json("ask", WHY)
    assert (reply["citations"], {record["id"] for record in reply["evidence"]}) == ([4, 1], {1, 4})
    assert "JSON columns" in either.text
    assert not any(word in either.text for word in ("Dana", "therapist", "ferns"))
    assert contents(aldus) == before


@pytest.mark.parametrize(
    "said",
    [
        response(False, ids=[4]),
        response(ids=[]),
        response(ids=[4, 2]),
        response(ids=[3]),
        response(ids=[10**30]),
        response(answer=" \n", ids=[4]),
    ],
    ids=["unknown", "no ids", "not found", "private", "no such id", "blank"],
)
def test_it_does_not_know_without_records_that_it_was_shown(cli, remote, said):
    remote.replies(said)
    out = cli("ask", WHY).out
    assert out.startswith("I don't know")
    assert "So the records say" not in out


def test_with_no_evidence_no_model_is_asked(cli, remote):
    assert cli("ask", "zeppelin maintenance").out.startswith("I don't know")
    assert remote.sent == []


@pytest.mark.parametrize("flag", ["--offline", "--private"])
def test_with_no_model_for_it_the_best_evidence_is_shown(cli, remote, flag):
    out = cli("ask", flag, WHY).out
    assert "best evidence" in out
    assert "chose Postgres" in out
    assert remote.sent == []


def test_a_private_question_goes_to_the_local_model_with_private_records(aldus, remote, second_server):
    aldus.models.use("openai", model="mine", base_url=second_server.url, local=True, for_private=True)
    second_server.replies(response(ids=[3]))
    assert aldus.ask(WHY, private=True).citations == (3,)
    assert ("therapist" in second_server.text, remote.sent) == (True, [])


def test_a_question_about_a_day_gets_that_days_work_with_readable_dates(aldus, remote):
    remote.replies(response(ids=[1]))
    assert aldus.ask("what is due the day after tomorrow?").citations == (1,)
    document = remote.sent[0].document
    [record] = document["records"]
    assert (record["deadline"], record["written"]) == ("2026-03-13T15:00:00+01:00", "2026-03-11")
    assert document["question"][0]["asked"] == "Wednesday 2026-03-11 10:00"


def test_escapes_and_markup_in_an_answer_are_shown_as_text(cli, remote):
    remote.replies(response(answer="a\x1b[2Jb\x1b]0;title\x07 [bold]c[/] \x9b1m \0 \u202ed", ids=[4]))
    out = cli("ask", WHY).out
    assert "[bold]c[/]" in out
    assert not set(out) & set("\x1b\x07\x9b\0\u202e")


def test_an_answer_that_fails_is_an_error_of_one_line(cli, either):
    either.replies(Said("Because."))
    assert "not in the form" in cli.error("ask", WHY)


def test_an_answer_is_discarded_if_the_model_is_turned_off_meanwhile(aldus, other, remote):
    remote.replies(lambda _: other.models.use("offline") and response(ids=[4]))
    with pytest.raises(Refused, match="discarded"):
        aldus.ask(WHY)


def test_an_answer_is_discarded_if_a_record_it_was_shown_is_forgotten_meanwhile(aldus, other, remote):
    remote.replies(lambda _: carry_out(other, other.gate.forget(4)) or response(ids=[4]))
    with pytest.raises(Refused, match="discarded"):
        aldus.ask(WHY)
