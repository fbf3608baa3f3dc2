"""What leaves, as the server saw it."""

import json

import pytest

from aldus_cli import Refused
from tests.features.llm.helpers import NOTE, backlog, carry_out, contents, outcomes, texts
from tests.support.models import item, items, response, verdicts

MASKED_FROM = {
    1: ["dana@example.com", "555 0132", "wiki.example.org", "4111 1111", "DE89370400440532013000", "078-05-1120"],
    2: ["Dana", "Whitfield", "4,000"],
    3: ["Zephyr", "Globex", "Elm Street"],
}
DETAILS = (
    "Dana Whitfield of Globex Ltd, dana@example.com, +1 415 555 0132, https://wiki.example.org/x, $4,000 for Zephyr, "
    "card 4111 1111 1111 1111, DE89370400440532013000, SSN 078-05-1120, 12 Elm Street, 13 March 2026"
)
SHELLFISH = "I am allergic to shellfish"
SECRETS = [
    "the router password is Tr0ub4dor&3",
    "router key sk-ant-api03-" + "aB3dE6gH9" * 5,
    "router\n-----BEGIN OPENSSH PRIVATE KEY-----\nb3BlbnNzaC1rZXktdjEAAAAA\n-----END OPENSSH PRIVATE KEY-----",
]


def assert_masked(text, level):
    for least, values in MASKED_FROM.items():
        assert [value for value in values if value in text] == (values if level < least else [])
    assert "13 March 2026" in text


@pytest.mark.parametrize("level", [0, 1, 2, 3])
def test_a_level_holds_for_every_part_of_every_request(aldus, either, level):
    aldus.models.set_limit("level", level)
    aldus.trust.grant("memory.ai_assist")
    aldus.projects.add("Zephyr", brief=DETAILS)
    # The card's number makes it private, until the user says otherwise.
    aldus.records.edit(aldus.memories.add(f"Harbour fees go to {DETAILS}").id, private=False)
    [thought] = aldus.capture(f"harbour fees, hmm, {DETAILS}", "thought", literal=True).thoughts
    aldus.records.note(thought.id, DETAILS)
    either.replies(lambda sent: items(item("memory", sent.document["text"][0])), verdicts(False), response())
    aldus.models.preview(f"harbour fees, hmm, {DETAILS}")
    aldus.ask(f"harbour fees {DETAILS}")
    read, check, ask = (sent.document for sent in either.sent)
    [noted] = [record for record in ask["records"] if "notes" in record]
    for text in (
        read["text"][0],
        read["projects"][0]["brief"],
        read["memories"][0]["text"],
        *(check["claims"][0][name] for name in ("claim", "quote", "setting")),
        check["memories"][0]["text"],
        ask["question"][0]["text"],
        noted["text"],
        noted["notes"],
        either.text,
    ):
        assert_masked(text, level)
    assert {call.level for call in aldus.models.usage().calls} == {level}


@pytest.mark.parametrize("level", [0, 1, 2, None])
def test_redact_shows_what_is_sent(cli, aldus, remote, level):
    aldus.projects.add("Zephyr")
    aldus.models.set_limit("level", level)
    text = f"Write to {DETAILS}"
    shown = cli.json("redact", text)
    assert (remote.sent, aldus.records.find()) == ([], [])
    aldus.models.preview(text)  # a capture that holds a card's number would be private
    assert texts(remote) == [shown["text"]]
    assert_masked(remote.text, 3 if level is None else level)


def test_at_level_four_nothing_leaves_then_or_later(cli, aldus, remote):
    aldus.models.set_limit("level", 4)
    aldus.capture(NOTE)
    assert aldus.models.enrich().outcomes == {"private": 1}
    assert aldus.ask("boiler").provider == "offline"
    assert not any(one.ok for one in aldus.models.check())
    assert "Nothing would be sent" in cli("redact", NOTE).out
    aldus.capture("buy oat milk")
    aldus.models.set_limit("level", 3)
    aldus.models.enrich(retry=True)
    assert remote.sent == []


def test_the_level_means_nothing_to_a_local_model(aldus, server):
    aldus.models.use("openai", model="m", base_url=server.url, local=True)
    aldus.models.set_limit("level", 4)
    aldus.capture(NOTE)
    aldus.models.set_limit("level", 3)
    aldus.models.enrich()
    assert texts(server) == [NOTE]


@pytest.mark.parametrize(
    ("earlier", "later", "name"),
    [
        ("Call Oluwaseun Brightwater about the lease", "that brightwater thing, sort it", "brightwater"),
        ("Call Oluwaseun Brightwater about the lease", "OLUWASEUN AGAIN, SORT IT", "OLUWASEUN"),
        ("Order paint +Moonbeam", "sort out the mOONBEAM budget", "mOONBEAM"),
        ("给欧阳明轩打电话", "明轩那份合同要改", "明轩"),
        ("给王小明发邮件", "合同王小明那份要改", "王小明"),
    ],
)
def test_a_name_that_the_vault_knows_is_masked_however_it_is_written(aldus, remote, earlier, later, name):
    aldus.redact("nothing is known yet")
    aldus.capture(earlier, private=True)
    aldus.capture(later)
    assert aldus.models.enrich().read == 1
    assert name.lower() not in remote.text.lower()


def test_placeholders_are_stable_within_a_call_and_are_put_back(aldus, either):
    aldus.projects.add("Zephyr", brief="run by Priya Raman and Dana Whitfield")
    aldus.capture("the thing with Dana Whitfield and the $4,000, sort it by Friday")
    either.replies(lambda sent: items(item("commitment", sent.document["text"][0], "Pay [PERSON_1] [MONEY_1]")))
    [record] = aldus.models.enrich().records
    assert texts(either) == ["the thing with [PERSON_1] and the [MONEY_1], sort it by Friday"]
    assert either.sent[0].document["projects"][0]["brief"] == "run by [PERSON_2] and [PERSON_1]"
    assert record.text == "Pay Dana Whitfield $4,000"


def test_a_value_known_by_its_cue_is_masked_where_the_cue_is_missing(aldus, remote):
    aldus.projects.add("Zephyr", brief="paid from 4821, ask for ext 417")
    aldus.capture("the card ending 4821 thing, ugh, replacing 4821 under 417 and not 48210")
    remote.replies(items(item("commitment", "replacing [CARD_1] under [NUMBER_2]", "Replace [CARD_1]")))
    [record] = aldus.models.enrich().records
    assert texts(remote) == [
        "the card ending [CARD_1] thing, ugh, replacing [CARD_1] under [NUMBER_2] and not [NUMBER_1]"
    ]
    assert remote.sent[0].document["projects"][0]["brief"] == "paid from [CARD_1], ask for ext [NUMBER_2]"
    assert record.text == "Replace 4821"
    assert "replacing 4821 under 417" in [row["quote"] for row in contents(aldus)["evidence"]]


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_what_is_not_known_to_be_harmless_stays_here_and_comes_back_whole(sh, server, provider):
    values = ["４８２１", "toor123", "zq81Xv7", "19 44-07"]
    title = "Try {} and {} and {} and {} on the kiosk".format(*values)

    def echo(sent):
        [text] = sent.document["text"]
        return items(item("commitment", text, text[text.index("Try") : text.index(" by")], ["by 13 March 2099"]))

    sh("capture", f"hmm, so, Try{title[3:]} by 13 March 2099 I guess")
    sh("model", "use", provider, "--model", "m", "--base-url", server.replies(echo).url)
    sh("model", "set", "level", "1")
    sh("enrich", "--earlier")
    assert texts(server)[0].count("[") == 4
    assert [value for value in values if value in server.text] == []
    filed = sh("list", "--json").out
    assert json.dumps(title)[1:-1] in json.dumps(json.loads(filed))
    assert "2099-03-13" in filed


def test_what_the_reading_call_hid_stays_hidden_in_the_check(aldus, remote):
    text = f"Found the card ending 4821. {'It rained and rained. ' * 12}Funny how 4821 always pays for the ferry"
    remote.replies(items(item("memory", "[CARD_1] always pays for the ferry")), verdicts(True))
    aldus.models.preview(text)
    assert remote.sent[1].document["claims"][0]["claim"] == "[CARD_1] always pays for the ferry"
    assert "4821" not in str([sent.document for sent in remote.sent])


def test_a_name_takes_nothing_from_a_date_or_a_word_spelled_like_it(aldus):
    assert aldus.redact("Ask May and Will, who will call in May").text.endswith("who will call in May")


def test_a_private_capture_and_all_that_comes_of_it_stays_here(aldus, remote):
    aldus.models.set_limit("level", 0)
    aldus.trust.grant("memory.ai_assist")
    aldus.trust.grant("memory.write")
    for text in (
        "Book the clinic biopsy by Friday +Oncology",
        "We decided to use the clinic for chemo because it is near",
        "I always feel faint at the clinic",
    ):
        aldus.capture(text, private=True)
    aldus.records.note(1, "bring the scans")
    aldus.work.done(aldus.capture("Take tamoxifen from the clinic every day", private=True).commitments[0].id)
    aldus.capture("Buy flowers for the clinic")
    assert set(aldus.models.enrich().outcomes) == {"private"}
    remote.replies(response())
    assert aldus.ask("what about the clinic on Friday?").kept_back >= 4
    assert "flowers" in remote.sent[1].text
    words = ("biopsy", "oncology", "chemo", "faint", "scans", "tamoxifen")
    assert [word for word in words if word in remote.text.lower()] == []


@pytest.mark.parametrize(
    "leave",
    [
        lambda aldus: aldus.records.delete(1),
        lambda aldus: aldus.records.edit(1, project="Errands"),
        lambda aldus: carry_out(aldus, aldus.gate.forget(1)),
    ],
    ids=["deleted", "moved", "forgotten"],
)
def test_a_project_that_a_private_capture_made_stays_private_once_empty(aldus, remote, leave):
    aldus.models.set_limit("level", 0)
    aldus.capture("Book the biopsy +Oncology", private=True)
    leave(aldus)
    aldus.capture(NOTE)
    assert aldus.models.enrich().read == 1
    assert "Oncology" not in remote.text


def test_a_private_word_on_a_public_record_stays_here(aldus, remote):
    aldus.capture("Book the clinic visit")
    aldus.capture("Book the clinic visit, about the biopsy", private=True)
    aldus.capture("Cancel the clinic visit because of the biopsy", private=True)
    aldus.capture("Finished the clinic visit")
    aldus.models.enrich()
    remote.replies(response())
    aldus.ask("which clinic visit did you mean?")
    assert "biopsy" not in remote.text


@pytest.mark.parametrize("local", [False, True])
@pytest.mark.parametrize("granted", [False, True])
def test_memories_are_shown_only_with_the_scope(aldus, server, granted, local):
    aldus.models.use("openai", model="m", base_url=server.url, local=local)
    aldus.trust.grant("memory.ai_assist", granted=granted)
    aldus.memories.add("The harbour restaurant gives me migraines")
    assert aldus.capture(f"{SHELLFISH}. Book the harbour restaurant by Friday.").memories
    assert aldus.capture("I prefer window seats").memories
    aldus.models.enrich()
    server.replies(response())
    aldus.ask("allergic, at the harbour restaurant?")
    assert "Book the harbour restaurant" in server.sent[0].text
    assert [word in server.text for word in ("migraines", "shellfish", "window seats")] == [granted] * 3
    assert ("memory" in outcomes(aldus)) != granted


def test_the_setting_of_a_claim_stops_short_of_a_hidden_memory(aldus, remote):
    aldus.capture(f"{SHELLFISH}. Book the ferry by Friday, ferries being my thing.")
    remote.replies(items(item("memory", "ferries being my thing"), item("memory", SHELLFISH)), verdicts(True))
    aldus.models.enrich()
    assert len(remote.sent[1].document["claims"]) == 1
    assert "shellfish" not in remote.text


def test_a_memory_that_was_forgotten_or_rejected_is_not_sent_with_its_input(aldus, remote):
    [forgotten] = aldus.capture(f"{SHELLFISH}. Book the ferry by Friday.").memories
    [rejected] = aldus.capture("I prefer window seats. Buy oat milk.").memories
    carry_out(aldus, aldus.gate.forget(forgotten.id))
    aldus.memories.reject(rejected.id)
    aldus.models.enrich()
    assert "oat milk" in remote.text
    assert "shellfish" not in remote.text
    assert "window" not in remote.text


@pytest.mark.parametrize("local", [False, True])
@pytest.mark.parametrize("secret", SECRETS, ids=["password", "token", "key"])
def test_a_secret_is_kept_and_never_sent(aldus, server, secret, local):
    aldus.models.use("openai", model="m", base_url=server.url, local=local)
    aldus.models.set_limit("level", 0)
    aldus.trust.grant("memory.ai_assist")
    aldus.capture(secret)
    assert aldus.models.enrich().outcomes == {"secret": 1}
    with pytest.raises(Refused, match="credential"):
        aldus.ask(secret)
    assert (server.sent, backlog(aldus), aldus.redact(secret).text) == ([], [], "")
    assert aldus.export().to_dict()["inputs"][0]["text"] == secret
    aldus.projects.add("Network", brief=secret)
    aldus.memories.add(secret)
    [public] = aldus.capture("Restart the router").commitments
    aldus.models.enrich()
    aldus.records.note(public.id, secret)
    server.replies(response())
    aldus.ask("router")
    assert not any(piece in server.text for piece in ("Tr0ub4dor", "aB3dE6gH9", "b3BlbnNz"))


def test_a_secret_that_filing_parted_from_its_cue_is_not_sent(aldus, remote):
    [record] = aldus.capture("the router password is Tr0ub4dor&3", "commitment").commitments
    aldus.records.edit(record.id, title="Try Tr0ub4dor&3 on the router")
    aldus.capture("Restart the router")
    remote.replies(response())
    assert aldus.ask("router").kept_back == 1
    assert "Tr0ub4dor" not in remote.text


def test_each_call_and_refusal_is_logged_with_no_content(cli, aldus, either):
    aldus.capture(NOTE)
    aldus.capture("see the dentist", private=True)
    aldus.capture(SHELLFISH)
    aldus.capture(SECRETS[0])
    aldus.models.enrich()
    logged = cli.json("model", "usage")["calls"][::-1]
    names = ("purpose", "model", "level", "outcome", "input_tokens", "output_tokens", "charged")
    assert [tuple(call[name] for name in names) for call in logged] == [
        ("enrich", "small", 3, "ok", 100, 20, 120),
        *(("enrich", "small", 4, why, None, None, 0) for why in ("private", "memory", "secret")),
    ]
    assert set(logged[0]) == {*names, "at", "provider"}
