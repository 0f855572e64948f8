"""`varve --server` says and does what `varve` does on a folder."""

import json
import os
import pty
import pwd
import re
import shutil
import signal
import socket
import stat
from pathlib import Path

import pytest

from harness.certificate import make_certificate
from harness.program import PATIENCE_SECONDS, ROOT, Varve
from harness.server import PASSWORD, Caller, Server, wait_until

# Each runs on a folder and on a server, in this order.
LINES = """
varve list
varve create orders --structure examples/orders.structure.json
varve load customers examples/customers.csv --key customer_id
varve create orders --structure examples/orders.structure.json
varve inspect examples/orders.csv
varve load orders examples/orders.csv --as-of 2025-01-01
varve load orders examples/orders_update.csv --dry-run
varve load orders examples/orders_update.csv
varve load orders examples/orders_bad.csv
varve --json load orders examples/orders_bad.csv
varve load orders examples/orders_bad.csv --rejects bad.csv; cat bad.csv
varve load orders examples/absent.csv
varve load Orders examples/orders.csv
varve load piped - < examples/products.json
mkdir parts; echo $'n\\n1' > parts/a.csv; echo $'n\\n2' > 'parts/ü &?.csv'; varve load parts parts
varve query 'FROM orders ORDER BY 1' --at orders=1
varve query 'FROM orders ORDER BY 1' --format csv
varve query 'FROM orders WHERE false' --format jsonl
varve query 'FROM orders ORDER BY 1' --format json
varve --json query 'FROM orders ORDER BY 1' --format csv
varve query 'FROM range(200000)' --format csv | md5sum
varve query 'FROM range(2000000)' --format csv | head -2
varve query 'FROM order'
varve query 'SELECT nothing FROM orders' --format csv
varve edit "DELETE FROM parts WHERE n = 1"
varve diff orders
varve diff orders 1 2 --output changes.csv; cat changes.csv
varve row orders 1001
mkdir out; varve export orders out/orders.csv --at 1; cat out/orders.csv
varve --json export orders out/orders.parquet
varve export orders absent/orders.csv
varve export absent kept.csv; ls -A . out
varve restore orders 1
varve show 'a/b'
varve alter orders
varve verify orders
varve trash parts
varve query 'FROM parts'
varve untrash parts
varve list
"""


@pytest.fixture
def server(varve):
    with Server(varve) as server:
        yield server


def client_of(server, root, key=None):
    """The program on another machine, which has no workspace."""
    client = Varve(root / "client")
    client.environment["VARVE_SERVER"] = server.url
    if key:
        client.environment["VARVE_KEY"] = key
    return client


@pytest.fixture
def client(server, tmp_path):
    return client_of(server, tmp_path, server.owner.key)


def without_accidents(text):
    """Without moments, ids and the author, and the spacing that follows from them."""
    text = re.sub(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:[\d.]+Z?|\"age_seconds\":\d+", "MOMENT", text)
    text = re.sub(r"[0-9a-f]{8}-[0-9a-f-]{27}", "ID", text)
    text = re.sub(rf"\b(owner|{pwd.getpwuid(os.getuid()).pw_name})\b", "AUTHOR", text)
    return re.sub(r"([ -])\1+", r"\1", text)


def test_commands_give_the_same_output_and_status(server, client, tmp_path):
    local = Varve(tmp_path / "local")
    statuses = set()
    for side in (local, client):
        shutil.copytree(ROOT / "examples", side.folder / "examples")
    for line in LINES.strip().split("\n"):
        here, there = local.shell(line), client.shell(line)
        assert without_accidents(there.stdout) == without_accidents(here.stdout), line
        assert there.returncode == here.returncode, line
        statuses.add(here.returncode)
    assert statuses == {0, 1, 2}
    assert not client.workspace.exists()
    assert server.owner("exports.list")["exports"] == []


def test_a_folder_of_the_server_cannot_be_named(client):
    assert client.refused("adopt", "adopted", client.folder)["code"] == "folder_only"


def test_a_flag_for_a_folder_beats_the_variable_for_a_server(client):
    client("-w", "mine", "load", "mine", client.write("a.csv", "n\n1\n"))
    assert client("list")["datasets"] == []
    client.refused("-w", "mine", "--server", client.environment["VARVE_SERVER"], "list", status=2)


def test_a_load_that_needs_approval_says_that_it_waits(server, tmp_path):
    server.owner.load("orders", "id\n1\n")
    client = client_of(server, tmp_path, server.add_user("editor", "editor").key)
    done = client.run("load", "orders", client.write("a.csv", "id,more\n2,3\n"), "--add-columns")
    assert (done.returncode, "waits for approval" in done.stdout) == (0, True), done


def test_ctrl_c_cancels_the_job(server, client):
    sql = "SELECT sum(hash(range)) FROM range(1000000000000000)"
    with client.start("exports", "create", sql, "a.csv") as process:
        wait_until(lambda: any(entry.get("operation") == "jobs.show" for entry in server.log()))
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_SECONDS) == 1
    assert server.owner("jobs.list")["jobs"][0]["state"] == "cancelled"


def test_a_broken_stream_is_a_failure(client):
    sql = "SELECT CAST(if(range < 8000000, '1', 'x') AS INT) FROM range(9000000)"
    done = client.run("query", sql, "--format", "csv")
    assert (done.returncode, "incomplete" in done.stderr) == (3, True)


def test_a_server_that_is_not_there_is_a_failure(varve):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        assert varve.refused("--server", url, "list", status=3)["code"] == "unreachable"
    assert varve.refused("--server", "localhost", "list", status=2)["code"] == "usage"


def test_a_file_that_is_given_goes_to_standard_output_or_to_a_file(server, client):
    server.owner.load("orders", "id\n1\n")
    export = server.owner("datasets.export", name="orders", file="a.csv")["export"]
    assert client.run("exports", "download", export).stdout == "id\n1\n"
    assert client("exports", "download", export, "-o", "b.csv") == {"file": "b.csv", "bytes": 5}
    client.refused("exports", "download", "absent", "-o", "b.csv")
    assert [file.read_text() for file in client.folder.iterdir()] == ["id\n1\n"]


def saved_logins(client):
    return list(Path(client.environment["HOME"]).glob(".config/varve/*"))


def test_from_the_set_up_link_to_logout(varve, tmp_path):
    certificate, key = make_certificate(varve.folder)
    tls = ["--tls-certificate", certificate, "--tls-key", key]
    with Server(varve, *tls, set_up=False, ca_file=certificate) as server:
        client = client_of(server, tmp_path)
        login = ["login", server.setup_link, "--name", "owner"]
        assert client.run(*login, stdin=PASSWORD).returncode == 3
        done = client.run(*login, "--ca-file", certificate, stdin=PASSWORD)
        assert done.stdout.startswith(f"Signed in to {server.url} as owner."), done.stderr
        (file,) = saved_logins(client)
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        first = Caller(server, key=json.loads(file.read_text())["key"])

        link = re.search(r"https://\S+", client.run("users", "add", "analyst").stdout)[0]
        assert client.run("login", link, stdin=PASSWORD).returncode == 0
        first.refused("sessions.show", status=401)
        assert client.refused("users", "add", "other")["code"] == "forbidden"

        second = Caller(server, key=json.loads(file.read_text())["key"])
        assert client("logout")["revoked"]
        second.refused("sessions.show", status=401)
        assert saved_logins(client) == []


def test_login_takes_a_password_or_a_key(server, tmp_path):
    client = client_of(server, tmp_path)
    assert client.refused("list")["code"] == "unauthenticated"
    assert client.run("login", stdin="owner\nwrong\n").returncode == 1
    assert client.run("login", "--with-key", stdin="wrong\n").returncode == 1
    assert "never a flag" in client.refused("login", "--password", "a", status=2)["message"]
    assert saved_logins(client) == []
    assert client.run("login", stdin=f"owner\n{PASSWORD}\n").returncode == 0
    assert client.run("login", "--with-key", stdin=server.owner.key).returncode == 0
    assert client("list")["datasets"] == []
    assert not client("logout")["revoked"]
    assert server.owner("sessions.show")["name"] == "owner"


def test_a_password_is_not_shown_as_it_is_typed(server, tmp_path):
    client = client_of(server, tmp_path)
    ours, theirs = pty.openpty()
    with client.start("login", "--name", "owner", stdin=theirs, stderr=theirs) as process:
        assert os.read(ours, 100) == b"Password: "
        os.write(ours, f"{PASSWORD}\n".encode())
        assert process.wait(PATIENCE_SECONDS) == 0
    assert os.read(ours, 100) == b"\r\n"
    os.write(ours, b"shown")
    assert os.read(ours, 100) == b"shown"
    os.close(ours)
    os.close(theirs)


def test_a_group_s_name_runs_its_list(client):
    assert client("users") == client("users", "list")
    assert "Did you mean add?" in client.refused("users", "ad", status=2)["hint"]
    assert "users add" in client.run("users", "--help").stdout
