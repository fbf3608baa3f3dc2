import gzip
import os
import socket
import threading
import time
from base64 import b64encode
from contextlib import suppress

import pytest

from aldus_cli.features.calendars.sources import MAX_BYTES, Document, describe, fetch, is_feed, normalise
from aldus_cli.model.errors import Refused
from tests.support.feeds import Certificate, FeedServer, calendar, event

BODY = calendar(event("Dentist", "DTSTART:20260311T090000Z"))
PATH = "/SECRET/basic.ics?key=SECRET"
OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    made = Certificate(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(made.path))
    return made


@pytest.fixture
def https(certificate):
    with FeedServer(certificate) as server:
        yield server


@pytest.fixture
def http():
    with FeedServer() as server:
        yield server


def with_login(url, login="dana:SECRET"):
    return url.replace("://", f"://{login}@")


def refusal(source, call=fetch, **options):
    with pytest.raises(Refused) as caught:
        call(str(source), **options)
    message = str(caught.value)
    assert "SECRET" not in message and "\n" not in message
    assert caught.value.__context__ is None and caught.value.__cause__ is None
    return message


@pytest.mark.parametrize(
    ("source", "url"),
    [
        ("webcal://cal.example/a.ics?k=1", "https://cal.example/a.ics?k=1"),
        (" <HTTPS://Dana:Pw@Cal.Example/A.ics#top>\n", "https://Dana:Pw@cal.example/A.ics"),
        ("https://cal.example/my café/a%40b.ics", "https://cal.example/my%20caf%C3%A9/a%40b.ics"),
        ("http://localhost:5232/a", "http://localhost:5232/a"),
        ("http://[::1]/a", "http://[::1]/a"),
    ],
)
def test_addresses_are_normalised(source, url):
    assert is_feed(source)
    assert normalise(source) == normalise(url) == url


@pytest.mark.parametrize(
    "source",
    [
        "http://cal.example/SECRET",
        "http://127.0.0.1.cal.example/SECRET",
        "http://localhost@cal.example/SECRET",
        "ftp://cal.example/SECRET",
        "file:///SECRET.ics",
        "https:/cal.example/SECRET",
        "https://[cal.example/SECRET",
        "https://cal..example/SECRET",
        "https://dana:SECRET/x@cal.example/",
        "https://cal.example/SECRET\r\nX: 1",
        "cal.example/SECRET/basic.ics",
        "dana:SECRET@cal.example/basic.ics",
        " ",
    ],
)
def test_other_addresses_are_refused_without_being_repeated(source):
    refusal(source, normalise)
    assert "SECRET" not in describe(source).upper()


def test_a_feed_is_described_by_its_host():
    assert describe("webcal://dana:SECRET@cal.example:8443" + PATH) == "cal.example"


def test_paths_become_absolute(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert normalise("a/../work.ics") == normalise("~/work.ics") == str(tmp_path / "work.ics")
    assert not is_feed("work.ics")
    assert describe("/a/\x1b[2Jwork.ics") == "/a/?[2Jwork.ics"


def test_a_file(tmp_path):
    (tmp_path / "work.ical").write_bytes(BODY)
    assert fetch(str(tmp_path / "work.ical")) == [Document("work.ical", BODY)]


def test_a_folder_gives_its_calendar_files_and_nothing_else(tmp_path):
    for name in ("work/b.ics", "work/color", "home/old/A.ICS", "work/._b.ics", ".versions/c.ics"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(BODY)
    os.mkfifo(tmp_path / "pipe.ics")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "gone.ics").symlink_to(tmp_path / "nothing")
    assert fetch(str(tmp_path)) == [Document("home/old/A.ICS", BODY), Document("work/b.ics", BODY)]


def test_paths_that_hold_no_calendar(tmp_path):
    os.mkfifo(tmp_path / "pipe.ics")
    assert "not a regular file" in refusal(tmp_path / "pipe.ics")
    assert "no such file" in refusal(tmp_path / "missing.ics")
    assert [b"VEVENT" in document.content for document in fetch(str(tmp_path))] == [False]


def test_the_size_limit_covers_a_file_and_a_folder_as_a_whole(tmp_path):
    for name in ("a.ics", "b.ics"):
        (tmp_path / name).write_bytes(bytes(MAX_BYTES // 2 + 1))
    assert "20 MB" in refusal(tmp_path)
    os.truncate(tmp_path / "a.ics", MAX_BYTES + 1)
    assert "20 MB" in refusal(tmp_path / "a.ics")


def test_feeds_over_https_webcal_and_loopback_http(https, http):
    url = https.serve(PATH, BODY)
    for source in (url, url.replace("https", "webcal"), http.serve(PATH, BODY)):
        assert fetch(source) == [Document("127.0.0.1", BODY)]


def test_compressed_chunked_and_unmeasured_answers(https):
    zipped = https.serve("/a", gzip.compress(BODY), headers={"Content-Encoding": "gzip"})
    chunked = https.raw("/b", CHUNKED + b"%x\r\n%s\r\n0\r\n\r\n" % (len(BODY), BODY))
    for url in (zipped, chunked, https.raw("/c", OK + b"\r\n" + BODY)):
        assert fetch(url)[0].content == BODY


@pytest.mark.parametrize("trusted", [False, True])
def test_an_unknown_certificate_or_one_for_another_host_is_refused(tmp_path, monkeypatch, certificate, trusted):
    other = Certificate(tmp_path, "127.0.0.2")
    if trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(other.path))
    with FeedServer(other) as server:
        assert "certificate is not trusted" in refusal(with_login(server.serve(PATH, BODY)))
        assert server.requests == []


def test_a_login_follows_redirects_only_on_its_own_server(https, certificate):
    with FeedServer(certificate) as other:
        https.redirect("/b", other.serve("/c", BODY))
        assert fetch(with_login(https.redirect("/a", "/b"), "dana%40cal.example:p%2Fw"))[0].content == BODY
    login = "Basic " + b64encode(b"dana@cal.example:p/w").decode()
    assert [headers["Authorization"] for _, headers in https.requests + other.requests] == [login, login, None]
    assert other.requests[0][1]["Referer"] is None


def test_redirects_never_leave_https(https, http, tmp_path):
    plain = http.serve(PATH, BODY)
    (tmp_path / "SECRET.ics").write_bytes(BODY)
    for target in (plain, plain.replace("http", "ftp"), (tmp_path / "SECRET.ics").as_uri(), ""):
        assert "redirects to" in refusal(https.redirect(PATH, target))
    assert http.requests == []


def test_a_redirect_loop_ends(https):
    assert "more than 5 times" in refusal(https.redirect(PATH, PATH))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (b"HTTP/1.1 401 SECRET\r\n\r\n", "401. The address or its password"),
        (b"HTTP/1.1 404 SECRET\r\n\r\n", "404. The feed may have been moved"),
        (b"HTTP/1.1 503 SECRET\r\n\r\n", "503. Try again"),
        (b"SECRET\r\n", "not valid HTTP"),
        (b"", "closed before"),
        (OK + b"Content-Length: 999\r\n\r\nBEGIN", "closed before"),
        (CHUNKED + b"ff\r\nBEGIN", "closed before"),
        (OK + b"Content-Length: 99999999999\r\n\r\n", "20 MB"),
        (OK + b"\r\n" + gzip.compress(BODY, mtime=0)[:-9], "damaged or cut off"),
    ],
)
def test_bad_answers_name_the_cause_and_keep_the_secret(https, answer, cause):
    assert cause in refusal(with_login(https.raw(PATH, answer)))


def test_endless_and_inflating_answers_stop_at_the_limit(http):
    assert "20 MB" in refusal(http.raw(PATH, OK + b"\r\n", forever=bytes(1 << 20)))
    assert "20 MB" in refusal(http.raw(PATH, CHUNKED + b"-1\r\n", forever=bytes(1 << 20)))
    assert "20 MB" in refusal(http.serve(PATH, gzip.compress(bytes(MAX_BYTES + 1))))


@pytest.mark.parametrize("start", [b"", OK + b"X-Slow: ", OK + b"\r\n", CHUNKED])
@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_dripping_server_cannot_outlast_the_timeout(request, scheme, start):
    url = request.getfixturevalue(scheme).raw(PATH, start, forever=b"1", pause=0.05)
    assert "longer than 0.3 seconds" in refusal(url, timeout=0.3)


def test_a_dripping_handshake_cannot_either():
    def drip():
        with listener.accept()[0] as client, suppress(OSError):
            client.sendall(b"\x16\x03\x03\x10\x00")
            for _ in range(200):
                time.sleep(0.05)
                client.sendall(b"\x02")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, daemon=True).start()
        assert "longer than" in refusal(f"https://127.0.0.1:{listener.getsockname()[1]}{PATH}", timeout=0.5)


def test_a_closed_port_and_a_server_without_tls(http):
    assert "secure connection failed" in refusal(http.serve(PATH).replace("http", "https"), timeout=5)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        assert "connection refused" in refusal(f"https://127.0.0.1:{reserved.getsockname()[1]}{PATH}")
