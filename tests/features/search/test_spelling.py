from aldus_cli.features.search.search import Searching
from aldus_cli.model.records import Actor

MEANT = {
    "contarct": "contract",
    "meetnigs": "meetings",
    "kontract lawer": "contract lawyer",
    "Dnaa": "dana",
    "the recieved": "the received",
    "zeppelin": None,
    "contract": None,
    "合同": None,
    '"*': None,
}


def test_a_suggestion_is_a_word_as_it_was_written(aldus):
    aldus.capture("Dana, our lawyer, received the contract between meetings", kind="thought")
    assert {typed: aldus.searching.respelled(typed) for typed in MEANT} == MEANT


def test_no_word_is_suggested_from_a_record_that_the_search_would_not_show(aldus):
    aldus.capture("The contract is long", kind="thought")
    assert aldus.searching.respelled("contarct", type="decision") is None
    aldus.capture("The verdict is late", kind="thought", private=True)
    theirs = Searching(aldus.searching._ws, Actor.ASSISTANT)
    assert (theirs.respelled("contarct"), theirs.respelled("verdcit")) == ("contract", None)


def test_the_command_suggests_it(cli):
    cli.commit("Send the contract")
    assert cli("search", "contarct").out == "Nothing matches. Did you mean: contract\n"
