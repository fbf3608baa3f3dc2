from aldus_cli.model.records import Thought
from aldus_cli.store import records


def jot(aldus, text):
    return aldus.capture(text, kind="thought").thoughts[0].id


def found(aldus, query, **filters):
    return [hit.id for hit in aldus.search(query, **filters)]


def flood(aldus, text, count):
    with aldus._ws.change("captured") as changes:
        for number in range(count):
            records.add(changes, Thought(text=f"{text} {number}"), source=None, project=None)


def test_last_weeks_rule_comes_before_last_years_anecdote(aldus, clock):
    clock.set("2025-03-01T10:00")
    anecdote = jot(aldus, "Great coffee in Rome")
    clock.set("2026-03-04T10:00")
    rule = aldus.capture("I never drink coffee after two in the afternoon", kind="memory").memories[0].id
    clock.set("2026-03-11T10:00")
    assert found(aldus, "coffee") == [rule, anecdote]
    assert found(aldus, "coffee in Rome") == [anecdote, rule]


def test_a_closed_record_is_marked_and_ranks_below_an_open_one(cli):
    still_open, done = cli.commit("Pay the plumber for the boiler and the taps"), cli.commit("Call the plumber")
    cli("done", done)
    hits = cli.json("search", "plumber")
    assert [(hit["id"], hit["state"], hit["current"]) for hit in hits] == [
        (still_open, "open", True),
        (done, "completed", False),
    ]
    assert "completed" in cli("search", "plumber").out.splitlines()[1]


def test_a_date_in_the_query_favours_what_was_written_then(aldus, clock):
    clock.set("2025-05-08T10:00")
    may = jot(aldus, "A long hike by the lake")
    jot(aldus, "Soup for lunch")
    clock.set("2026-03-11T10:00")
    march = jot(aldus, "A short hike")
    assert found(aldus, "hike") == [march, may]
    for when in ("in May 2025", "on 8 May", "2025-05-08", "5月8日"):
        assert found(aldus, f"hike {when}") == [may, march]


def test_a_label_says_what_a_record_is_about(aldus):
    labelled, passing = jot(aldus, "Roof: two tiles are loose"), jot(aldus, "A cat on the roof")
    assert found(aldus, "roof") == [labelled, passing]


def test_a_note_borrows_its_subject_from_the_one_before(aldus, clock):
    jot(aldus, "Looked at the Lisbon flat")
    same_sitting = jot(aldus, "The rent is too high")
    unrelated = jot(aldus, "Soup for lunch")
    clock.set("2026-03-12T10:00")
    next_day = jot(aldus, "Our rent went up")
    hits = found(aldus, "Lisbon rent")
    assert hits.index(same_sitting) < hits.index(next_day)
    assert unrelated not in hits


def test_an_old_good_match_is_not_crowded_out_by_common_words(aldus, monkeypatch):
    monkeypatch.setattr("aldus_cli.features.search.ranking._POSTINGS", 160)
    both = jot(aldus, "The budget for the garden was settled at last")
    rule = aldus.capture("I never exceed the monthly budget", kind="memory").memories[0].id
    flood(aldus, "Looked over the budget again, page", 200)
    flood(aldus, "Walked round the garden again, lap", 200)
    assert found(aldus, "garden budget")[0] == both
    assert found(aldus, "budget")[0] == rule
    assert len(found(aldus, "budget", limit=500)) == 202
