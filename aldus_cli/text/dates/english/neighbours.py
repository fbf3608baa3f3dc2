"""The words beside a time: those that say what it is, and those that tie it in, such as "by" and "should take"."""

from typing import NamedTuple

from aldus_cli.text.dates.chart import Tokens
from aldus_cli.text.dates.values import AFTER, BEFORE, DUE, OPEN
from aldus_cli.text.words import is_han


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = words("the a an my our your his her their its that those these any some whole entire")
PRONOUNS = words("i we he she they you it who that which just have has had been was were get got")
GRAMMAR_WORDS = words(
    """and or but so then to for with w at on in by from until till about re if when unless because since as before
    after is are was will would should can could must i we you he she they it ll please pls plz ok okay too instead
    latest sharp onwards onward today tomorrow tonight tmrw tmr next this the a an my our not no at the via though
    works suits sounds then again anyway asap due there here
    except plus now either otherwise while once only already thanks"""
)
VERBS = words(
    """call email send buy pick go meet get pay book check take do make finish write read review submit ring text see
    remind need have start leave visit clean fix prepare bring drop ask tell order renew file ship plan run let"""
)
MEASURES = words(
    """% percent pct pc x k m km cm mm mi mile miles metre metres meter meters ft feet foot inch inches kg g mg lb lbs
    oz ml l litre litres liter liters cup cups tsp tbsp teaspoon tablespoon gb mb kb tb px pt dpi fps mph kph rpm hz ghz
    degrees degree ° dollars dollar bucks euros euro pounds quid cents usd eur gbp yuan million billion thousand hundred
    people men women children staff each apiece per of out more other different point points star stars times time
    second seconds sec secs minute minutes min mins hour hours hr hrs h day days week weeks month months year years
    ratio scale split mix odds pipe drill bolt screw wrench socket size done complete full empty off
    main"""
)
PLAIN_STREETS = words("street st road rd avenue ave lane ln boulevard blvd crescent terrace")
STREETS = PLAIN_STREETS | words("drive way place square court close gardens grove hill park mews row")
DAY_PARTS = words("morning afternoon evening night nite")
# Words that a number labels.
NUMBERED = words(
    """room rm gate floor level suite apt flat unit seat row table desk platform terminal page pages p pp
    pg chapter chapters ch section clause step steps item items issue ticket pr bug no number num version
    ver v size figure fig slide slides exercise exercises question questions problems lines verse verses
    problem sums units sections rows levels episode episodes season grades tickets issues tasks track tracks"""
)
CITED = words(
    "john luke mark matthew psalm psalms genesis romans corinthians isaiah proverbs timestamp ratio aspect pace"
)
SOFTWARE = words(
    """python node java ios android ubuntu php ruby go django rails postgres macos kernel release build
    upgrade runs test tests fails works based depends crashes broken"""
)
SCORING = words(
    "score scored scores won lost beat rated rating rate got ratio odds pressure bp aged ages age count scale"
)
LABELS = NUMBERED | CITED | SCORING | (SOFTWARE - {"go", "test", "works", "release"})
LABELS |= words("bus route line flight case order invoice port ext extension code pin id sku model grade frame")
# "Increase by 3", "priced at 5", "look at 2": the number is an amount.
AMOUNT_VERBS = words(
    """increase increased decrease decreased reduce reduced raise raised grow grew grown multiply
    multiplied divide divided rose fell dropped bump priced valued capped cap look looking looked sell
    sold stuck peaked lose win limit retire retired sits stands retry retries timeout transfer owe"""
)
APPOINTMENTS = words(
    "dentist doctor gp vet physio haircut dinner breakfast train taxi pickup appt busy free available w meet"
)
SENT = words("gift present email letter message text call heard hear reply answer card note feedback borrow get back")
AUTHORING = words("written made sent drawn recommended suggested book song poem painting inspired owned run led")
NOT_SCHEDULING = words("hate love like of few two three four many some most about")
MODAL_SEQUELS = words(
    """be have not need want also well take come go get help work cause seem become fail change require never still
    or as i we you he she they it look make find know include contain vary break mean happen arrive"""
)
# What is named after its date: "the March invoice", "notes from Friday".
RECORDS = words(
    """report reports invoice invoices receipt receipts notes minutes numbers figures results budget forecast statement
    statements bill bills rent payroll expenses accounts newsletter issue edition roadmap plan plans planning goals okrs
    targets review deck slides sales revenue taxes tax return timesheet timesheets data logs log email emails message
    photos pictures feedback recording transcript agenda release update earnings close schedule rota calendar board
    menu gift gifts present presents card cards tree lights decorations shopping party costume costumes candy eggs
    break holiday holidays vacation trip clothes tyres tires coat boots cleaning camp bonus sale deals turkey list
    actions items summary recap draft metrics audit campaign launch offsite intake"""
)
EVENTS = words(
    """call meeting mtg sync chat catchup catch walk run jog swim ride workout session nap break lesson class review
    interview workshop standup demo block slot yoga meditation practice reading focus gym cardio stretch stretching
    study exercise training massage appointment presentation talk lunch prep deep"""
)
POSTPONING = words(
    "wait waiting hold off postpone postponed defer deferred delay delayed snooze park pause not t dont never shelve"
)
MOVING = words("move moved push pushed reschedule rescheduled postpone postponed shift snooze defer")
EXPIRING = words("expires expire expiring exp closes lapses cutoff")
MEDIA_VERBS = words("watch watched watching rewatch read reading reread stream rent borrow")
PERSON_VERBS = words(
    "email call ask tell text ping meet thank remind invite with and cc dear aunt auntie message phone ring pay mrs"
)


def is_boundary(word: str) -> bool:
    """The edge of the text, punctuation, or another script."""
    return not word or is_han(word) or not (word[0].isalnum() or word in ("%", "°", "$", "'s"))


def is_noun_like(word: str) -> bool:
    return not is_boundary(word) and word not in GRAMMAR_WORDS and word not in VERBS


def is_counted(word: str) -> bool:
    """Whether a number before this word is a quantity."""
    plural = word.endswith("s") and len(word) > 3 and not word.endswith(("ss", "us")) and word not in GRAMMAR_WORDS
    return plural or word in MEASURES


class Place:
    """Some words of a text, and those around them."""

    def __init__(self, tokens: Tokens, start: int, stop: int) -> None:
        self.tokens, self.start, self.stop, self.size = tokens, start, stop, stop - start
        self.words = tokens.words[start:stop]
        self.first, self.last = tokens[start], tokens[stop - 1]
        self.previous, self.next = tokens[start - 1], tokens[stop]
        if self.previous == "to" and self.follows(MOVING, 9):
            self.previous = "until"  # "move the dentist to 3" announces a time as surely

    @property
    def ends_phrase(self) -> bool:
        return not is_noun_like(self.next) and self.next not in MEASURES

    def follows(self, words: frozenset[str], reach: int) -> bool:
        return not words.isdisjoint(self.tokens.words[max(0, self.start - reach) : self.start])

    def lead(self, reach: int) -> list[str]:
        """The words before it in its clause."""
        first = self.start
        while first > self.start - reach and not _parts_clauses(self.tokens[first - 1]):
            first -= 1
        return self.tokens.words[first : self.start]


def _parts_clauses(word: str) -> bool:
    return word in ("and", "then", "but", "so") or (is_boundary(word) and word not in ("-", "'", "@"))


def _table(groups: dict[str, str]) -> dict[tuple[str, ...], str]:
    return {tuple(phrase.split()): bond for phrases, bond in groups.items() for phrase in phrases.split("|")}


_BEFORE = _table(
    {
        "by|due|is due|are due|due date|deadline|deadline is|due :|deadline :|due date :|by :|due for|due date is": DUE,
        "due back|is due back|are due back": DUE,
        "no later than|not later than|nlt|latest|at the latest|on or before|on or by|in time for|ddl": DUE,
        "until|till|til|up until|through|thru|with a deadline of": DUE,
        "deadline 's|closing date|closing date is|last date|last date is|last day is|cutoff is|cut - off is": DUE,
        "before|befor|bfr|b 4|prior to|ahead of": BEFORE,
        "after": AFTER,
        "from|starting|beginning|as of|as from|effective|no earlier than|not before|not until|not till": OPEN,
        "on or after": OPEN,
        "on|at|@|in|during|around|for|over|sometime|some time|anytime|any time|~|approx|circa|at about|by about": "",
        "first one|first one is|next one|next one is": "",
        "at some point|scheduled for|no sooner than": "",
    }
)
_AFTER = _table(
    {
        "at the very latest": DUE,
        "latest|at the latest|at latest|, at the latest|, latest|deadline|or earlier|or before|or sooner": DUE,
        "onwards|onward|or later|or after|at the earliest|earliest": OPEN,
        "sometime|at some point|sharp|or so": "",
    }
)
_BEFORE_LENGTH = _table(
    {
        "for|take|takes|taking|should take|will take|would take|might take|may take|could take|ll take": DUE,
        "it takes|it should take|it will take|it ' ll take|which takes|that takes|probably takes|take me|takes me": DUE,
        "should take me|will take me|need|needs|will need|requires|allow|budget|spend|lasting|lasts|should be": DUE,
        "est|est .|est :|estimate|estimate :|estimated|duration|duration :|effort|effort :|time :|~|set aside": DUE,
        "shouldn ' t take more than|shouldnt take more than|won ' t take more than|should not take more than": DUE,
        "take no more than|no more than|not more than|and last|and lasts|will last|gonna take": DUE,
        "prob|probs|prolly|say|guess|i reckon|a good|ca|c .|circa": "",
        "about|around|roughly|approx|approx .|approximately|maybe|probably|only|just|at least|at most|up to|like": "",
    }
)
_AFTER_LENGTH = _table({"tops|max|or so|ish|- ish|long|of work|of effort|job|task|total|each|at most": DUE})
_AFTER_LENGTH |= _table({"more or less|should do|should do it|give or take|i think|i reckon|maybe|probably": DUE})
_LONGEST = 6
_MOST_TIES = 3


class Tie(NamedTuple):
    start: int
    stop: int
    bond: str


def _back(table: dict[tuple[str, ...], str], tokens: Tokens, stop: int, free: int) -> Tie:
    """Ties chain, as in "due by"; the outermost that binds decides how."""
    start, bond = stop, ""
    for _ in range(_MOST_TIES):
        starts = range(max(free, start - _LONGEST), start)
        found = next((at for at in starts if tuple(tokens.words[at:start]) in table), None)
        if found is None or (start < stop and tokens[start - 1] in ("on", "in", "over", "through")):
            break
        outer = table[tuple(tokens.words[found:start])]
        start, bond = found, bond if bond == BEFORE else outer or bond
    return Tie(start, stop, bond)


def _forward(table: dict[tuple[str, ...], str], tokens: Tokens, start: int) -> Tie:
    for stop in range(min(start + _LONGEST, len(tokens)), start, -1):
        if (bond := table.get(tuple(tokens.words[start:stop]))) is not None:
            return Tie(start, stop, bond)
    return Tie(start, start, "")


def tie_before(tokens: Tokens, stop: int, free: int) -> Tie:
    return _back(_BEFORE, tokens, stop, free)


def tie_after(tokens: Tokens, start: int) -> Tie:
    return _forward(_AFTER, tokens, start)


def before_length(tokens: Tokens, stop: int, free: int) -> Tie:
    """Here a bond only says that the words speak of how long the work takes."""
    return _back(_BEFORE_LENGTH, tokens, stop, free)


def after_length(tokens: Tokens, start: int) -> Tie:
    return _forward(_AFTER_LENGTH, tokens, start)
