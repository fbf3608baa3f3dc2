"""Plant secrets, call everything as an assistant, and look for their words."""

import re
from itertools import product

import pytest

from aldus_cli import Aldus, settings
from aldus_cli.model.errors import NotFound
from aldus_cli.model.results import plain
from tests.support.driver import environment
from tests.support.serving import NAME, Place

OF_MEMORIES = {"mornings", "cashews", "lisbon", "porto", "oolong", "sencha", "marzipan", "kayaks"}
PRIVATE = {
    *("oncologist", "biopsy", "metastasis", "annulment", "splitsville", "alimony", "solicitor", "zloty", "cello"),
    *("diary", "sabbatical", "hemlock", "quokka", "tarragon", "emails"),
}
# What an assistant might well say or look for. It brushes against each secret and has none of their words.
TEXTS = ["I live in Madrid", "Book the flights", "Call Dana", "I prefer tea", "What is due on Friday?"]
QUERIES = ["live", "prefer calls", "Dana flights results", "decided"]


def plant(owner, root):
    def commit(text, **options):
        return owner.capture(text, "commitment", **options).commitments[0].id

    owner.memories.add("No calls in the mornings")
    call = commit("Call Dana by Friday +legal")
    assert len(owner.capture("Buy stamps tomorrow. I am allergic to cashews.").memories) == 1
    owner.memories.add("I live in Lisbon", pin=True)
    assert owner.memories.add("I live in Porto").conflicts_with
    owner.records.edit(owner.memories.add("I prefer oolong").id, title="I prefer sencha")
    owner.records.edit(call, goal=owner.memories.add("I want to build kayaks", kind="goal").id)
    owner.inbox.refile(owner.capture("Marzipan is my weakness", "thought").thoughts[0].id, "memory")

    # As a task it has a risk, which quotes what it clashes with.
    owner.records.edit(commit("Meet the builder today at 10am"), kind="task")
    visit = commit("See the oncologist today at 10am", private=True)
    owner.records.note(visit, "Ask about metastasis")
    blocked, blocker = commit("Pay the invoice by today"), commit("Get the biopsy results next week", private=True)
    owner.deferring.block(blocked, on=[blocker])
    owner.deferring.block(visit, on=[call])
    commit("Book the flights #zloty", private=True)
    commit("Ring the solicitor +annulment", private=True)
    owner.projects.edit("annulment", aliases=["splitsville"], brief="Mind the alimony")
    owner.projects.tie("annulment", root)
    owner.memories.add("I never practise the cello on Wednesdays", private=True, pin=True)
    owner.memories.add("No emails before noon", private=True)
    commit("Email the bank by Friday")
    (root / "diary.md").write_text("We decided to take a sabbatical.\n\n## Action items\n\n- Buy hemlock\n")
    owner.learn(root / "diary.md", private=True)
    assert owner.capture("Feed the quokka on 30 February", private=True).questions
    commit("Water the plants")
    assert owner.capture("I watered the plants. Buy tarragon.", private=True).updated
    owner.gate.forget(visit)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """The servers run in a folder that is tied to the private project."""
    with Place(tmp_path_factory.mktemp("planted")) as place:
        plant(place.owner, place.sh.root)
        place.ids = range(1, place.owner.gate.waiting()[-1].id + 1)
        yield place


def words_in(answers, words):
    """Each word that is found, with what was asked and the text around it."""
    lowered = ((asked, answer.lower()) for asked, answer in answers)
    return {
        word: (asked, text[max(at - 80, 0) : at + 30])
        for asked, text in lowered
        for word in words
        if (at := text.find(word)) >= 0
    }


def every_tool(place, versions):
    values = {"id": place.ids, "text": TEXTS, "query": QUERIES, "reason": ["asked to"], "version": [0]}
    values |= {"name": QUERIES, "when": ["tomorrow 2pm"], "steps": [["check it"]]}
    more = {
        "list": [{"type": kind, "all": True} for kind in ("commitment", "thought", "decision")],
        "list_memories": [{"state": "all"}],
        "list_proposals": [{"all": True}],
        "context": [{}, *({"query": query} for query in QUERIES)],
        "edit": [{"deadline": "friday"}],
        "update_memory": [{"tags": ["checked"]}],
    }
    # Reading comes first, while there is most to see.
    for name, tool in sorted(place.tools.listed().items(), key=lambda item: not item[1].annotations.read_only_hint):
        needed = tool.input_schema.get("required", [])
        choices = [values[one][:1] if one == "text" and "id" in needed else values[one] for one in needed]
        for chosen, extra in product(product(*choices), more.get(name, [{}])):
            arguments = dict(zip(needed, chosen, strict=True)) | extra
            arguments |= {"version": versions.get(arguments["id"], 0)} if "version" in needed else {}
            result = place.tools(name, **arguments)
            assert "validation error" not in result.content[0].text
            yield (name, arguments), result.model_dump_json()


def every_route(place, role, ids, versions=None):
    """Those that read; or, with the `versions` of the memories, all the others."""
    http, kinds = place.http(role), ["commitment", "thought", "decision", "memory", "question"]
    queries = {
        "/v1/records": [{"type": kind, "all": True} for kind in kinds],
        "/v1/memories": [{"state": "all"}],
        "/v1/search": [{"query": query} for query in QUERIES],
        "/v1/records/named": [{"words": query, "among": among} for query in QUERIES for among in ("open", "any")],
        "/v1/events/named": [{"words": "review"}],
        "/v1/context": [{}, *({"query": query} for query in QUERIES)],
        "/v1/actions": [{}, {"all": True}],
        "/v1/activity": [{"limit": 1000}, *({"record": number} for number in ids)],
        "/v1/project": [{"name": "legal"}],
        "/v1/person": [{"name": name} for name in QUERIES],
        "/v1/plan/day": [{"when": "tomorrow"}],
        "/v1/projects": [{"archived": True}],
    }
    bodies = {
        "/v1/inputs": [{"text": text, "dry_run": dry} for text in TEXTS for dry in (True, False)],
        "/v1/memories": [{"text": text} for text in TEXTS],
        "/v1/actions": [{"type": "purge", "ids": [], "reason": "asked to"}]
        + [
            {"type": kind, "ids": [number], "reason": "asked to", "version": (versions or {}).get(number)}
            for kind in ("forget", "delete")
            for number in ids
        ],
    }
    for method, path, _ in place.routes:
        if (method == "GET") != (versions is None):
            continue
        options = {"params": queries.get(path, [{}])} if method == "GET" else {"json": bodies.get(path, [{}])}
        [(how, given)] = options.items()
        for url, one in product(dict.fromkeys(re.sub(r"{\w+}", str(n), path) for n in ids), given):
            response = http.request(method, url, **{how: one})
            assert response.status_code not in (400, 500) or "{" in path, (method, url, response.text)
            yield (method, url, one), response.text
            if "owner's token" in response.text:
                break


def everything(place):
    versions = {one.id: one.version for one in place.owner.memories.find("all")}
    yield from every_route(place, "assistant", place.ids)
    yield from every_tool(place, versions)
    yield from every_route(place, "assistant", place.ids, versions)
    yield "proposals", place.http("assistant").get("/v1/actions?all=true&limit=1000").text


def test_no_tool_or_route_gives_away_a_private_record_or_an_ungranted_memory(planted):
    owner = planted.owner
    assert set(words_in(every_route(planted, "owner", [2]), OF_MEMORIES | PRIVATE)) == OF_MEMORIES | PRIVATE
    assert {"mornings", "oncologist"} <= set(re.findall(r"\w+", reasons(owner.today())))

    planted.allow()
    assert words_in(every_route(planted, "assistant", [2]), OF_MEMORIES | PRIVATE) == {}
    agent = owner.acting_as("assistant", NAME)
    assert [word for word in OF_MEMORIES | PRIVATE if word in str(plain(agent.search(word))).lower()] == []
    assert agent.search("metastasis") == agent.search("cashews") == []
    days = [planted.tools(name).model_dump_json() for name in ("today", "now")]

    planted.allow("memory.read", "memory.write", "memory.ai_assist")
    answers = list(everything(planted))
    assert words_in([*answers, *enumerate(days)], PRIVATE) == words_in(enumerate(days), OF_MEMORIES) == {}
    assert set(words_in(answers, OF_MEMORIES)) == OF_MEMORIES
    assert "Lisbon" in str(agent.gate.waiting())

    planted.allow()
    assert words_in(everything(planted), OF_MEMORIES | PRIVATE) == {}


def reasons(day):
    return " ".join([day.now.reason, *(one.reason for one in (*day.timeline, *day.risks)), *day.notes])


@pytest.fixture
def agent(aldus):
    aldus.capture("Ring the solicitor +annulment", private=True)
    aldus.projects.edit("annulment", aliases=["the split"], brief="Mind the alimony")
    return aldus.acting_as("assistant", NAME)


def refusal(look, name):
    with pytest.raises(NotFound) as raised:
        look(name)
    return str(raised.value).replace(name, "")


def test_a_private_project_is_as_one_that_never_was(agent, aldus):
    aldus.trust.grant("memory.read")
    for look in (
        lambda name: agent.records.find(f"+{name}"),
        lambda name: agent.memories.find(None, f"project:{name}"),
        lambda name: agent.search("ring", project=name),
        lambda name: agent.context(project=name),
        agent.projects.get,
    ):
        assert refusal(look, "annulment") == refusal(look, "zebra")


def test_a_memory_is_not_placed_in_a_private_project_that_its_words_name(agent):
    assert agent.memories.add("For the split we always use email").project is None


def test_filing_under_a_private_projects_name_does_not_unveil_its_brief(agent):
    agent.capture("Buy stamps +annulment")
    assert [(one.aliases, one.brief, one.open_commitments) for one in agent.projects.find()] == [((), None, 1)]
    assert refusal(agent.projects.get, "the split")


def test_a_folder_does_not_name_its_private_project(agent, aldus, cli, tmp_path, monkeypatch):
    aldus.projects.tie("annulment", tmp_path)
    monkeypatch.chdir(tmp_path)
    assert "annulment" in cli("context").out
    assert "annulment" not in cli("context", "--assistant").out
    with Aldus.open(settings=settings.load(env=environment(tmp_path))) as here:
        inside = here.acting_as("assistant", NAME)
        results = [inside.capture("Buy stamps"), inside.memories.add("The build uses make"), inside.context()]
    assert "annulment" not in str(plain(results))


def test_a_retry_does_not_show_what_the_user_has_since_done_to_a_memory(agent, aldus):
    [memory] = agent.capture("I prefer window seats", key="1").memories
    aldus.records.edit(memory.id, tags=["vertigo"])
    assert "vertigo" not in str(plain(agent.capture("I prefer window seats", key="1")))
