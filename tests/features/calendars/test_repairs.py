import pytest

from aldus_cli.features.calendars.expansion import expand
from aldus_cli.model.errors import Refused
from tests.features.calendars.test_expansion import BERLIN, GOOD, MARCH, NINE, read
from tests.support.feeds import calendar, event

TEXT = calendar(event("Café – Größe", NINE, uid="1")).decode()


@pytest.mark.parametrize(
    "content",
    [
        *(TEXT.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")),
        *(TEXT.replace("\r\n", end).encode() for end in ("\n", "\r", "\r\r\n", "\n\n", " \r\n", "\n    ")),
        TEXT.encode().replace(b"\xc3\xa9", b"\xc3\r\n \xa9"),
        TEXT.replace("BEGIN:VEVENT", "begin:vevent").replace("SUMMARY", "Summary").encode(),
        f"\n\n{TEXT}\x1a".encode(),
    ],
    ids=lambda _: "",
)
def test_files_as_people_save_them(content):
    assert expand(content, *MARCH, BERLIN) == expand(TEXT.encode(), *MARCH, BERLIN)
    assert expand(content, *MARCH, BERLIN).events[0].title == "Café – Größe"


def test_a_file_from_chinese_windows():
    assert (
        expand(calendar(event("项目周会", NINE)).decode().encode("gbk"), *MARCH, BERLIN).events[0].title == "项目周会"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<!doctype html>\n<title>Sign in</title>", "web page"),
        (b'{"error": "expired"}', "no BEGIN:VCALENDAR"),
        (b"PK\x03\x04\x14\x00", "zip archive"),
        (calendar(GOOD) + calendar(GOOD)[:10], "cut off"),
        (calendar(GOOD)[:-15] + calendar(GOOD), "cut off"),
    ],
)
def test_what_is_no_calendar_is_refused(content, cause):
    with pytest.raises(Refused, match=cause):
        expand(content, *MARCH, BERLIN)


def test_every_truncation_is_refused_and_an_empty_calendar_is_not():
    whole = calendar(GOOD).strip()
    for length in range(len(whole)):
        with pytest.raises(Refused):
            expand(whole[:length], *MARCH, BERLIN)
    assert read() == []


@pytest.mark.parametrize("last", [b"END:VCALENDARD", b"END:VCALENDER", b"EDN;VCALENDAR", b"END:VCALENDAR\xff\0\0<br>"])
def test_a_garbled_last_line_costs_no_event(last):
    assert expand(TEXT.encode().replace(b"END:VCALENDAR", last), *MARCH, BERLIN) == expand(
        TEXT.encode(), *MARCH, BERLIN
    )


def test_a_character_that_a_server_cut_in_two_costs_no_event(cli):
    event = "BEGIN:VEVENT\nUID:{0}\nDTSTART:20260311T1{0}0000Z\nSUMMARY:{1}\nDESCRIPTION:déjà\nEND:VEVENT\n"
    events = event.format(1, "Réunion d’équipe").encode() + event.format(2, "周会").encode().replace(b"\xa0\n", b"\n")
    (file := cli.root / "cut.ics").write_bytes(b"BEGIN:VCALENDAR\n" + events + b"END:VCALENDAR\n")
    cli("calendar", "add", file)
    assert [one["title"] for one in cli.json("calendar", "events")] == ["Réunion d’équipe", "周会"]


def test_one_stray_byte_does_not_garble_the_other_titles():
    titles = ["Büro aufräumen", "Café", "Tom?s call"]
    content = calendar(*(event(title, NINE, uid=title) for title in titles)).replace(
        b"SUMMARY:Tom?", b"SUMMARY:Tom\x92"
    )
    assert {one.title for one in expand(content, *MARCH, BERLIN).events} == {*titles[:2], "Tom\ufffds call"}
