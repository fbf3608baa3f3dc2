import hashlib
import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from aldus_cli import Aldus, settings
from aldus_cli.servers import client as transport

# All else is the owner's. A new route is added here only after a look at what it gives away.
OPEN_TO_ASSISTANTS = {
    *("health", "capture", "search", "list_records", "show", "list_projects", "get_project", "today", "now", "week"),
    *("streams", "list_memories", "add_memory", "memory_versions", "context", "list_actions", "propose", "withdraw"),
    *("autonomy", "permissions", "steps", "activity", "list_people", "get_person"),
    *("named", "list_away", "time_worked", "day"),
}


@pytest.fixture(scope="module")
def http(shared):
    return shared.http("owner")


def problem(response):
    [(name, error)] = response.json().items()
    assert (name, set(error), response.headers["content-type"]) == ("error", {"type", "message"}, "application/json")
    return response.status_code, error["type"]


def filled(path):
    return re.sub(r"{\w+}", "999999", path)


def at_once(jobs):
    start = Barrier(len(jobs))
    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(lambda job: (start.wait(60), job())[1], jobs))


def test_the_document_covers_each_part_of_the_vault(shared):
    parts = (
        "inputs enrichment records projects plan memories search streams actions autonomy permissions activity export"
    )
    assert {path.split("/")[2] for _, path, _ in shared.routes} >= set(parts.split())
    assert {one["operationId"] for _, _, one in shared.routes if "security" not in one} == {"health"}


def test_every_route_but_health_needs_a_token(shared):
    nobody, secret = shared.http(), shared.tokens["owner"]
    assert nobody.get("/v1/health").json() == {"status": "ok"}
    for method, path, _ in [*shared.routes, ("GET", "/v1/openapi.json", None), ("GET", "/docs", None)]:
        if path != "/v1/health":
            assert problem(nobody.request(method, filled(path))) == (401, "unauthorized"), path
    for wrong in ("Bearer", f"Bearer {secret}x", f"Basic {secret}", secret, "Bearer é".encode("latin-1")):
        response = nobody.get("/v1/plan", headers={"Authorization": wrong})
        assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")


def test_an_assistants_token_is_refused_on_the_owners_routes(place):
    assistant = place.http("assistant")
    answers = {one["operationId"]: assistant.request(method, filled(path)) for method, path, one in place.routes}
    assert {name for name, answer in answers.items() if "owner's token" not in answer.text} == OPEN_TO_ASSISTANTS
    assert {problem(answers[name]) for name in answers.keys() - OPEN_TO_ASSISTANTS} == {(403, "forbidden")}


def test_a_revoked_token_fails_from_the_next_request(shared, http):
    headers = {"Authorization": f"Bearer {shared.owner.tokens.add('brief').secret}"}
    assert http.get("/v1/autonomy", headers=headers).status_code == 200
    shared.owner.tokens.revoke("brief")
    assert problem(http.get("/v1/autonomy", headers=headers)) == (401, "unauthorized")


def test_a_token_is_shown_once_and_only_its_hash_is_kept(cli, aldus):
    secret, other = (cli("token", "add", *given).out.strip() for given in (["scripts", "--owner"], ["editor"]))
    digest = hashlib.sha256(secret.encode()).hexdigest()
    assert secret != other and len(secret) > 40
    assert [(one["role"], one["secret"]) for one in cli.json("token")] == [("owner", None), ("assistant", None)]
    stored = str(aldus._ws.vault.rows("SELECT * FROM token"))
    assert digest in stored and secret not in stored
    assert not re.search(f"{digest}|{secret}", cli("export").out + cli("log", "--json").out)
    assert "already" in cli.error("token", "add", "editor")
    assert "no token “nobody”" in cli.error("token", "revoke", "nobody")
    cli.error("token", "add", "two\nlines", code=2)


def test_a_restore_does_not_bring_back_a_revoked_token(cli, tmp_path):
    own = settings.load(env=cli.env)
    with Aldus.open(settings=own) as aldus:
        old = aldus.tokens.add("old").secret
        aldus.capture("Buy stamps")
        aldus.backup(tmp_path / "copy.aldus", "marzipan and quince")
        aldus.tokens.revoke("old")
        aldus.capture("Paint the fence")
    Aldus.installation(settings=own).restore(tmp_path / "copy.aldus", "marzipan and quince")
    with Aldus.open(settings=own) as aldus:
        assert ([one.text for one in aldus.records.find()], aldus.tokens.holder(old)) == (["Buy stamps"], None)


def test_it_answers_only_to_its_own_names(http):
    for host in ("localhost:1", "LOCALHOST", "[::1]:8765", "vault.example"):
        assert http.get("/v1/health", headers={"Host": host}).status_code == 200
    for host in ("other.example", "localhost.other.example", "other.example@localhost", "localhost/x", "[", ""):
        assert problem(http.get("/v1/health", headers={"Host": host})) == (421, "wrong_host")


def test_only_a_page_that_was_allowed_may_call_it(shared, http):
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    for origin in ("https://other.example", "https://app.example.other.example", "null", shared.url):
        for response in (
            http.get("/v1/autonomy", headers={"Origin": origin}),
            http.options("/v1/inputs", headers={"Origin": origin, **asking}),
        ):
            assert problem(response) == (403, "forbidden")
            assert "access-control-allow-origin" not in response.headers
    nobody, allowed = shared.http(), {"Origin": "https://app.example"}
    answers = [
        nobody.options("/v1/inputs", headers=allowed | asking),
        nobody.get("/v1/autonomy", headers=allowed),
        http.get("/v1/autonomy", headers=allowed),
    ]
    assert [one.status_code for one in answers] == [200, 401, 200]
    assert {one.headers["access-control-allow-origin"] for one in answers} == {"https://app.example"}


def test_a_body_that_is_too_large_is_refused_whether_or_not_it_says_so(place, http):
    body, as_json = json.dumps({"text": "x" * 2**21}).encode(), {"Content-Type": "application/json"}
    for content in (body, iter([body[: 2**20], body[2**20 :]])):
        assert problem(http.post("/v1/inputs", content=content, headers=as_json)) == (413, "too_large")
    assert http.post("/v1/inputs", content=iter([b'{"text": "Buy ', b'stamps"}']), headers=as_json).status_code == 200


def test_a_request_that_is_cut_off_is_not_carried_out(place, http):
    task = place.owner.capture("Buy stamps").commitments[0].id
    place.owner.work.start(task)
    head = f"POST /v1/work/stop HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {place.tokens['owner']}\r\n"
    with socket.create_connection(("127.0.0.1", http.base_url.port), timeout=60) as connection:
        connection.sendall(f"{head}Content-Length: 20\r\n\r\n".encode())
        connection.shutdown(socket.SHUT_WR)
        connection.recv(1)
    assert all(http.get(f"/v1/records/{task}").json()["started_at"] for _ in range(3))


def test_lists_are_paged_and_the_client_fetches_every_page(place, http, monkeypatch):
    for text in ("Buy stamps", "Paint the fence", "Tune the piano", "Wash the car"):
        place.owner.capture(text)
    pages = [http.get("/v1/records", params={"limit": 2, "offset": offset}).json() for offset in (0, 2, 4)]
    assert [(len(page["items"]), page["next_offset"]) for page in pages] == [(2, 2), (2, None), (0, None)]
    monkeypatch.setattr(transport, "_PAGE", 3)
    client = place.client("owner")
    assert [one.id for one in client.records.find()] == [one.id for one in place.owner.records.find()]
    assert client.history.log(limit=7) == place.owner.history.log(limit=7)
    assert client.inputs.find(limit=4) == place.owner.inputs.find(limit=4)
    reads = [(path, one["responses"]["200"]) for method, path, one in place.routes if method == "GET"]
    assert [path for path, ok in reads if ok["content"]["application/json"]["schema"].get("type") == "array"] == []


@pytest.mark.parametrize(
    ("method", "path", "body", "expected"),
    [
        ("GET", "/v1/nothing", None, (404, "not_found")),
        ("GET", "/v1/records/999999", None, (404, "not_found")),
        ("GET", f"/v1/records/{10**30}", None, (400, "invalid_input")),
        ("GET", "/v1/records?limit=1001", None, (400, "invalid_input")),
        ("GET", "/v1/records?filter=status:blue", None, (400, "invalid_input")),
        ("DELETE", "/v1/health", None, (405, "method_not_allowed")),
        ("POST", "/v1/work/stop", None, (409, "refused")),
        ("POST", "/v1/actions/1/withdraw", None, (403, "forbidden")),
        ("POST", "/v1/inputs", b"{", (400, "invalid_input")),
        ("POST", "/v1/inputs", b"\xff", (400, "invalid_input")),
        pytest.param("POST", "/v1/inputs", b"[" * 100_000, (400, "invalid_input"), id="nested"),
        ("POST", "/v1/inputs", rb'{"text": "\ud800"}', (400, "invalid_input")),
        ("POST", "/v1/inputs", rb'{"text": "Buy stamps", "\ud800": 1}', (400, "invalid_input")),
    ],
)
def test_errors_share_one_shape(place, http, method, path, body, expected):
    assert problem(http.request(method, path, content=body, headers={"Content-Type": "application/json"})) == expected


def test_a_capture_with_a_key_is_filed_once_even_when_sent_at_once(place, http):
    def send(text="todo: Buy stamps\nnote: The hallway echoes.", door=http):
        return door.post("/v1/inputs", json={"text": text}, headers={"Idempotency-Key": "mail-1"})

    first, *others = (one.json() for one in [*at_once([send] * 6), send()])
    assert others == [first] * 6
    assert (len(first["commitments"]), len(place.owner.records.find())) == (1, 1)
    assert problem(send("Paint the fence")) == (409, "refused")
    assert send("Paint the fence", place.http("assistant")).json()["input_id"] == first["input_id"] + 1


def test_a_port_in_use_is_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another with --port" in cli.error("serve", "--port", taken.getsockname()[1])


def test_eight_clients_capturing_at_once_lose_nothing(place):
    def over_mcp(tools):
        return lambda text: tools("capture", text=text, kind="thought").structured_content["thoughts"][0]["id"]

    def over_http(client):
        return lambda text: client.capture(text, "thought").thoughts[0].id

    with place.mcp("--profile", "capture", name="another") as narrow:
        assert list(narrow.listed()) == ["capture"]
        assert narrow("now").is_error
        doors = [
            over_mcp(place.tools),
            over_mcp(narrow),
            *(over_http(place.client(role)) for role in [*place.tokens] * 3),
        ]
        texts = [[f"Sample {door}x{turn} looks odd" for turn in range(5)] for door in range(8)]
        filed = at_once(
            [lambda d=door, o=own: {d(text): text for text in o} for door, own in zip(doors, texts, strict=True)]
        )
    kept = {one.id: one.text for one in place.owner.records.find(type="thought")}
    assert (len(kept), kept) == (40, {number: text for own in filed for number, text in own.items()})
