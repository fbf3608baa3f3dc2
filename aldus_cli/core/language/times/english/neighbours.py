"""Kinds of word whose presence beside a time says what it is."""

from aldus_cli.core.language.times.tokens import is_han


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = _words("the a an my our your his her their its that those these any some whole entire")
PRONOUNS = _words("i we he she they you it who that which just have has had been was were get got")
GRAMMAR_WORDS = _words(
    """and or but so then to for with w at on in by from until till about re if when unless because since as before
    after is are was will would should can could must i we you he she they it ll please pls plz ok okay too instead
    latest sharp onwards onward today tomorrow tonight tmrw tmr next this the a an my our not no at the via though
    works suits sounds then again anyway asap there here now either otherwise while once only already thanks"""
)
VERBS = _words(
    """call email send buy pick go meet get pay book check take do make finish write read review submit ring text see
    remind need have start leave visit clean fix prepare bring drop ask tell order renew file ship plan run let"""
)
MEASURES = _words(
    """% percent pct pc x k m km cm mm mi mile miles metre metres meter meters ft feet foot inch inches kg g mg lb lbs
    oz ml l litre litres liter liters cup cups tsp tbsp teaspoon tablespoon gb mb kb tb px pt dpi fps mph kph rpm hz ghz
    degrees degree ° dollars dollar bucks euros euro pounds quid cents usd eur gbp yuan million billion thousand hundred
    people men women children staff each apiece per of out more other different point points star stars times time
    second seconds sec secs minute minutes min mins hour hours hr hrs h day days week weeks month months year years
    ratio scale split mix odds pipe drill bolt screw wrench socket size done complete full empty off
    main high park street st road rd avenue ave lane drive downing"""
)
LABELS = _words(
    """room rm gate floor level suite apt flat unit seat row table desk platform terminal bus route line flight page
    pages p pp pg chapter ch section sec clause step item issue ticket pr bug case order invoice no number num version ver v
    release build python node java ios android ubuntu php ruby go django rails postgres size score scored won lost rated
    rating ratio odds port ext extension code pin id sku model grade figure fig slide slides exercise question verse
    john luke mark matthew psalm psalms genesis romans corinthians isaiah proverbs timestamp aspect pace"""
)
# "Increase by 3", "priced at 5", "look at 2": the number is an amount.
AMOUNT_VERBS = _words(
    """increase increased decrease decreased reduce reduced raise raised cut grow grew grown up down off multiply
    multiplied divide divided rose fell drop dropped bump extend priced valued capped cap look looking looked sell sold
    set stuck peaked lose lost won win rated limit retire retired age aged sits stands retry retries fails timeout"""
)
MODAL_SEQUELS = _words(
    """be have not need want also well take come go get help work cause seem become fail change require never still
    or as i we you he she they it look make find know include contain vary break mean happen arrive"""
)
# What is named after its date: "the March invoice", "notes from Friday".
RECORDS = _words(
    """report reports invoice invoices receipt receipts notes minutes numbers figures results budget forecast statement
    statements bill bills rent payroll expenses accounts newsletter issue edition roadmap plan plans planning goals okrs
    targets review deck slides sales revenue taxes tax return timesheet timesheets data logs log email emails message
    photos pictures feedback recording transcript agenda release update earnings close schedule rota calendar board
    menu gift gifts present presents card cards tree lights decorations shopping party costume costumes candy eggs
    break holiday holidays vacation trip clothes tyres tires coat boots cleaning camp bonus sale deals turkey list
    actions items summary recap draft metrics audit campaign launch offsite intake"""
)
EVENTS = _words(
    """call meeting mtg sync chat catchup catch walk run jog swim ride workout session nap break lesson class review
    interview workshop standup demo block slot yoga meditation practice reading focus gym cardio stretch stretching
    study exercise training massage appointment presentation talk lunch prep deep"""
)
POSTPONING = _words(
    "wait waiting hold off postpone postponed defer deferred delay delayed snooze park pause not shelve"
)
EXPIRING = _words("expires expire expiring closes lapses")
MEDIA_VERBS = _words("watch rewatch read reread listen stream see play finish cancel subscribe to buy")
PERSON_VERBS = _words(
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
