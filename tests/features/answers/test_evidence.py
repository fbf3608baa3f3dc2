TEXTS = (
    ("decision", "We decided to use Postgres because we have two writers"),
    ("decision", "We decided to drop the second plan"),
    ("commitment", "Upgrade Postgres on staging"),
    ("commitment", "Send Dana the contract by Friday 3pm"),
    ("commitment", "Plan the offsite"),
    ("commitment", "Call the bank tomorrow"),
    ("commitment", "Buy stamps"),
    ("memory", "Dana is our lawyer"),
    ("memory", "I like to know the agenda before meetings"),
    ("thought", "Friday drinks could be at the pub"),
    ("thought", "Due diligence takes so long"),
    ("thought", "The roof leaks"),
)
EVIDENCE = {
    "why did we choose Postgres?": ["We decided to use", "Upgrade Postgres"],
    "what did we decide about the roof": ["The roof leaks"],
    "what did I decide today": ["We decided to drop", "We decided to use"],
    "what is due on Friday?": ["Send Dana"],
    "周五要做什么": ["Send Dana"],
    "what are my plans tomorrow": ["Call the bank"],
    "who is Dana": ["Dana is", "Send Dana"],
    "what do I need to do for Dana": ["Send Dana"],
    "what do I know about the offsite": ["Plan the offsite"],
    "what did I finish today": ["Buy stamps"],
    "what did we decide about zeppelins": [],
}


def test_the_evidence_is_of_the_subject_the_sort_and_the_days_that_are_asked_about(aldus):
    for kind, text in TEXTS:
        aldus.capture(text, kind=kind)
    aldus.work.done(aldus.records.find("stamps")[0].id)
    for question, openings in EVIDENCE.items():
        found = [record.text for record in aldus.ask(question).evidence]
        assert len(found) == len(openings), (question, found)
        assert all(map(str.startswith, found, openings)), (question, found)


def test_a_misspelled_subject_gets_a_suggestion(cli):
    cli("capture", "--as", "decision", TEXTS[0][1])
    assert "Did you mean: why did we choose postgres?" in cli("ask", "why did we choose Postgers?").out
    assert cli.json("ask", "why did we choose zeppelins?")["did_you_mean"] is None
