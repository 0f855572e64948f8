"""Storage in a bucket: its faults, its keys, and all that a server keeps there."""

import json
import random
import ssl
import threading
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from harness import delta_rs
from harness.certificate import make_certificate
from harness.clustered import PREFIX, Clustered
from harness.program import Varve
from harness.server import Server
from harness.store_proxy import Fault, StoreProxy

MIB = 1 << 20
COMMIT = r"PUT .*/_delta_log/\d+\.json"


@pytest.fixture
def proxy(clustered: Clustered) -> Iterator[StoreProxy]:
    """All of `clustered`'s requests pass through it."""
    with StoreProxy(clustered.minio) as server:
        clustered.environment |= {"AWS_ENDPOINT_URL": server.url, "AWS_MAX_ATTEMPTS": "4"}
        yield server


def ids(varve: Varve, *numbers: int) -> str:
    return varve.write(f"ids-{numbers[0]}.csv", "id\n" + "".join(f"{n}\n" for n in numbers))


def without_keys(varve: Varve) -> None:
    del varve.environment["AWS_ACCESS_KEY_ID"], varve.environment["AWS_SECRET_ACCESS_KEY"]


def test_varve_toml_places_the_tables_and_leaves_none_in_the_folder(clustered: Clustered) -> None:
    del clustered.environment["VARVE_STORAGE"], clustered.environment["VARVE_CATALOG"]
    clustered.workspace.mkdir()
    (clustered.workspace / "varve.toml").write_text(f'storage = "{clustered.storage}/"\n')
    clustered("load", "t", ids(clustered, 1, 2))
    assert clustered("show", "t")["location"].startswith(f"{clustered.storage}/tables/t-")
    assert not (clustered.workspace / "tables").exists()
    delta_rs.check_workspace(clustered)

    (clustered.workspace / "varve.toml").write_text(f'storage = "{clustered.storage}\n')
    assert clustered.refused("list")["code"] == "bad_setting"
    (clustered.workspace / "varve.toml").unlink()
    assert clustered.refused("load", "t", ids(clustered, 3))["code"] == "wrong_storage"


def test_a_fault_in_a_servers_settings_stops_no_command(varve: Varve) -> None:
    varve("load", "t", ids(varve, 1))
    (varve.workspace / "varve.toml").write_text("port = [\n")
    assert varve.rows("FROM t") == [[1]]


@pytest.mark.parametrize("place", ["/tmp/x", "s3://", "s3://b/../c", "s3://key:hidden@b/c"])
def test_a_senseless_place_is_refused(clustered: Clustered, place: str) -> None:
    clustered.environment["VARVE_STORAGE"] = place
    error = clustered.refused("list")
    assert "s3://BUCKET/PREFIX" in error["message"]
    assert "hidden" not in str(error)


def test_a_catalog_keeps_to_its_storage(clustered: Clustered, tmp_path: Path) -> None:
    other = Clustered(tmp_path / "other", clustered.minio, clustered.postgres)
    for each in (clustered, other):
        each("load", "t", ids(each, 1))
    before = other.stored()
    for place in (other.storage, f"{clustered.storage}-misspelt"):
        clustered.environment["VARVE_STORAGE"] = place
        assert clustered.refused("load", "u", ids(clustered, 1))["code"] == "wrong_storage"
        assert clustered.refused("serve", "--port", 0)["code"] == "wrong_storage"
    assert other.stored() == before

    newcomer = other.node("newcomer")
    del newcomer.environment["VARVE_CATALOG"]
    error = newcomer.refused("list")
    assert error["code"] == "catalog_missing"
    assert "varve recover" in error["hint"]

    # A copy that lacks the id is known by its tables.
    other.minio.client.delete_object(**other.place_of("workspace.id"))
    assert newcomer.refused("list")["code"] == "catalog_missing"
    assert other("load", "t", ids(other, 2))["total"] == 2
    assert "workspace.id" in other.stored()


def test_a_folder_that_has_lost_its_catalog_points_to_recover(tmp_path: Path) -> None:
    varve = Varve(tmp_path)
    varve("load", "t", ids(varve, 1))
    for file in varve.workspace.glob("catalog.db*"):
        file.unlink()
    assert "varve recover" in varve.refused("query", "FROM t")["hint"]
    assert varve("load", "u", ids(varve, 2))["version"] == 1


def test_a_store_behind_tls_needs_a_trusted_certificate(
    clustered: Clustered, tmp_path: Path
) -> None:
    certificate, key = make_certificate(tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    proxy = StoreProxy(clustered.minio)
    proxy.socket = tls.wrap_socket(proxy.socket, server_side=True)
    address = proxy.url.replace("http:", "https:")
    clustered.environment |= {"AWS_ENDPOINT_URL": address, "AWS_MAX_ATTEMPTS": "1"}
    with proxy:
        assert "certificate" in clustered.refused("list", status=3)["message"]
        clustered.environment["AWS_CA_BUNDLE"] = str(certificate)
        with Server(clustered) as server:
            server.owner.load("t", "id\n1\n")
            assert server.owner("query.run", sql="FROM t")["rows"] == [[1]]


def test_a_store_that_ignores_the_condition_is_refused(
    clustered: Clustered, proxy: StoreProxy
) -> None:
    clustered("load", "t", ids(clustered, 1))
    before = clustered.stored()
    proxy.drops_conditions = True
    for command in (("load", "t", ids(clustered, 2)), ("serve", "--port", 0)):
        error = clustered.refused(*command, status=3)
        assert error["code"] == "storage_unsafe"
        assert "If-None-Match" in error["message"]
    assert clustered.stored() == before
    assert clustered.rows("FROM t") == [[1]]


def test_passing_faults_are_outlasted(clustered: Clustered, proxy: StoreProxy) -> None:
    proxy.spoil(r"PUT .*\.parquet", "slow_down", "drop_answer", "cut")
    proxy.spoil(COMMIT, "conflict", "conflict", "slow_down")
    proxy.spoil(r"GET .*list-type", "cut", "slow_down")
    proxy.spoil(r"GET .*\.parquet", "cut", "drop_request", "slow_down")
    assert clustered("load", "t", ids(clustered, 1, 2))["version"] == 1
    assert clustered.rows("SELECT sum(id) FROM t") == [[3]]
    assert not any(proxy.planned.values())


@pytest.mark.parametrize(
    "faults",
    [["drop_answer"], ["drop_request"] * 6, ["drop_answer", *["slow_down"] * 4, "denied"]],
    ids=["landed", "never_arrived", "landed_then_failing"],
)
def test_a_commit_in_doubt_is_read_back(
    clustered: Clustered, proxy: StoreProxy, faults: list[Fault]
) -> None:
    clustered("load", "t", ids(clustered, 1))
    proxy.spoil(COMMIT, *faults)
    assert clustered("load", "t", ids(clustered, 2))["version"] == 2
    assert clustered.rows("FROM t ORDER BY id") == [[1], [2]]
    delta_rs.check_workspace(clustered)


def test_a_commit_that_cannot_be_read_back_says_so(clustered: Clustered, proxy: StoreProxy) -> None:
    clustered("load", "t", ids(clustered, 1))
    load = ("load", "t", ids(clustered, 2), "--idempotency-key", "second")
    proxy.spoil(COMMIT, "drop_answer")
    proxy.shut_after = COMMIT
    proxy.seen.clear()
    error = clustered.refused(*load, status=3)
    proxy.shut_after = None
    assert error["code"] == "outcome_unknown"
    assert error["id"] in json.dumps(clustered("history", "t"))
    clustered(*load)
    assert clustered.rows("FROM t ORDER BY id") == [[1], [2]]


def test_a_refused_commit_leaves_nothing(clustered: Clustered, proxy: StoreProxy) -> None:
    clustered("load", "t", ids(clustered, 1))
    before = clustered.stored()
    proxy.spoil(COMMIT, "denied")
    assert clustered.refused("load", "t", ids(clustered, 2), status=3)["code"] == "storage_refused"
    assert clustered.stored() == before


def test_writers_on_several_machines_race_and_all_land(clustered: Clustered) -> None:
    nodes = [clustered.node(f"node{number}") for number in range(5)]
    loads = [node.start("--json", "load", "t", ids(node, n)) for n, node in enumerate(nodes)]
    answers = [json.loads(load.communicate()[0]) for load in loads]
    assert sorted(answer.get("version", 0) for answer in answers) == [1, 2, 3, 4, 5], answers
    assert clustered.rows("FROM t ORDER BY id") == [[n] for n in range(5)]
    delta_rs.check_workspace(clustered)


def test_a_lost_commit_is_not_written_over(clustered: Clustered) -> None:
    for number in range(4):
        clustered("load", "t", ids(clustered, number))
    with clustered.postgres.connect(clustered.database) as catalog:
        catalog.execute("DELETE FROM commits WHERE log_version > 0")
    lost = next(key for key in clustered.stored("tables") if key.endswith("001.json"))
    clustered.minio.client.delete_object(**clustered.place_of(lost))
    assert clustered.refused("load", "t", ids(clustered, 9))["code"] == "damaged_table"


def test_a_large_file_goes_in_parts(clustered: Clustered, proxy: StoreProxy) -> None:
    content = random.Random(1).randbytes(33 * MIB)
    file = clustered.write("large.bin", content)
    clustered("create", "files", "--kind", "object")

    proxy.spoil("partNumber=2", "denied")
    assert clustered.refused("load", "files", file, status=3)["code"] == "storage_refused"
    assert proxy.count("DELETE .*uploadId") == 1
    assert clustered.stored("blobs") == []
    assert "Uploads" not in clustered.minio.client.list_multipart_uploads(Bucket=clustered.bucket)

    proxy.spoil("partNumber=2", "slow_down", "drop_answer")
    proxy.spoil("POST .*uploadId", "late_error", "drop_answer")
    clustered("load", "files", file)
    assert proxy.count("partNumber=5") == 1
    assert not any(proxy.planned.values())

    # The same content again is only dated afresh, within the store.
    blob = clustered.place_of(*clustered.stored("blobs"))
    first = clustered.minio.client.head_object(**blob)["Metadata"]
    clustered("load", "files", clustered.write("again.bin", content))
    assert proxy.count("partNumber=5") == 1
    assert clustered.minio.client.head_object(**blob)["Metadata"] != first
    clustered("objects", "get", "files", "again.bin", "-o", "back.bin")
    assert (clustered.folder / "back.bin").read_bytes() == content
    clustered("verify")


def test_a_file_takes_few_requests_on_few_connections(
    clustered: Clustered, proxy: StoreProxy
) -> None:
    chance = random.Random(2)
    rows = [[n, *(chance.getrandbits(60) for _ in range(7))] for n in range(80_000)]
    clustered("load", "t", clustered.write_csv("t.csv", "iabcdefg", rows), "--key", "i")
    files = sum(key.endswith(".parquet") for key in clustered.stored("tables"))
    total = sum(row[1] % 1000 for row in rows)

    proxy.seen.clear()
    proxy.connections = 0
    assert clustered.rows("SELECT sum(a % 1000) FROM t") == [[total]]
    assert proxy.count(r"GET .*\.parquet") <= 3 * files
    assert proxy.count(r"HEAD .*\.parquet") == 0
    assert proxy.connections <= 1 + files < len(proxy.seen)

    proxy.seen.clear()
    rows[5][1] = 0
    changed = clustered(
        "load", "t", clustered.write_csv("u.csv", "iabcdefg", rows), "--mode", "upsert"
    )
    assert (changed["updated"], changed["unchanged"]) == (1, len(rows) - 1)
    assert proxy.count(r"GET .*\.parquet") <= 30 * files


def test_a_failing_store_is_not_taken_for_damage(clustered: Clustered, proxy: StoreProxy) -> None:
    values = [[n, random.Random(n).getrandbits(62)] for n in range(60_000)]
    file = clustered.write_csv("t.csv", "iv", values)
    clustered("load", "t", file, "--key", "i")
    stored = next(key for key in clustered.stored("tables") if key.endswith(".parquet"))
    for command in (("query", "FROM t"), ("load", "t", file, "--mode", "upsert")):
        proxy.spoil(f"GET .*{stored}", "none", *["denied"] * 20)
        assert "403 AccessDenied" in clustered.refused(*command, status=3)["message"]


def test_listing_and_removing_go_past_a_page(clustered: Clustered) -> None:
    for number in range(1010):
        clustered.write(f"many/{number}.txt", str(number))
    clustered("create", "files", "--kind", "object")
    clustered("load", "files", "many")
    sizes = sum(len(str(number)) for number in range(1010))
    pages = clustered.minio.client.list_objects_v2(
        Bucket=clustered.bucket, Prefix=f"{PREFIX}/tables"
    )
    assert clustered("quota")["used_bytes"] == sizes + sum(it["Size"] for it in pages["Contents"])
    clustered("trash", "files")
    clustered("purge", "files", "--yes")
    assert clustered.stored("blobs") == clustered.stored("tables") == []


def test_a_profile_gives_the_keys(clustered: Clustered) -> None:
    minio = clustered.minio
    without_keys(clustered)
    error = clustered.refused("list", status=3)
    assert "No keys" in error["message"]
    assert "AWS_PROFILE" in error["hint"]

    home = Path(clustered.environment["HOME"]) / ".aws"
    home.mkdir(parents=True)
    (home / "credentials").write_text(
        f"[team]\naws_access_key_id = {minio.access_key}\n"
        f"aws_secret_access_key = {minio.secret_key}\n"
    )
    clustered.environment["AWS_PROFILE"] = "team"
    with Server(clustered) as server:
        server.owner.load("t", "id\n1\n")
        assert server.owner("query.run", sql="FROM t")["rows"] == [[1]]


def test_a_profile_gives_the_other_settings(clustered: Clustered, proxy: StoreProxy) -> None:
    config = clustered.write("config", "[profile team]\nmax_attempts = 2\n")
    del clustered.environment["AWS_MAX_ATTEMPTS"]
    clustered.environment |= {"AWS_CONFIG_FILE": config, "AWS_PROFILE": "team"}
    proxy.spoil("", *["slow_down"] * 9)
    error = clustered.refused("list", status=3)
    assert error["code"] == "storage_failed"
    assert "503 SlowDown" in error["message"]
    assert len(proxy.seen) == 2


def test_temporary_keys_are_renewed(clustered: Clustered) -> None:
    keys = clustered.minio.temporary_keys()
    asked = []

    class Container(BaseHTTPRequestHandler):
        def do_GET(self) -> None:  # noqa: N802
            asked.append(self.path)
            # The first keys are as good as expired.
            life = timedelta(seconds=1 if len(asked) == 1 else 3600)
            expiry = f"{datetime.now(UTC) + life:%Y-%m-%dT%H:%M:%SZ}"
            body = json.dumps(keys | {"Token": keys["SessionToken"], "Expiration": expiry}).encode()
            self.send_response_only(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    without_keys(clustered)
    with HTTPServer(("127.0.0.1", 0), Container) as container:
        threading.Thread(target=container.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{container.server_port}/keys"
        clustered.environment["AWS_CONTAINER_CREDENTIALS_FULL_URI"] = address
        assert clustered("load", "t", ids(clustered, 1))["total"] == 1
        container.shutdown()
    assert asked == ["/keys", "/keys"]


def test_wrong_keys_and_a_missing_bucket_are_told_apart(clustered: Clustered) -> None:
    clustered.environment["VARVE_STORAGE"] = "s3://no-such-bucket/x"
    error = clustered.refused("list", status=3)
    assert "s3://no-such-bucket/x" in error["message"]
    assert "bucket's name" in error["hint"]

    clustered.environment |= {
        "VARVE_STORAGE": clustered.storage,
        "AWS_SECRET_ACCESS_KEY": "wrong-1",
    }
    error = clustered.refused("load", "t", ids(clustered, 1), status=3)
    assert "SignatureDoesNotMatch" in error["message"]
    assert "Check the keys" in error["hint"]
    assert "wrong-1" not in str(error)


def test_uploads_exports_and_objects_are_kept_in_the_bucket(clustered: Clustered) -> None:
    name = "bestellungen ä+1 &.csv"
    with Server(clustered) as server:
        owner = server.owner
        upload = owner.upload("t.csv", "id,note\n1,a\n2,b\n")
        assert clustered.stored("staging") == [f"staging/{upload}"]
        owner("datasets.load", name="t", files=[upload])
        export = owner("datasets.export", name="t", file=name)["export"]
        assert clustered.stored("exports") == [f"exports/{export}/{name}"]
        owner("datasets.create", name="files", kind="object")
        owner("datasets.load", name="files", files=[owner.upload("empty.txt", "")])
        viewer = server.add_user("analyst", "viewer", dataset="t")
        owner("policies.set", name="t", user="analyst", filter="id = 2")
        assert viewer("query.run", sql="SELECT note FROM t")["rows"] == [["b"]]
        waiting = owner.upload("t.csv", "id,note\n3,c\n")

    with Server(clustered.node("other"), set_up=False) as server:
        owner = server.sign_in("owner")
        assert owner.send("exports.download", id=export).content == b"id,note\n1,a\n2,b\n"
        assert owner.send("objects.get", name="files", path="empty.txt").content == b""
        assert owner("datasets.load", name="t", files=[waiting])["total"] == 3
        stored = next(key for key in clustered.stored("tables/t-") if key.endswith(".parquet"))
        error = owner.refused("query.run", sql=f"FROM '{clustered.storage}/{stored}'")
        assert error["code"] in ("not_found", "sql_not_allowed")
        owner("datasets.trash", name="t")
        owner("datasets.purge", name="t", yes=True)
    assert clustered.stored("exports") == clustered.stored("tables/t-") == []


def test_the_quota_counts_what_is_on_its_way_to_the_bucket(clustered: Clustered) -> None:
    with Server(clustered, "--quota-mb", 3) as server:
        owner = server.owner
        owner.refused("uploads.create", content=iter([b"x" * MIB] * 4), status=413)
        assert owner("quota.show")["used_bytes"] == 0
        owner.load("t", "text\n" + "some words\n" * 170_000)
        owner("datasets.export", name="t", file="a.csv")
        for error in (
            owner.refused("datasets.export", name="t", file="b.csv"),
            owner.refused("exports.create", sql="FROM t", file="c.csv"),
        ):
            assert error["code"] == "quota_exceeded"
    assert [key.rpartition("/")[2] for key in clustered.stored("exports")] == ["a.csv"]


def test_vacuum_frees_old_versions_and_spares_young_strays(clustered: Clustered) -> None:
    clustered("load", "t", ids(clustered, 1))
    first = next(key for key in clustered.stored("tables") if key.endswith(".parquet"))
    clustered("load", "t", ids(clustered, 2), "--mode", "replace")
    stray = f"{first.rpartition('/')[0]}/running.parquet"
    clustered.minio.client.put_object(**clustered.place_of(stray), Body=b"PAR1")
    answer = clustered("vacuum", "t", "--keep", 1)
    assert (answer["files"], answer["too_young"]) == (1, 1)
    assert {first, stray}.intersection(clustered.stored()) == {stray}
    delta_rs.check_workspace(clustered)


def test_a_source_never_reads_the_workspace(clustered: Clustered) -> None:
    minio = clustered.minio
    clustered("load", "t", ids(clustered, 1))
    minio.client.put_object(Bucket=clustered.bucket, Key="raw/a.csv", Body=b"n\n7\n")
    error = clustered.refused("sources", "add", "inside", f"{clustered.storage}/tables")
    assert error["code"] == "path_not_allowed"

    secrets = clustered.write("secrets.json", json.dumps({"password": minio.secret_key}))
    around = f"s3://{minio.access_key}@{clustered.bucket}?endpoint={minio.endpoint}"
    clustered("sources", "add", "around", around, "--secrets", secrets)
    assert "secret.key" in clustered.stored()
    other = clustered.node("other")
    assert other("sources", "scan", "around")["resources"] == 1
    assert other.rows('FROM "around/raw/a.csv"') == [[7]]
    assert any((other.workspace / "copies").rglob("*.parquet"))
    assert not clustered.stored("copies")

    with Server(clustered) as server:
        error = server.owner.refused("connections.add", name="c", address=around)
        assert error["code"] == "path_not_allowed"
