import subprocess
import sys

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from aldus_cli.text.claims import comparison
from aldus_cli.text.claims.claim import claims
from aldus_cli.text.claims.comparison import Relation, relation
from aldus_cli.text.claims.topics import concepts
from eval import conflicts

TUNING = sorted((conflicts.CORPUS / "tune").glob("conflicts*.jsonl"))


def pairs(table: str) -> list[tuple[str, str]]:
    return [(old.strip(), new.strip()) for old, new in (line.split("|") for line in table.strip().splitlines())]


CONFLICTS = {
    "opposite stances on one thing": """
        I like coffee | I hate coffee
        I love cilantro | Coriander is disgusting
        I like tea and coffee | I can't stand coffee
        Never deploy on Fridays | Deploying on Fridays is fine
        I never work weekends | I work on Saturdays
        I never work before 11am | I start work at 8am
        I take my coffee with sugar | I take my coffee without sugar
        Sam loves surprise parties | Sam hates being thrown a surprise party
        我爱吃香菜 | 我不吃香菜
        我对花生过敏 | 我对花生不过敏
        No calls on Mondays | Calls on Mondays are fine now
        I drink wine | I don't smoke or drink wine
        I always tip in cash | I never leave cash tips
        我爸支持我辞职读书 | 我爸反对我辞职读书
        The API is stable | The API is unstable
        Cold showers are good for me | Cold showers are bad for me
        I sleep with the window open | I sleep with the window closed
        I'm free on Friday evenings | I'm busy on Friday evenings
        My dad is fine with flying | My dad is terrified of flying
        I want to become a manager | I have no interest in becoming a manager
        I find long meetings energising | Long meetings wear me out
        我信任老张 | 我信不过老张
        我喜歡貓 | 我討厭貓
        周五不部署 | 周五可以部署""",
    "a reversed comparison": """
        I prefer tea to coffee | I prefer coffee to tea
        I'd rather call than text | I'd rather text than call
        I like cats more than dogs | I like dogs more than cats
        Homework before games | Games before homework
        We decided to use Postgres (it is fast) | We decided to use MySQL instead of Postgres
        I cook more than my wife | My wife cooks more than I do
        Sam is taller than Lee | Sam is not as tall as Lee
        I read more than my wife | I read less than my wife
        Figma is superior to Sketch | Figma is inferior to Sketch
        Between Rust and Go I prefer Rust | Between Rust and Go I prefer Go
        I put family ahead of career | I put career first, family second
        超市比菜场近 | 超市比菜场远
        我姐比我高 | 我比我姐高
        日语比法语难 | 日语比法语容易
        比起茶我更喜欢咖啡 | 比起咖啡，我更喜欢茶""",
    "a new value for something that has only one": """
        I live in Leeds | We moved to Bristol
        I work for Initech | I just joined Hooli
        My manager is Sam | Priya is my new manager
        My favorite film is Alien | Heat is my favourite movie
        My dog is called Rex | My dog's name is Bruno
        My birthday is March 3 | My birthday is on 5 April
        I stop work at 5 | I work until 7
        Meetings are 30 minutes max | Meetings should be no longer than 45 minutes
        The team retro is on Mondays | The team retro is on Thursdays
        We use Foobar for invoicing | We use Quux for invoicing
        Atlas uses Postgres | Atlas uses MySQL
        I prefer aisle seats | I prefer window seats
        I work best in the morning | I work best at night
        我在华为工作 | 我跳槽到小米了
        我在腾讯工作 | 我现在在阿里工作
        我住在北京 | 我搬到上海了
        Rent is 1,200 a month | Rent is 1,350 a month
        My brother Tam lives in Leeds | Tam, my brother, has moved to York
        The spare key is in the shed | The spare key is in the garage now
        The budget is $20k | The budget was cut to $12k
        我今年二十八岁 | 我今年三十岁
        我的经理是王芳 | 我的经理是李强
        每月预算三千元 | 每月预算五千元
        我的生日是3月5日 | 我的生日是4月8日""",
    "one says that the other no longer holds": """
        I smoke | I quit smoking
        I drink coffee every morning | I don't drink coffee any more
        I work at Acme | I left Acme
        I'm learning Portuguese | Gave up on Portuguese lessons
        I take the kids to the library every Saturday | We don't go to the library any more
        I have a car | I sold my car
        I'm afraid of heights | I got over my fear of heights
        I want to do a PhD | I've lost all interest in doing a PhD
        I swim at the lido on Sundays | Haven't been swimming at the lido since May
        我每天写日记 | 日记已经好久没写了
        我抽烟 | 我戒烟了
        我每天喝咖啡 | 我现在不喝咖啡了""",
    "one rules out what the other includes": """
        I'm vegetarian | I love steak
        I'm allergic to shellfish | I eat prawns every week
        I don't drink | I have a glass of wine with dinner
        I'm an only child | My brother lives in Rome
        我对海鲜过敏 | 我喜欢吃虾""",
}
SAME = pairs("""
    I like aisle seats | I prefer aisle seats
    I like aisle seats | aisle seat, always
    I work at Acme | My employer is Acme
    My manager is Sam | I report to Sam
    No meetings before 10 | I never take meetings before 10am
    I'm vegetarian | I don't eat meat
    I never work before 11am | I don't start work until 11
    I don't work Fridays | Fridays are my day off
    I prefer tea to coffee | I like tea more than coffee
    Keep answers short | I prefer brief replies
    Meetings are 30 minutes max | No meetings longer than half an hour
    我喜欢咖啡 | 我很爱喝咖啡
    我的经理是王芳 | 王芳是我的领导
    十点前不开会 | 上午10点之前不安排会议""")
UNRELATED = pairs("""
    I like tea | I like coffee
    I like hot coffee | I like iced coffee
    I like Python | I don't like Python's packaging
    I no longer live in Rome | I love Rome
    I can't sing | I love singing
    大儿子十岁 | 小儿子六岁
    I never sign anything I haven't read | Never sign anything on the day it's offered
    I like coffee | My wife hates coffee
    Sam likes sushi | Dana hates sushi
    I like coffee | I don't like instant coffee
    I drink coffee | No coffee after 2pm
    I like aisle seats | I like aisle seats on long flights
    I like running | I run
    I hate running | I run every day
    I love dogs | I don't have a dog
    I love watching football | I hate playing football
    I live in Berlin | I live in Germany
    I live in London | I live in Hackney
    I live in Berlin | I used to live in Paris
    I live in Berlin | I want to live in Paris
    My manager is Sam | My manager is vegetarian
    My manager is Sam | Dana's manager is Lee
    My favourite colour is blue | My favourite season is autumn
    I have a sister called Ann | I have a sister called Eva
    No meetings on Mondays | No meetings on Fridays
    No calls before 10 | No calls after 5
    I wake at 6 on weekdays | I wake at 9 on weekends
    I walk the dog at 7am | I walk the dog at 6pm
    Use tabs in Go | Use spaces in Python
    Use Postgres for Atlas | Use MySQL for Borealis
    Staging logs are kept for 7 days | Production logs are kept for 90 days
    I prefer tea to coffee | I prefer coffee to juice
    Sam owes Dana money | Dana owes Sam money
    I'm vegetarian | I love veggie burgers
    I'm vegetarian | I cook chicken for my kids
    I quit coffee | I like coffee cake
    I trained as a carpenter | I hate carpet
    I knit | I don't just knit, I sew too
    I'm learning Greek | I haven't given up on Greek
    I prefer trains to planes | Planes are cheaper than trains
    Married since 2003 | We've been married eleven years
    Staging lives in the Frankfurt region | I moved to Canada
    I hate small talk | I prefer small teams
    I like books with maps | I never book anything
    I grow tomatoes | I stopped buying tomatoes
    I have a pilot's licence | I don't have a driving licence
    I load the dishwasher | I unload the dishwasher
    I have a rich uncle | I have a poor uncle
    Coffee is good for focus | Coffee is bad for sleep
    I love horror films | Horror films scare me
    Sam is older than Lee | Sam is not as tall as Lee
    My thesis topic is coral reefs | My thesis topic is hard
    我喜欢猫 | 我不喜欢熊猫
    我住在北京 | 我姐姐住在上海
    我住在北京 | 我住在朝阳区
    工作日六点起床 | 周末九点起床
    给客户写邮件要正式 | 给同事写邮件要随意""")
OTHER_DETAILS = pairs("""
    I usually walk to work | I always walk to work
    I don't work Fridays | I don't have to work Fridays
    I don't drive | I can't drive
    I sold my dog | My dog died
    I have a dog | I have another dog
    I have a cat | I have cats
    I have a guitar | I play guitar
    I owe Sam 50 | Sam owes me 50
    I fly to Paris | I fly from Paris
    I teach French | I teach in French
    I live in Leeds | I will live in Leeds
    Rent is $1200 | Rent is £1200
    Standup is at 9 | Standup is at 9pm
    My salary was raised | My salary was lowered
    Given tea or coffee I want tea | Given tea or coffee I want coffee
    Standup is at 9am | Standup is at 9am daily
    我欠老王钱 | 老王欠我钱
    我周末加班 | 我周末必须加班""")
PIECES = """I|my|Sam|is|not|never|like|prefer|to|over|than|and|,|.|:|now|quit|moved|from|live in|at|before|3pm|25:99|\
1,000|hours|Monday|morning|tea|coffee|steak|vegan|manager|favourite|when|for|only|max|less|@|=|^|'s|May|\
我|不|喜欢|比|比起|了|的|是|在|工作|三|一|十|万|点|半|月|周一|，|时|从|换成|不如|🎉|\x00|İ|٣|²""".split("|")
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).flatmap(
    lambda words: st.sampled_from([" ", ""]).map(lambda gap: gap.join(words))
) | st.text(max_size=30)


@pytest.mark.parametrize(
    ("why", "old", "new"), [(why, *pair) for why, table in CONFLICTS.items() for pair in pairs(table)]
)
def test_a_conflict_says_why(why: str, old: str, new: str) -> None:
    assert relation(new, old) == Relation("conflict", why)


@pytest.mark.parametrize(("old", "new"), SAME)
def test_other_words_for_one_claim_are_the_same(old: str, new: str) -> None:
    assert relation(new, old) == relation(old, new) == Relation("same", "the same claim in other words")


@pytest.mark.parametrize(("old", "new"), UNRELATED)
def test_claims_that_can_both_stand_have_no_relation(old: str, new: str) -> None:
    assert relation(new, old) is None
    assert relation(old, new) is None


@pytest.mark.parametrize(("old", "new"), OTHER_DETAILS)
def test_an_added_or_changed_detail_is_not_the_same(old: str, new: str) -> None:
    assert "same" not in (conflicts.answer(old, new), conflicts.answer(new, old))


def test_no_tuning_conflict_is_read_as_the_same() -> None:
    scored = [outcome for path in TUNING for outcome in conflicts.outcomes(path)]
    assert [outcome for outcome in scored if (outcome.label, outcome.answer) == ("conflict", "same")] == []


def test_long_texts_that_differ_only_at_the_end_are_not_the_same() -> None:
    opening = "I like tea " * 100
    assert relation(opening + "hot", opening + "iced") is None


def test_a_blank_text_has_no_relation() -> None:
    assert relation(" ", "") is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I prefer aisle seats", ("aisle", "seat")),
        ("My manager is Sam", ("manager", "sam")),
        ("I never take calls before 10", ("call",)),
        ("Atlas uses Postgres", ("atlas", "postgres")),
        ("My kids love strawberries and movies", ("kid", "strawberry", "movie")),
        ("I live in New York", ("new york",)),
        ("I write best in the morning", ("write",)),
        ("I like tea, jazz, chess, maps and Lisbon", ("tea", "jazz", "chess", "lisbon")),
        ("我的经理是王芳", ("经理", "王芳")),
        ("我每天早上跑步", ("跑步",)),
        ("ok", ()),
    ],
)
def test_concepts(text: str, expected: tuple[str, ...]) -> None:
    assert concepts(text) == expected


@seed(5)
@settings(max_examples=300, deadline=None, database=None)
@given(TEXTS, TEXTS)
def test_any_two_texts_get_a_fixed_answer(new: str, old: str) -> None:
    found, back = relation(new, old), relation(old, new)
    assert found is None or found in [one for one in vars(comparison).values() if isinstance(one, Relation)]
    assert (found is not None and found.kind == "same") == (back is not None and back.kind == "same")
    assert len({*concepts(new)}) == len(concepts(new)) <= 4


PIECES = ["a", "1", "not ", "I like tea and ", "比起", "在不", "一", "1,", ", "]


@pytest.mark.parametrize("piece", PIECES)
def test_only_the_opening_of_a_huge_text_is_read(piece: str) -> None:
    huge = piece * 200_000
    assert relation(huge, "I like tea") is None
    assert relation(f"{huge}. I hate tea", "I like tea") is None
    assert concepts(f"{huge}. I play chess") == concepts(huge[:600])


def two_thousand_texts() -> list[str]:
    texts = [text for pair in UNRELATED + SAME for text in pair]
    return [f"{texts[index % len(texts)]} in case{index}" for index in range(2000)]


def test_few_of_two_thousand_known_texts_are_parsed_to_compare_one() -> None:
    known = two_thousand_texts()
    claims.cache_clear()
    related = [old for old in known if relation("I prefer window seats", old)]
    assert related and all("aisle seat" in old for old in related)
    assert claims.cache_info().misses < len(known) / 10


def test_a_text_on_another_subject_is_not_parsed() -> None:
    relation("I prefer window seats", "I like tea")
    parsed = claims.cache_info().misses
    assert relation("I prefer window seats", "The greenhouse needs airing at noon") is None
    assert claims.cache_info().misses == parsed


def test_the_early_exit_loses_no_relation(monkeypatch: pytest.MonkeyPatch) -> None:
    scored = [conflicts.outcomes(path) for path in TUNING]
    monkeypatch.setattr(comparison, "_is_spelled_out", lambda _: False)
    assert [conflicts.outcomes(path) for path in TUNING] == scored


def test_importing_loads_no_words_and_compiles_no_patterns() -> None:
    code = (
        "import aldus_cli.text.constraints; import aldus_cli.text.claims.vocabulary as lists;"
        "print(lists.sections.cache_info().currsize, lists.pattern.cache_info().currsize)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "0 0\n"


def test_the_tuning_pairs_meet_the_targets() -> None:
    everything = [outcome for path in TUNING for outcome in conflicts.outcomes(path)]
    # The other files have no label for "same", and call a paraphrase compatible.
    with_same = conflicts.outcomes(conflicts.CORPUS / "tune" / "conflicts.jsonl")
    for kind, least_recall, scored in (("conflict", 0.8, everything), ("same", 0.5, with_same)):
        right = sum(outcome.label == outcome.answer == kind for outcome in scored)
        assert right >= 0.95 * sum(outcome.answer == kind for outcome in scored)
        assert right >= least_recall * sum(outcome.label == kind for outcome in scored)


def test_the_held_out_misses_are_refused(monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> None:
    monkeypatch.setattr(conflicts, "CORPUS", conflicts.CORPUS / "absent")
    monkeypatch.setattr(sys, "argv", ["conflicts", "report", "--misses"])
    with pytest.raises(SystemExit):
        conflicts.main()
    assert "held out" in capsys.readouterr().err
