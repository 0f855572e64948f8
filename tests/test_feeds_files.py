"""Files in a folder, under an S3 prefix and at a web address."""

import csv
import gzip

from harness.certificate import make_certificate
from harness.feeds import feed, secrets_flag, table
from harness.program import Varve, counts
from harness.sources.minio import Minio
from harness.sources.site import Reply, Site


def test_a_folder_gives_each_file_once(varve: Varve) -> None:
    for name in ("a.csv", ".hidden.csv", "b.csv.part", "c.tmp"):
        varve.write(f"inbox/{name}", "n\n1\n")
    assert feed(varve, "./inbox")["added"] == 1
    assert not varve("sync", "t")["changed"]
    # It is new though its name comes first, and though it equals one that was taken.
    varve.write("inbox/0.csv", "n\n1\n")
    varve.write("inbox/later/b.csv.gz", gzip.compress(b"n\n2\n"))
    answer = varve("sync", "t")
    assert (answer["added"], answer["version"]) == (2, 2)

    varve.write("inbox/a.csv", "n\n1\n3\n")
    answer = varve("sync", "t")
    assert not answer["changed"]
    assert "a.csv" in str(answer["notes"])
    varve("feeds", "reset", "t")
    varve("sync", "t")
    assert table(varve) == [[1], [1], [2], [3]]
    assert not varve("sync", "t")["changed"]


def test_with_a_key_a_later_or_changed_file_wins(varve: Varve) -> None:
    varve.write("inbox/1.csv", "id;note\n1;a\n2;b\n")
    varve.write("inbox/2.csv", "id;note\n2;B\n")
    varve.write("inbox/readme.txt", "Not data.\n")
    feed(varve, "./inbox", "--key", "id", "--pattern", "*.csv", "--delimiter", ";")
    assert table(varve) == [[1, "a"], [2, "B"]]
    varve.write("inbox/2.csv", "id;note\n2;again\n")
    assert counts(varve("sync", "t")) == (0, 1, 0, 0, 2)


def test_a_file_that_changes_no_row_is_still_taken_only_once(varve: Varve) -> None:
    varve.write("inbox/1.csv", "id,note\n1,a\n")
    feed(varve, "./inbox", "--key", "id")
    varve.write("inbox/3.csv", "id,note\n1,a\n")
    assert not varve("sync", "t")["changed"]
    varve.write("inbox/2.csv", "id,note\n1,b\n")
    varve("sync", "t")
    assert table(varve) == [[1, "b"]]


def test_a_bad_file_holds_back_its_sync_until_it_is_mended(varve: Varve) -> None:
    varve.create("t", {"n": "int64"})
    varve.write("inbox/a.csv", "n\n1\n")
    varve.write("inbox/b.csv", "n\ntwo\n")
    varve("feeds", "set", "t", "--from", "./inbox")
    assert varve.refused("sync", "t")["problems"][0]["file"] == "b.csv"
    assert table(varve) == []
    varve.write("inbox/b.csv", "n\n2\n")
    assert varve("sync", "t")["added"] == 2


def test_what_was_taken_is_known_after_other_writes_and_upkeep(varve: Varve) -> None:
    varve.write("inbox/a.csv", "n\n1\n")
    feed(varve, "./inbox")
    varve("edit", "INSERT INTO t VALUES (2)")
    varve("alter", "t", "--refresh", "daily")
    varve("optimize", "t")
    assert not varve("sync", "t")["changed"]


def test_an_s3_prefix(varve: Varve, minio: Minio) -> None:
    bucket = minio.new_bucket()

    def put(key: str, n: int) -> None:
        minio.client.put_object(Bucket=bucket, Key=key, Body=f"n\n{n}\n")

    put("in/a b+é.csv", 1)
    put("inner/b.csv", 8)
    varve.environment["AWS_EC2_METADATA_DISABLED"] = "true"
    url = f"s3://{minio.access_key}@{bucket}/in?endpoint={minio.endpoint}&region={minio.region}"
    assert feed(varve, url, *secrets_flag(varve, password=minio.secret_key))["added"] == 1
    put("in/2024/c.csv", 2)
    varve("sync", "t")
    assert not varve("sync", "t")["changed"]
    assert table(varve) == [[1], [2]]


def test_a_web_file_replaces_the_rows_when_it_differs(varve: Varve) -> None:
    with Site() as site:
        url = site.serve("/latest", Reply(status=302, headers={"Location": "/rates.csv"}))
        site.serve("/rates.csv", Reply("code,rate\nNA,1.10\n"))
        feed(varve, url)
        assert not varve("sync", "t")["changed"]
        site.serve("/rates.csv", Reply("code,rate\nCH,0.95\n"))
        varve("sync", "t")
        site.serve(
            "/rates.csv", Reply("code,rate\n", headers={"Content-Length": 99, "Retry-After": 0})
        )
        assert varve.refused("sync", "t")["code"] == "source_unreachable"
    assert (table(varve), varve("show", "t")["kind"]) == ([["CH", "0.95"]], "delta")


def test_a_certificate_that_nobody_vouches_for_is_refused(varve: Varve) -> None:
    with Site(tls=make_certificate(varve.folder)) as site:
        varve("feeds", "set", "t", "--from", site.serve("/a.csv", Reply("n\n1\n")))
        assert "certificate" in varve.refused("sync", "t")["message"]
        assert site.requests == []


def test_a_synced_formula_stays_text_in_a_download_for_spreadsheets(varve: Varve) -> None:
    varve.write("inbox/a.csv", "note,n\n=1+1,-1\n+a,2\n-b,3\n@c,4\n")
    feed(varve, "./inbox")
    varve("export", "t", "exact.csv")
    varve("export", "t", "safe.csv", "--for-spreadsheet")
    assert (varve.folder / "exact.csv").read_text() == (varve.folder / "inbox/a.csv").read_text()
    _, *safe = csv.reader((varve.folder / "safe.csv").read_text().splitlines())
    assert safe == [["'=1+1", "-1"], ["'+a", "2"], ["'-b", "3"], ["'@c", "4"]]
