"""The server's door: statuses, bodies, streams, names, TLS, overload, settings and stopping."""

import csv
import gzip
import http.client
import io
import json
import re
import select
import signal
import socket
import time
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx
import pyarrow.ipc
import pytest

from harness.certificate import make_certificate
from harness.program import PATIENCE_SECONDS, ROOT, Varve
from harness.server import PASSWORD, Caller, Server, wait_until

ORDERS = "id,status\n1,open\n2,shipped\n"
MANY_ROWS = "SELECT range AS n FROM range(300000)"
ENDLESS = "SELECT sum(hash(range)) FROM range(1000000000000000)"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(Varve(tmp_path_factory.mktemp("http"))) as server:
        server.owner.load("orders", ORDERS, key=["id"])
        yield server


@pytest.fixture
def owner(server):
    return server.owner


def outcome(response):
    error = response.json()["error"]
    assert error["message"]
    assert error["hint"]
    return response.status_code, error["code"]


def connect(server):
    address = urlsplit(server.url)
    return socket.create_connection((address.hostname, address.port), PATIENCE_SECONDS)


def begin(server, request, *, version="1.1", **headers):
    """Sends a request's head, but not its body, on a socket of its own."""
    connection = connect(server)
    fields = dict(request.headers) | {k.replace("_", "-"): v for k, v in headers.items()}
    head = f"{request.method} {request.url.raw_path.decode()} HTTP/{version}\r\n"
    head += "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    connection.sendall(f"{head}\r\n".encode())
    return connection


def answer_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response.status, json.loads(response.read())


def figure(server, name):
    page = server.nobody.http.get("/metrics").text
    found = re.search(rf"^{re.escape(name)} (\S+)$", page, re.MULTILINE)
    return float(found[1]) if found else 0


def hold_upload(server):
    """An upload that the server has begun, and whose body is still to be sent."""
    request = server.owner.build("uploads.create", name="a.csv", content=ORDERS)
    connection = begin(server, request, expect="100-continue")
    assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
    return connection


def test_a_status_says_what_was_done(owner):
    assert owner.send("datasets.show", name="orders").status_code == 200
    made = owner.send("uploads.create", name="a.csv", content=ORDERS)
    assert made.status_code == 201
    queued = owner.send("datasets.load", name="statuses", files=[made.json()["id"]])
    assert queued.status_code == 202
    assert owner.http.get(queued.headers["Location"]).json()["id"] == queued.json()["id"]
    assert owner.finished(queued.json())["answer"]["added"] == 2


@pytest.mark.parametrize(
    ("operation", "fields", "expected"),
    [
        ("datasets.show", {"name": "absent"}, (404, "not_found")),
        ("datasets.show", {"name": "orders", "at": "9"}, (404, "no_such_version")),
        ("datasets.show", {"name": "orders", "att": "1"}, (400, "bad_field")),
        ("jobs.show", {"id": "a", "wait": "soon"}, (400, "usage")),
        ("users.add", {"name": "owner"}, (409, "name_taken")),
        ("query.run", {"sql": "SELEC"}, (422, "bad_sql")),
        ("query.run", {"sql": 1}, (400, "bad_field")),
        ("query.run", {"content": "{"}, (400, "bad_json")),
        ("query.run", {"content": "[]"}, (400, "bad_json")),
        ("query.run", {"content": "[" * 100_000}, (400, "bad_json")),
        ("query.run", {"headers": {"Content-Encoding": "br"}}, (415, "unsupported_body")),
        ("datasets.load", {"name": "orders", "content": '{"name": "b"}'}, (400, "bad_field")),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_refusal_has_its_status(owner, operation, fields, expected):
    assert outcome(owner.send(operation, **fields)) == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/api/v1/nothing", (404, "not_found")),
        ("/api/v1/datasets/a%2Fb/c/d/e", (404, "not_found")),
        ("/api/v1/datasets/a%00", (400, "bad_request")),
        ("/api/v1/datasets/a%ff", (400, "bad_request")),
        ("/api/v1/datasets/orders?at=%c3", (400, "bad_request")),
        ("/api/v1/datasets/" + "a" * 9000, (414, "address_too_long")),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_strange_address_is_refused(owner, path, expected):
    assert outcome(owner.http.get(path)) == expected


def test_a_wrong_method_is_told_the_right_ones(owner):
    response = owner.http.put("/api/v1/datasets")
    assert outcome(response) == (405, "wrong_method")
    assert "GET" in response.headers["Allow"].split(", ")
    assert owner.http.post("/healthz").headers["Allow"] == "GET"


def test_head_gives_no_body_and_keeps_the_connection_sound(owner):
    head = owner.http.head("/api/v1/datasets/orders")
    assert (head.status_code, head.content) == (200, b"")
    assert owner("datasets.show", name="orders")["rows"] == 2


def test_a_field_in_the_wrong_place_is_not_passed_over(owner):
    request = owner.build("datasets.edit", sql="DELETE FROM orders")
    request.url = request.url.copy_add_param("dry_run", "true")
    assert outcome(owner.http.send(request)) == (400, "bad_field")


@pytest.mark.parametrize(
    "text",
    [
        "nonsense\r\n\r\n",
        "GET /healthz HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
        "GET /healthz HTTP/1.1\r\nTransfer-Encoding: gzip\r\n\r\n",
        "GET /api/v1/datasets/%4 HTTP/1.1\r\nHost: localhost\r\n\r\n",
    ],
)
def test_malformed_http_gets_a_refusal_too(server, text):
    with connect(server) as connection:
        connection.sendall(text.encode())
        status, answer = answer_on(connection)
    assert (status, answer["error"]["code"]) == (400, "bad_request")


def test_size_and_caller_are_checked_before_a_body_is_asked_for(server):
    for caller, operation, size, expected in [
        (server.owner, "query.run", 18 * 2**20, 413),
        (server.owner, "rows.load", 3 * 2**20, 413),
        (server.nobody, "sessions.create", 2**20, 413),
        (server.nobody, "query.run", 10, 401),
    ]:
        request = caller.build(operation, name="orders")
        with begin(server, request, content_length=size, expect="100-continue") as connection:
            assert connection.recv(12) == b"HTTP/1.1 %d" % expected


def test_a_body_of_unknown_size_is_measured_as_it_comes(owner):
    chunks = (b" " * 2**20 for _ in range(20))
    assert outcome(owner.send("query.run", content=chunks)) == (413, "too_large")
    packed = gzip.compress(b" " * 20 * 2**20)
    response = owner.send("query.run", content=packed, headers={"Content-Encoding": "gzip"})
    assert outcome(response) == (413, "too_large")


def test_a_client_that_is_still_sending_gets_the_refusal(varve):
    with Server(varve, "--quota-mb", 1) as server:
        for content in (b"1" * 30 * 2**20, (b"1" * 2**20 for _ in range(30))):
            response = server.owner.send("uploads.create", name="a.csv", content=content)
            assert outcome(response) == (413, "quota_exceeded")
        request = server.owner.build("uploads.create", name="a.csv")
        with begin(server, request, content_length=2**30, expect="100-continue") as connection:
            assert connection.recv(12) == b"HTTP/1.1 413"


def test_an_upload_may_be_gzipped_and_of_any_content_type(owner):
    headers = {"Content-Encoding": "gzip", "Content-Type": "application/x-www-form-urlencoded"}
    packed = gzip.compress(b"n\n" + b"1\n" * 300_000) + gzip.compress(b"2\n")
    upload = owner("uploads.create", name="a.csv", content=packed, headers=headers)
    assert owner("datasets.load", name="zipped", files=[upload["id"]])["added"] == 300_001
    for broken in (packed[:-5], b"not gzip", packed + b"more"):
        response = owner.send("uploads.create", name="a.csv", content=broken, headers=headers)
        assert outcome(response) == (400, "bad_request")


def test_gzip_may_not_expand_without_end(owner):
    packed = gzip.compress(bytes(2**24)) * 20
    headers = {"Content-Encoding": "gzip"}
    response = owner.send("uploads.create", name="a.csv", content=packed, headers=headers)
    assert outcome(response) == (413, "expands_too_far")


def test_a_form_is_not_taken_for_the_file(owner):
    url = owner.build("uploads.create", name="a.csv").url
    assert outcome(owner.http.post(url, files={"file": b"a\n1\n"})) == (415, "unsupported_body")


def test_the_idempotency_key_header_makes_a_retry_harmless(owner):
    for _ in range(2):
        answer = owner.load("retried", ORDERS, headers={"Idempotency-Key": "first"})
    assert (answer["version"], answer["total"]) == (1, 2)


def test_accept_chooses_the_rows_format(owner):
    def ask(media_type):
        sql = "FROM orders ORDER BY id"
        response = owner.send("query.run", sql=sql, headers={"Accept": media_type})
        assert response.headers["Content-Type"].startswith(media_type)
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert json.loads(response.headers["Varve-Datasets"])["orders"]["version"] == 1
        return response.content

    rows = [{"id": 1, "status": "open"}, {"id": 2, "status": "shipped"}]
    assert ask("text/csv") == ORDERS.encode()
    assert [json.loads(line) for line in ask("application/x-ndjson").splitlines()] == rows
    arrow = ask("application/vnd.apache.arrow.stream")
    assert pyarrow.ipc.open_stream(arrow).read_all().to_pylist() == rows


def test_a_long_answer_streams_whole(server, owner):
    response = owner.send("query.run", sql=MANY_ROWS, format="csv")
    assert response.headers["Transfer-Encoding"] == "chunked"
    assert list(csv.reader(io.StringIO(response.text)))[1:] == [[str(n)] for n in range(300_000)]

    request = owner.build("query.run", sql=MANY_ROWS, format="csv")
    with begin(server, request, version="1.0") as connection:
        connection.sendall(request.content)
        assert connection.makefile("rb").read().partition(b"\r\n\r\n")[2] == response.content


def test_a_stream_that_fails_is_never_taken_for_whole(owner):
    sql = "SELECT CAST(if(range < {}, '1', 'x') AS INT) AS n FROM range(9000000)"
    assert owner.send("query.run", sql=sql.format(0), format="csv").status_code == 422
    with pytest.raises(httpx.TransportError):
        owner.send("query.run", sql=sql.format(8_000_000), format="csv")


def test_a_file_s_name_cannot_leave_its_header(owner):
    export = owner("datasets.export", name="orders", file='ü "a"; b.csv')["export"]
    response = owner.send("exports.download", id=export)
    assert response.text == ORDERS
    assert response.headers["Content-Disposition"] == (
        "attachment; filename=\"____a___b.csv\"; filename*=UTF-8''%C3%BC%20%22a%22%3B%20b.csv"
    )


def test_a_query_stops_when_its_client_leaves(varve):
    with Server(varve, "--query-seconds", 10 * PATIENCE_SECONDS) as server:
        request = server.owner.build("query.run", sql=ENDLESS)
        with begin(server, request) as connection:
            connection.sendall(request.content)
            wait_until(lambda: figure(server, "varve_requests_in_flight") == 2)
        wait_until(lambda: figure(server, "varve_requests_in_flight") == 1)


def test_the_server_answers_only_to_its_own_names(varve):
    flags = ["--public-url", "https://Data.example/", "--allowed-hosts", "inner.example"]
    with Server(varve, *flags, set_up=False) as server:

        def status(path="/auth/methods", **headers):
            return server.nobody.http.get(path, headers=headers).status_code

        assert server.setup_link.startswith("https://data.example/welcome#")
        for host in ("localhost:1", "[::1]", "data.example", "INNER.example:80"):
            assert status(host=host) == 200
        for host in ("other.example", "localhost.example", "127.0.0.1.example", "a@localhost"):
            assert status(host=host) == 403
        assert status("/healthz", host="other.example") == 200
        assert status(origin="https://data.example") == 200
        assert status(host="inner.example", origin="https://inner.example") == 200
        for origin in ("null", "https://other.example", "http://localhost:1"):
            assert status(origin=origin) == 403
        assert status(host="data.example", origin="http://data.example") == 403


@pytest.mark.parametrize(
    ("proxies", "expected"),
    [("10.0.0.1", "127.0.0.1"), ("127.0.0.1", "10.1.2.3"), ("127.0.0.1,10.0.0.0/8", "192.0.2.7")],
)
def test_only_a_trusted_proxy_names_the_caller(varve, proxies, expected):
    with Server(varve, "--trusted-proxies", proxies, set_up=False) as server:
        headers = {"X-Forwarded-For": "192.0.2.1, 192.0.2.7, 10.1.2.3"}
        server.nobody.http.get("/healthz", headers=headers)
    assert [e["address"] for e in server.log() if e.get("route") == "/healthz"] == [expected]


def test_tls(varve):
    certificate, key = make_certificate(varve.folder)
    with Server(
        varve, "--tls-certificate", certificate, "--tls-key", key, ca_file=certificate
    ) as s:
        assert s.url.startswith("https://")
        assert s.owner.load("orders", "n\n" + "1\n" * 500_000)["added"] == 500_000
        assert s.owner.send("query.run", sql=MANY_ROWS, format="csv").text.endswith("\n299999\n")
        signed_in = Caller(s).send("sessions.create", name="owner", password=PASSWORD)
        assert "; Secure" in signed_in.headers["Set-Cookie"]
        with pytest.raises(httpx.TransportError):
            httpx.get(s.url.replace("https", "http"), trust_env=False)
    flags = ["--port", 0, "--tls-certificate", key, "--tls-key", certificate]
    assert varve.refused("serve", *flags)["code"] == "bad_certificate"


def test_idle_connections_keep_nobody_waiting(server, owner):
    with ExitStack() as stack:
        idle = [
            stack.enter_context(begin(server, owner.build("datasets.list"))) for _ in range(300)
        ]
        for connection in idle:
            assert answer_on(connection)[0] in (200, 503)
        assert Caller(server, key=owner.key)("datasets.show", name="orders")["rows"] == 2
        for connection in idle:
            connection.sendall(b"GET /healthz HTTP/1.1\r\n\r\n")
            assert answer_on(connection) == (200, {"status": "ok"})


def test_too_many_requests_get_503_but_monitors_are_answered(varve):
    with Server(varve, "--max-requests", 3) as server:
        with hold_upload(server), hold_upload(server), hold_upload(server):
            response = server.owner.send("datasets.list")
            assert outcome(response) == (503, "overloaded")
            assert response.headers["Retry-After"] == "1"
            assert server.nobody.http.get("/healthz").status_code == 200
        wait_until(lambda: server.owner.send("datasets.list").status_code == 200)


def test_connections_are_bounded_and_idle_ones_make_room(varve):
    with Server(varve, "--max-connections", 3, "--idle-seconds", 2, set_up=False) as server:
        with ExitStack() as stack:
            connections = [stack.enter_context(connect(server)) for _ in range(4)]
            closed, _, _ = select.select(connections, [], [], PATIENCE_SECONDS)
            assert connections[0] not in closed
            assert [connection.recv(1) for connection in connections] == [b""] * 4
        assert server.nobody.http.get("/healthz").status_code == 200


def test_a_slow_client_is_given_up(varve):
    with Server(varve, "--client-seconds", 1) as server:
        with hold_upload(server) as connection:
            assert answer_on(connection)[0] == 408
        with connect(server) as connection:
            connection.sendall(b"GET /healthz HTTP/1.1\r\nA: ")
            for _ in range(8):
                time.sleep(0.25)
                connection.sendall(b"a")
            connection.sendall(b"\r\n\r\n")
            assert answer_on(connection)[0] == 400


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_stop_lets_requests_finish(varve, stop):
    with Server(varve) as server, hold_upload(server) as upload, connect(server) as idle:
        idle.sendall(b"GET /healthz HTTP/1.1\r\n\r\n")
        answer_on(idle)
        server.process.send_signal(stop)
        assert idle.recv(1) == b""
        with pytest.raises(ConnectionRefusedError):
            connect(server)
        upload.sendall(ORDERS.encode())
        assert answer_on(upload)[0] == 201
        assert server.wait() == 0


def test_a_stop_does_not_wait_for_ever(varve):
    patient = 10 * PATIENCE_SECONDS
    flags = ["--shutdown-seconds", 0, "--query-seconds", patient, "--client-seconds", patient]
    with Server(varve, *flags) as server, hold_upload(server):
        request = server.owner.build("query.run", sql=ENDLESS)
        with begin(server, request) as connection:
            connection.sendall(request.content)
            wait_until(lambda: figure(server, "varve_requests_in_flight") == 3)
            server.stop()


def test_a_port_or_a_workspace_is_served_once(server, varve):
    assert varve.refused("serve", "--port", urlsplit(server.url).port)["code"] == "cannot_listen"
    assert server.varve.refused("serve", "--port", 0)["code"] == "already_served"


def test_metrics_count_requests_by_operation_and_status(server, owner):
    name = 'varve_requests_total{operation="datasets.show",status="404"}'
    owner("datasets.list")
    before = figure(server, name)
    owner.refused("datasets.show", name="absent")
    wait_until(lambda: figure(server, name) == before + 1)
    assert figure(server, 'varve_request_duration_seconds_count{operation="datasets.show"}') > 0
    assert "# TYPE varve_jobs_queued gauge" in server.nobody.http.get("/metrics").text


def test_the_log_holds_no_secret(varve):
    with Server(varve) as server:
        session = server.sign_in("owner")
        session.refused("query.run", sql="SELECT 'MARKER'::INT")
        session.refused("datasets.show", name="MARKER", at="MARKER")
        session.http.get("/MARKER?MARKER")
        server.nobody.refused("sessions.create", name="MARKER", password="MARKER")
    token = server.setup_link.partition("#")[2]
    cookie, csrf = session.http.cookies["varve_session"], session.http.headers["X-CSRF-Token"]
    for secret in ("MARKER", PASSWORD, token, server.owner.key, cookie, csrf):
        assert secret not in server.log_file.read_text()
    (entry,) = [entry for entry in server.log() if entry.get("operation") == "datasets.show"]
    assert (entry["route"], entry["status"]) == ("/api/v1/datasets/{name}", 404)
    assert entry["user"] == "owner"


def test_a_failure_names_the_server_s_files_only_in_the_log(varve):
    with Server(varve) as server:
        (varve.workspace / "staging").write_text("in the way")
        response = server.owner.send("uploads.create", name="a.csv", content=ORDERS)
    assert outcome(response) == (500, "io_failed")
    assert str(varve.workspace) not in response.text
    assert any(str(varve.workspace) in entry.get("message", "") for entry in server.log())


def test_flags_override_variables_which_override_the_file(varve):
    varve.workspace.mkdir()
    (varve.workspace / "varve.toml").write_text('public_url = "http://file.example"\n')

    def link(*flags):
        with Server(varve, *flags, set_up=False) as server:
            return server.setup_link

    assert link().startswith("http://file.example/")
    other = varve.write("other.toml", 'public_url = "http://other.example"\n')
    assert link("--config", other).startswith("http://other.example/")
    varve.environment["VARVE_PUBLIC_URL"] = "http://variable.example"
    assert link().startswith("http://variable.example/")
    assert link("--public-url", "http://flag.example").startswith("http://flag.example/")


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("quota = 1", "quota_mb"),
        ('cache_mb = "much"', "cache_mb"),
        ("job_workers = 0", "from 1 to 256"),
        ("session_hours = 1.5", "session_hours"),
        ("host", "Line 1"),
        ('public_url = "data.example"', "public_url"),
        ('tls_key = "key.pem"', "tls_certificate"),
        ('trusted_proxies = ["10.0.0.0/33"]', "trusted_proxies"),
        ('allowed_hosts = ["https://a.example"]', "allowed_hosts"),
        ('oidc_issuer = "http://a.example"\noidc_client_id = "a"', "https"),
        ("oidc_client_secret = 123456", "in quotes"),
    ],
)
def test_a_senseless_setting_is_refused(varve, line, complaint):
    error = varve.refused("serve", "--port", 0, "--config", varve.write("varve.toml", line))
    assert error["code"] == "bad_setting"
    assert complaint in error["message"] + error["hint"]


def test_every_setting_is_documented_and_no_secret_is_a_flag(varve):
    hint = varve.refused("serve", "--config", varve.write("varve.toml", "zzz = 1"))["hint"]
    settings = hint.removeprefix("The fields are ").removesuffix(".").split(", ")
    page = (ROOT / "docs/server.md").read_text().partition("## Settings")[2].partition("\n## ")[0]
    assert re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE) == settings
    assert varve.refused("serve", "--oidc-client-secret", "a", status=2)["code"] == "usage"


def test_serve_says_where_it_is(varve):
    with varve.start("serve", "--port", 0) as process:
        lines = [process.stdout.readline() for _ in range(3)]
        process.terminate()
    url = re.fullmatch(rf"Serving {varve.workspace} at (http://127\.0\.0\.1:\d+)\n", lines[0])[1]
    assert lines[2].startswith(f"  varve login {url}/welcome#")
    assert process.returncode == 0
