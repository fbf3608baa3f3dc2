"""Observances: their English names, their Chinese names, and the rule that gives the day.

The Chinese calendar is worked out from the sun and moon, with the series in Meeus's Astronomical Algorithms.

English names are written without "'s", hyphens or full stops, and `(day)` may be left out. A rule is
`on MONTH DAY`; `sun MONTH DAY`, the first Sunday from that day on (with no day, the last of the month);
`easter` or `orthodox`; `lunar MONTH DAY`; `term DEGREES` of the sun; `hijri MONTH DAY`; `hebrew`, the
new year; `public COUNTRY NAME`, or `local NAME` in the user's country, both from the holidays library.
`+2` moves it by days, `GB IE:` limits it to those countries, and commas part rules that are tried in turn.
"""

from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from itertools import pairwise
from math import floor, radians, sin

from aldus_cli.model.times import WEEKDAYS
from aldus_cli.text.dates.meaning.days import add_days, holiday_named, month_end, on_or_after, on_or_before

_TABLE = """
new year (day)|new years (day)|yuandan; 元旦|元旦节|新年; on 1 1
new year eve|new years eve|nye|hogmanay; 跨年夜|跨年; on 12 31
epiphany|three kings day; 主显节; on 1 6
orthodox christmas; ; on 1 7
martin luther king (day)|martin luther king jr (day)|mlk (day)|mlk jr day; 马丁路德金纪念日|马丁路德金日; mon 1 15
inauguration day; ; on 1 20
burns night; ; on 1 25
australia day; ; on 1 26
republic day; ; local republic day, on 1 26
groundhog day|candlemas; 土拨鼠日; on 2 2
waitangi day; ; on 2 6
super bowl sunday; ; sun 2 8
valentine day|valentines (day)|valentine|st valentine day|saint valentine day; 情人节; on 2 14
president day|presidents day|washington birthday|washingtons birthday; 总统日; mon 2 15
st david day|st davids day; ; on 3 1
; 女生节; on 3 7
women day|womens day|international women day|international womens day; 妇女节|三八节|三八妇女节|女神节; on 3 8
tree planting day; 植树节; on 3 12
pi day|white day; 白色情人节; on 3 14
; 消费者权益日; on 3 15
st patrick (day)|st patricks (day)|saint patrick (day)|saint patricks day|st paddy day; 圣帕特里克节; on 3 17
nowruz|persian new year; ; on 3 21
mardi gras|shrove tuesday|pancake day|fat tuesday; ; easter -47
ash wednesday; ; easter -46
mothering sunday; ; easter -21
palm sunday; ; easter -7
maundy thursday|holy thursday; ; easter -3
good friday; 耶稣受难日; easter -2
holy saturday|easter saturday|easter eve; ; easter -1
easter (day)|easter sunday; 复活节; easter
easter monday; ; easter +1
orthodox easter|greek easter; ; orthodox
ascension day; ; easter +39
pentecost|whitsun|whit sunday; ; easter +49
whit monday; ; easter +50
trinity sunday; ; easter +56
corpus christi; ; easter +60
april fools (day)|april fool (day)|all fools day|fools day; 愚人节; on 4 1
tax day; ; on 4 15
patriots day; ; mon 4 15
earth day; 地球日|世界地球日; on 4 22
st george day|st georges day|saint george day|world book day; 世界读书日|读书日; on 4 23
anzac day; ; on 4 25
arbor day|arbour day; ; CN:on 3 12, fri 4
king day|kings day; ; on 4 27
may day|mayday|workers day|international workers day|international labour day; 劳动节|五一|五一节|五一劳动节; on 5 1
early may bank holiday|may bank holiday; ; mon 5 1
youth day|star wars day; 青年节|五四青年节; on 5 4
cinco de mayo; ; on 5 5
mother day|mothers day|mothering day; 母亲节; GB IE:easter -21, FR SE:sun 5, ES PT:sun 5 1, MX:on 5 10, sun 5 8
nurses day; 护士节; on 5 12
victoria day; ; mon 5 18
memorial day|spring bank holiday|late may bank holiday; 阵亡将士纪念日; mon 5
children day|childrens day; 儿童节|六一|六一节|六一儿童节; JP KR:on 5 5, TW:on 4 4, on 6 1
environment day|world environment day; 世界环境日; on 6 5
flag day; ; on 6 14
father day|fathers day; 父亲节; AU NZ:sun 9 1, TW:on 8 8, ES IT PT:on 3 19, DE:easter +39, sun 6 15
juneteenth|freedom day|jubilee day; ; on 6 19
midsummer (day); ; on 6 24
canada day; 建党节; on 7 1
independence day; 独立日|美国独立日; local independence day, on 7 4
bastille day; ; on 7 14
army day; 建军节|八一建军节; on 8 1
assumption day; ; on 8 15
summer bank holiday|august bank holiday; ; mon 8
labor day|labour day; ; US CA:mon 9 1, local labor day, local labour day, GB DE NL IE:on 5 1, mon 9 1
grandparents day; ; sun 9 7
teacher day|teachers day; 教师节; TW:on 9 28, on 9 10
national day; ; local national day, on 10 1
golden week|china national day; 国庆|国庆节|十一国庆|十一黄金周; on 10 1
german unity day; ; on 10 3
columbus day|indigenous peoples day|canadian thanksgiving; 哥伦布日; mon 10 8
; 双十节; on 10 10
; 程序员节; on 10 24
halloween|hallowe en|all hallows eve|reformation day; 万圣节|万圣夜|万圣节前夜; on 10 31
all saints (day)|all saint day|all hallows (day)|day of the dead; 诸圣节; on 11 1
all souls (day); ; on 11 2
election day; ; tue 11 2
bonfire night|guy fawkes (day)|guy fawkes night; ; on 11 5
remembrance sunday; ; sun 11 8
veterans day|veteran day|remembrance day|armistice day; 退伍军人节; on 11 11
singles day|double eleven; 光棍节|双十一|双11; on 11 11
thanksgiving (day)|thanks giving (day)|turkey day; 感恩节; CA:mon 10 8, thu 11 22
thanksgiving eve; ; thu 11 22 -1
black friday; 黑色星期五|黑五; thu 11 22 +1
small business saturday; ; thu 11 22 +2
cyber monday; 网络星期一; thu 11 22 +4
giving tuesday; ; thu 11 22 +5
advent sunday|first sunday of advent; ; sun 11 27
st andrew day|st andrews day; ; on 11 30
st nicholas day; ; on 12 6
; 双十二|双12; on 12 12
christmas eve|xmas eve; 平安夜|圣诞夜; on 12 24
christmas (day)|xmas (day)|x mas; 圣诞节|圣诞|耶诞节; on 12 25
boxing day|st stephen day|kwanzaa; 节礼日; on 12 26
chinese new year (day)|lunar new year|spring festival|seollal; 春节|过年|今年过年|农历新年|大年初一|年初一; lunar 1 1
chinese new year eve|lunar new year eve; 除夕|除夕夜|大年三十|年三十|大年夜; lunar 1 1 -1
lantern festival; 元宵节|元宵|上元节; lunar 1 15
; 龙抬头|二月二; lunar 2 2
buddha birthday|buddhas birthday; 佛诞|佛诞节; lunar 4 8
dragon boat (festival)|dragon boat day|duanwu; 端午节|端午|端阳节; lunar 5 5
qixi (festival)|chinese valentine day; 七夕|七夕节|乞巧节; lunar 7 7
ghost festival|hungry ghost festival; 中元节|鬼节|七月半; lunar 7 15
mid autumn festival|mid autumn day|moon festival|mooncake festival|chuseok; 中秋节|中秋; lunar 8 15
double ninth (festival)|chongyang (festival); 重阳节|重阳; lunar 9 9
; 寒衣节; lunar 10 1
; 下元节; lunar 10 15
laba festival; 腊八节|腊八; lunar 12 8
; 小年|小年夜; lunar 12 23
qingming (festival)|ching ming (festival)|tomb sweeping day; 清明节|清明; term 15
; 寒食节; term 15 -1
spring equinox|vernal equinox; 春分; term 0
summer solstice; 夏至; term 90
autumn equinox|autumnal equinox|fall equinox; 秋分; term 180
winter solstice|dongzhi; 冬至|冬至节; term 270
; 立春; term 315
; 雨水节气; term 330
; 惊蛰; term 345
; 谷雨; term 30
; 立夏; term 45
; 小满; term 60
; 芒种; term 75
; 小暑; term 105
; 大暑; term 120
; 立秋; term 135
; 处暑; term 150
; 白露; term 165
; 寒露; term 195
; 霜降; term 210
; 立冬; term 225
; 小雪节气; term 240
; 大雪节气; term 255
; 小寒; term 285
; 大寒; term 300
ramadan|ramadhan; 斋月; hijri 9 1
eid|eid al fitr|eid ul fitr; 开斋节; hijri 10 1
eid al adha|eid ul adha; 古尔邦节|宰牲节; hijri 12 10
islamic new year; ; hijri 1 1
ashura; ; hijri 1 10
purim; ; hebrew -193
passover|pesach; 逾越节; hebrew -163
shavuot; ; hebrew -113
rosh hashanah|rosh hashana|jewish new year; ; hebrew
yom kippur; 赎罪日; hebrew +9
sukkot; ; hebrew +14
hanukkah|chanukah|hanukah; 光明节; hanukkah
diwali|deepavali|divali; 排灯节; public IN diwali, public SG deepavali
holi; 洒红节; public IN holi
dussehra|dasara; ; public IN dussehra
vaisakhi|baisakhi; ; on 4 14
vesak (day)|wesak; 卫塞节; public SG vesak
songkran; 泼水节; on 4 13
"""
ENGLISH, CHINESE = 0, 1

_J2000 = 2451545.0
_TO_BEIJING_DAY = 8 / 24 - 70 / 86400 - 1721424.5  # the zone, dynamical time, and where ordinals begin
_LUNATION = 29.530588861
_FIRST_NEW_MOON = 2451550.09766
_YEAR = 365.2422
# Amplitude in days, then the multiples of the sun's anomaly, the moon's anomaly and the moon's latitude.
_MOON_TERMS = (
    (-0.40720, 0, 1, 0),
    (0.17241, 1, 0, 0),
    (0.01608, 0, 2, 0),
    (0.01039, 0, 0, 2),
    (0.00739, -1, 1, 0),
    (-0.00514, 1, 1, 0),
    (0.00208, 2, 0, 0),
    (-0.00111, 0, 1, -2),
    (-0.00057, 0, 1, 2),
    (0.00056, 1, 2, 0),
    (-0.00042, 0, 3, 0),
    (0.00042, 1, 0, 2),
    (0.00038, 1, 0, -2),
    (-0.00024, -1, 2, 0),
)

_WEEKDAYS = [name[:3] for name in WEEKDAYS]
_HIJRI_EPOCH = 227015
_HEBREW_EPOCH = -1373427


def named(language: int) -> dict[str, str]:
    """Names, parted by `|`, and their rule."""
    rows = (line.split(";") for line in _TABLE.strip().splitlines())
    return {"|".join(_spellings(row[language].strip())): row[2].strip() for row in rows if row[language].strip()}


def _spellings(names: str) -> Iterator[str]:
    for name in names.split("|"):
        short, _, optional = name.partition(" (")
        yield short
        if optional:
            yield f"{short} {optional[:-1]}"


def _new_moon(lunation: int) -> int:
    """The ordinal of the day in Beijing."""
    sun = radians(2.5534 + 29.1053567 * lunation)
    moon = radians(201.5643 + 385.81693528 * lunation)
    latitude = radians(160.7108 + 390.67050284 * lunation)
    correction = sum(size * sin(a * sun + b * moon + c * latitude) for size, a, b, c in _MOON_TERMS)
    return floor(_FIRST_NEW_MOON + _LUNATION * lunation + correction + _TO_BEIJING_DAY)


def _sun_longitude(julian_day: float) -> float:
    centuries = (julian_day - _J2000) / 36525
    anomaly = radians(357.52911 + 35999.05029 * centuries)
    centre = (
        (1.914602 - 0.004817 * centuries) * sin(anomaly) + 0.019993 * sin(2 * anomaly) + 0.000289 * sin(3 * anomaly)
    )
    nutation = 0.00569 + 0.00478 * sin(radians(125.04 - 1934.136 * centuries))
    return 280.46646 + 36000.76983 * centuries + centre - nutation


def solar_term(year: int, longitude: int) -> date:
    """The day in `year` on which the sun reaches `longitude` degrees."""
    julian_day = _J2000 + (year - 2000 + (longitude - 280) % 360 / 360) * _YEAR
    for _ in range(4):
        julian_day += ((longitude - _sun_longitude(julian_day) + 180) % 360 - 180) * _YEAR / 360
    return date.fromordinal(floor(julian_day + _TO_BEIJING_DAY))


def _solstice_lunation(year: int) -> int:
    solstice = solar_term(year, 270).toordinal()
    lunation = floor((solstice - _TO_BEIJING_DAY - _FIRST_NEW_MOON) / _LUNATION) + 1
    return max(earlier for earlier in range(lunation, lunation - 3, -1) if _new_moon(earlier) <= solstice)


@lru_cache(maxsize=64)
def _months(year: int) -> dict[int, tuple[int, int]]:
    """Each month's first day and length, from the eleventh month of the year before. Leap months are left out."""
    starts = [_new_moon(lunation) for lunation in range(_solstice_lunation(year - 1), _solstice_lunation(year) + 1)]
    months = [(start, after - start) for start, after in pairwise(starts)]
    if len(months) == 13:
        # The leap month is the first that holds no principal term.
        terms = [solar_term(year, longitude).toordinal() for longitude in range(0, 360, 30)]
        months.remove(min(month for month in months[1:] if not any(0 <= term - month[0] < month[1] for term in terms)))
    return {(index + 10) % 12 + 1: month for index, month in enumerate(months)}


def lunar_day(year: int, month: int, day: int) -> date:
    """A thirtieth that the month lacks is its last day, as 大年三十 is."""
    start, length = _months(year + (month >= 11))[month]
    return date.fromordinal(start + min(day, length) - 1)


def day_in(rules: str, year: int, country: str | None) -> date | None:
    """The first of the rules that applies in `country`."""
    for rule in rules.split(","):
        countries, _, rule = rule.strip().rpartition(":")
        if (not countries or (country or "-").upper() in countries) and (day := _day(rule.split(), year, country)):
            return day
    return None


def _day(words: list[str], year: int, country: str | None) -> date | None:
    if words[-1][0] in "+-":
        day = _day(words[:-1], year, country)
        return day and add_days(day, int(words[-1]))
    if words[0] in ("local", "public"):
        return _public(country if words[0] == "local" else words.pop(1), " ".join(words[1:]), year)
    return _computed(words[0], [int(word) for word in words[1:]], year)


def _public(country: str | None, name: str, year: int) -> date | None:
    return holiday_named(country, name, year) if country else None


def _computed(kind: str, numbers: list[int], year: int) -> date:
    if kind in _WEEKDAYS:
        return _nth_weekday(year, _WEEKDAYS.index(kind), *numbers)
    if kind in ("lunar", "term"):
        return lunar_day(year, *numbers) if kind == "lunar" else solar_term(year, *numbers)
    if kind in ("easter", "orthodox"):
        from dateutil import easter

        return easter.easter(year, 3 if kind == "easter" else 2)
    if kind == "hebrew":
        return _rosh_hashanah(year)
    if kind == "hanukkah":
        return _hanukkah(year)
    return _hijri(year, *numbers) if kind == "hijri" else date(year, *numbers)


def _nth_weekday(year: int, weekday: int, month: int, earliest: int = 0) -> date:
    if not earliest:
        return on_or_before(month_end(year, month), weekday)
    return on_or_after(date(year, month, earliest), weekday)


def _hijri(year: int, month: int, day: int) -> date:
    """By the tabular calendar; a sighting of the moon may move it by a day."""
    about = (date(year, 1, 1).toordinal() - _HIJRI_EPOCH) * 30 // 10631
    into_year = (59 * (month - 1) + 1) // 2 + day - 1
    days = (_HIJRI_EPOCH + 354 * (n - 1) + (3 + 11 * n) // 30 + into_year for n in range(about, about + 4))
    return min(found for found in map(date.fromordinal, days) if found.year >= year)


def _elapsed(hebrew_year: int) -> int:
    months = (235 * hebrew_year - 234) // 19
    days = 29 * months + (12084 + 13753 * months) // 25920
    return days + ((3 * (days + 1)) % 7 < 3)


def _rosh_hashanah(year: int) -> date:
    before, this, after = (_elapsed(year + 3761 + step) for step in (-1, 0, 1))
    return date.fromordinal(_HEBREW_EPOCH + this + (2 if after - this == 356 else this - before == 382))


def _hanukkah(year: int) -> date:
    new_year = _rosh_hashanah(year)
    long_heshvan = (_rosh_hashanah(year + 1) - new_year).days % 10 == 5
    return add_days(new_year, 83 + long_heshvan)
