"""Each row is an open commitment, then what the user types."""

from contextlib import suppress

import pytest

from aldus_cli.store.changes import DryRun
from tests.text.dates.helpers import table

COMPLETES = table("""
    review PR 41 | reviewed the PR
    pay the water bill | paid the bill
    buy oat milk | bought milk
    pay the water bill by Friday | paid the water bill
    Pay water bill ($80) | just paid the water bill online
    water bill | paid the water bill
    pay council tax | council tax paid
    pay the nanny | the nanny has been paid
    pay the parking fine before it doubles | ok, paid the parking fine, finally
    send Marta the Q3 numbers by Thursday | sent Marta the numbers
    email Marta the numbers | sent the numbers to Marta
    get the deck to Ines | sent Ines the deck
    promised Bo the photos | sent Bo the photos
    send the invoice to Acme | invoice sent to Acme
    send the invoice to Acme | I sent the invoice on Monday
    send the March invoice | sent the March invoice yesterday
    oat milk | got oat milk
    need oat milk | bought oat milk
    buy oat milk on the way home | got the oat milk
    pick up the prescription | collected the prescription
    order toner | bought toner
    review Priya's PR for the billing change | reviewed Priya's PR
    look at Priya's PR | reviewed Priya's PR
    review the PR from Kofi | reviewed Kofi's PR
    pick up dry cleaning tomorrow | dry cleaning picked up
    dry cleaning | picked up the dry cleaning
    drop off the library books | library books dropped off
    book flights to Lisbon | flights booked
    book flights to Lisbon | flights to Lisbon are booked!
    call the dentist about the crown | called the dentist
    call the bank and ask about the fee | rang the bank this morning
    call Grandma | talked to Grandma
    reply to Omar | answered Omar
    renew passport | passport renewed
    read the design doc | I've read the design doc
    cancel the gym | cancelled the gym
    cancel Netflix | Netflix cancelled
    service the boiler | got the boiler serviced
    take out the bins | took the bins out
    submit expenses | expenses submitted
    do the taxes | filed the taxes
    lunch with Theo today | had lunch with Theo
    descale the kettle | descaled the kettle ✅
    waiting on Carlos for the SOW | Carlos sent the SOW
    waiting on Carlos for the SOW | got the SOW from Carlos
    waiting on Carlos for the signed SOW | the SOW came in
    waiting on Carlos for the SOW | Carlos finally sent over the SOW
    waiting on legal to approve the NDA | legal approved the NDA
    waiting for the plumber to call back | the plumber called back
    waiting to hear back from Mei | heard back from Mei
    waiting for a reply from Mei | Mei got back to me
    waiting for the refund from Amazon | refund arrived
    waiting on the lab results | lab results are in
    Tom owes me the Q3 numbers | Tom sent me the numbers
    Wen owes me $40 for dinner | Wen paid me back
    school forms | finally got around to the school forms
    chase Ana for the timesheet | Ana sent the timesheet
""")
CANCELS = table("""
    book a table for lunch with Theo | lunch with Theo is off
    lunch with Theo Thursday 12:30 | lunch with Theo is off
    lunch with Theo Thursday 12:30 | Thursday's lunch with Theo is off
    lunch with Theo Thursday 12:30 | Theo cancelled lunch
    lunch with Theo Thursday 12:30 | cancelled lunch with Theo
    drinks with Sam on Friday | drinks with Sam on Friday are off
    dentist tomorrow at 3 | dentist is off
    team offsite next week | the offsite isn't happening
    flat viewing Saturday | the flat viewing fell through
    buy concert tickets | don't need the concert tickets anymore
    order a new charger | no longer need a new charger
    book a hire car | hire car not needed after all
    call the plumber | don't have to call the plumber anymore
    coffee with Felix tomorrow 8:30 | coffee with Felix is off, he's sick
    sort out the pension paperwork | scratch the pension paperwork, HR is doing it
    paint the shed | not going to paint the shed after all
""")
ASKS = table("""
    waiting on Carlos for the SOW | Carlos sent the invoice
    buy milk and eggs | bought milk
    pay the water bill | paid the water bill for mum
    print the form and sign it | printed the form
    call Sam | texted Sam
    call the dentist | called the dentist, voicemail
    send Dana the contract | emailed Dana about the contract
    send the deck to Ann and Bo | sent the deck to Ann
    pick up the prescription | ordered the prescription
    water bill | got the water bill
    sell the concert tickets | don't need the concert tickets anymore
    standup tomorrow at 9 | standup on Friday is cancelled
    waiting on Carlos for the SOW | Carlos sent the wrong SOW
    lunch with Theo next Friday | had lunch with Theo
    waiting on Carlos for the SOW | Carlos called about the SOW
    waiting on Carlos for the SOW | Carlos replied
    waiting on legal to approve the NDA | legal received the NDA
""")
LEAVES = table("""
    write the audit report | 2h on the sales report, about half way
    write the audit report | sales report is due the 12th now
    给欧阳明轩打电话 | 明轩那份合同要改
    整理作品集 | 看了别人的作品集
    交电费 | 差点就把电费交了
    交电费 | 隔壁的电费交了
    waiting on Carlos for the SOW | Dana sent the SOW
    pay the water bill | paid the gas bill
    pay the water bill | got the water bill
    pay the water bill | the water bill arrived
    pay the water bill | haven't paid the water bill
    pay the water bill | paid half the water bill
    pay the water bill | paid the water bill last month
    pay the water bill | should have paid the water bill
    pay the water bill | I thought I paid the water bill
    pay the water bill | get the water bill paid
    pay the water bill | have the water bill paid
    pay the water bill | check the water bill got paid
    pay the water bill | Sam paid the water bill
    pay Sam | Sam paid
    call mum | mum called
    call mum | called mum's doctor
    call the plumber | the plumber called
    call the dentist | called the dentist, no answer
    call Sam about Dana | called Dana
    email Ines | Ines emailed me
    buy milk | bought milk chocolate
    buy milk | the milk is off
    oat milk | spilled the oat milk
    buy a present for Ana | bought a present for Bo
    pick up dry cleaning | dry cleaning dropped off
    turn on the heating | turned off the heating
    fix the heating | the heating is off
    call Priya | Priya is off
    1:1 with Priya tomorrow at 3 | Priya is off
    dentist tomorrow at 3 | called the dentist
    review PR 41 | reviewed PR 42
    send Marta the numbers | Marta sent the numbers
    send Marta the numbers | got the numbers from Marta
    copy the photos from laptop to server | copied the photos from server to laptop
    waiting on Carlos for the SOW | sent Carlos the SOW
    waiting on Carlos for the SOW | asked Carlos for the SOW
    waiting on Carlos for the SOW | Carlos asked for the SOW
    waiting on Carlos for the SOW | Carlos hasn't sent the SOW
    waiting on Carlos for the SOW | Carlos promised the SOW
    waiting on Carlos for the SOW | Carlos will send the SOW
    buy concert tickets | I don't need much
    promised Bo a reply by Friday | promised Bo a reply
    signed lease to Ann | signed lease back to Ann
    let Zoe know rehearsal is cancelled | let Zoe know rehearsal is cancelled
    coffee with Felix tomorrow 8:30 | coffee with Felix is off, unless he recovers
    take the tablet | did i take the tablet
    pay the water bill | have I paid the water bill
    time for a chat with Al | filed on time
    chase the 90 day invoice | Bex paid the same day
    Dmitri is waiting on my comments | comments came in
""")


def told(aldus, task, news):
    aldus.capture(task, "commitment")
    receipt = aldus.capture(news)
    return [commitment.status for commitment in receipt.updated], [question.kind for question in receipt.questions]


def test_it_completes(aldus):
    """The model is statistical, so a few may be missed. The tests of what must not be closed allow no miss."""
    missed = []
    for task, news in COMPLETES:
        with suppress(DryRun), aldus._ws.vault.transaction():
            outcome = told(aldus, task, news)
            assert outcome[0] in (["completed"], [])
            missed += [news] * (outcome != (["completed"], []))
            raise DryRun
    assert len(missed) <= len(COMPLETES) // 20, missed


@pytest.mark.parametrize(("task", "news"), CANCELS)
def test_it_cancels(aldus, task, news):
    assert told(aldus, task, news) == (["cancelled"], [])


@pytest.mark.parametrize(("task", "news"), ASKS)
def test_it_asks(aldus, task, news):
    assert told(aldus, task, news) == ([], ["which"])


@pytest.mark.parametrize(("task", "news"), LEAVES)
def test_it_changes_nothing(aldus, task, news):
    updated, asked = told(aldus, task, news)
    assert (updated, "which" in asked) == ([], False)


@pytest.mark.parametrize(
    "news", ["don't need the concert tickets anymore", "dry cleaning picked up", "lunch with Theo is off", "rent paid"]
)
def test_news_of_nothing_open_is_no_new_work(aldus, news):
    receipt = aldus.capture(news)
    assert (receipt.commitments, len(receipt.thoughts)) == ((), 1)


def test_yes_answers_a_question_with_one_candidate(cli):
    cli("capture", "call Sam")
    [question] = cli.json("capture", "texted Sam")["questions"]
    assert cli.json("answer", question["id"], "yes")["record"]["status"] == "completed"


def test_one_sentence_completes_several(aldus):
    aldus.capture("pay the rent, book the van, call Ann")
    receipt = aldus.capture("paid the rent and booked the van")
    assert ([commitment.id for commitment in receipt.updated], receipt.thoughts) == ([1, 2], ())


def test_a_sentence_that_says_more_is_kept(aldus):
    aldus.capture("pay the rent")
    receipt = aldus.capture("walked the dog and paid the rent")
    assert len(receipt.updated) == 1
    assert aldus.search("dog")


def test_a_wait_is_stored_and_undone(cli):
    cli("capture", "waiting on Carlos for the SOW")
    [waiting] = cli.json("list", "status:waiting")
    assert (waiting["waiting_on"], waiting["follow_up"]) == ("Carlos", "2026-03-18")
    cli("undo")
    assert cli.json("list") == []
    cli("redo")
    assert cli.json("show", 1)["waiting_on"] == "Carlos"


def test_what_arrives_frees_the_users_own_work_and_leaves_it_open(cli):
    cli("capture", "sign the SOW")
    cli("wait", 1, "--on", "Carlos")
    assert [one["id"] for one in cli.json("capture", "Carlos sent the SOW")["updated"]] == [1]
    [freed] = cli.json("list")
    assert freed["waiting_on"] is None
