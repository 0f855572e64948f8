"""APIs: their records, pages, secrets and failures."""

import base64
import threading
import time
from email.utils import formatdate

import pytest

from harness.feeds import feed, secrets_flag, table
from harness.program import Answer, Varve, counts
from harness.sources.site import Reply, Request, Site, in_turn

RECORDS = [{"id": n} for n in range(7)]
AT_ONCE = {"Retry-After": 0}


def rest(varve: Varve, url: str, *flags: object) -> Answer:
    return feed(varve, url, "--kind", "rest", *flags)


def by_link(request: Request) -> Reply:
    start = int(request.query.get("from", 0))
    links = ['</first>; rel="first"; title="a, b; rel=next"']
    links += [f"<?from={start + 3}&size=3>; rel=next"] if start + 3 < len(RECORDS) else []
    return Reply(RECORDS[start : start + 3], headers={"Link": ", ".join(links)})


def by_cursor(request: Request) -> Reply:
    start = int(request.query.get("after", "a+/= 0").removeprefix("a+/= "))
    cursor = f"a+/= {start + 3}" if start + 3 < len(RECORDS) else None
    return Reply({"data": RECORDS[start : start + 3], "meta": {"next": cursor}})


def by_page(request: Request) -> Reply:
    return Reply(RECORDS[3 * (int(request.query["page"]) - 1) :][:3])


def by_offset(request: Request) -> Reply:
    return Reply({"count": 7, "results": RECORDS[int(request.query["offset"]) :][:3]})


@pytest.mark.parametrize(
    ("page", "flags"),
    [
        (by_link, "--paging link"),
        (by_cursor, "--paging cursor --cursor-path $.meta.next --page-param after"),
        (by_page, "--paging page"),
        (by_offset, "--paging offset"),
    ],
)
def test_all_pages_are_one_version(varve: Varve, site: Site, page, flags: str) -> None:
    answer = feed(varve, site.serve("/items", page) + "?size=3", *flags.split())
    assert (answer["version"], table(varve)) == (1, [[n] for n in range(7)])
    assert {request.query["size"] for request in site.requests} == {"3"}
    assert varve("show", "t")["kind"] == "rest"


@pytest.mark.parametrize("flags", ["--paging link", "--paging page"])
def test_paging_that_never_ends_is_refused(varve: Varve, site: Site, flags: str) -> None:
    url = site.serve("/items", Reply(RECORDS, headers={"Link": "</items>; rel=next"}))
    varve("feeds", "set", "t", "--from", url, *flags.split())
    assert varve.refused("sync", "t")["code"] == "bad_page"


def test_several_urls_with_a_path_for_each_column(varve: Varve, site: Site) -> None:
    site.serve(
        "/v2/a",
        Reply("""{"errors": [], "body": {"rows": [{"id": 9007199254740993, "other": 1,
        "at": {"home town": "Zürich"},
        "lines": [{"sum": 1.10}, {"sum": 12345678901234567890.25}]}]}}"""),
    )
    site.serve("/b", Reply({"body": {"rows": [{"id": 2, "lines": []}]}}))
    paths = {
        "id": "$.id",
        "last": "$.lines[-1].sum",
        "sums": "$.lines[*].sum",
        "town": "$.at['home town']",
    }
    flags = [f"--path={column}={path}" for column, path in paths.items()]
    feed(
        varve,
        f"{site.url}/v2",
        "--url",
        "a",
        "--url",
        f"{site.url}/b",
        "--records",
        "$.body.rows",
        *flags,
    )
    assert list(varve.types("t")) == list(paths)
    assert table(varve) == [
        [2, None, [], None],
        [
            "9007199254740993",
            "12345678901234567890.25",
            ["1.10", "12345678901234567890.25"],
            "Zürich",
        ],
    ]


def test_a_sync_replaces_the_rows_and_an_empty_list_empties_them(varve: Varve, site: Site) -> None:
    url = site.serve(
        "/items", in_turn(Reply(RECORDS), Reply(RECORDS), Reply(RECORDS[1:]), Reply([]))
    )
    rest(varve, url, "--key", "id")
    assert not varve("sync", "t")["changed"]
    assert counts(varve("sync", "t")) == (0, 0, 6, 1, 6)
    assert varve("sync", "t")["total"] == 0


@pytest.mark.parametrize("key", [["--key", "id"], []], ids=["keyed", "keyless"])
def test_a_watermark_is_sent_and_its_ties_count_once(
    varve: Varve, site: Site, key: list[str]
) -> None:
    records = [{"id": 1, "seq": 9}, {"id": 2, "seq": 10}]
    url = site.serve(
        "/items", lambda r: Reply([x for x in records if x["seq"] >= int(r.query.get("since", 0))])
    )
    feed(varve, url, "--watermark", "seq", "--watermark-param", "since", *key)
    records.append({"id": 3, "seq": 10})
    assert varve("sync", "t")["added"] == 1
    varve("feeds", "reset", "t")
    assert varve("sync", "t")["total"] == 3
    assert [request.query.get("since") for request in site.requests] == [None, "10", None]


def test_each_url_has_its_own_watermark(varve: Varve, site: Site) -> None:
    for seq in (1, 9):
        site.serve(f"/{seq}", Reply([{"seq": seq}]))
    feed(
        varve, site.url, "--url", 1, "--url", 9, "--watermark", "seq", "--watermark-param", "since"
    )
    assert not varve("sync", "t")["changed"]
    assert [request.query.get("since") for request in site.requests] == [None, None, "1", "9"]


def test_headers_and_each_kind_of_authentication(varve: Varve, site: Site) -> None:
    url = site.serve("/items", Reply(RECORDS))
    rest(
        varve,
        url,
        *secrets_flag(varve, token="t0k", headers={"X-Team": "red"}, parameters={"key": "a&b"}),
    )
    rest(varve, url.replace("//", "//reader:p%40ss@"))
    bearer, basic = site.requests
    assert (bearer.headers["Authorization"], bearer.headers["X-Team"], bearer.query) == (
        "Bearer t0k",
        "red",
        {"key": "a&b"},
    )
    assert basic.headers["Authorization"] == f"Basic {base64.b64encode(b'reader:p@ss').decode()}"
    assert (basic.headers["X-Team"], basic.query) == (None, {})


def test_secrets_go_only_to_the_connections_own_origin(varve: Varve, site: Site) -> None:
    with Site() as other:
        away = other.serve("/items", Reply(RECORDS))
        site.serve("/moved", Reply(status=307, headers={"Location": away}))
        site.serve("/paged", Reply(RECORDS, headers={"Link": f"<{away}>; rel=next"}))
        secrets = secrets_flag(
            varve, token="zq9x", headers={"X-Key": "zq9x"}, parameters={"key": "zq9x"}
        )
        feed(
            varve,
            site.url,
            "--url",
            "moved",
            "--url",
            "paged",
            "--url",
            away,
            "--paging",
            "link",
            *secrets,
        )
    assert len(other.requests) == 3
    assert not any("zq9x" in f"{request.headers}{request.query}" for request in other.requests)


def test_it_waits_as_it_is_told_and_backs_off_when_it_is_not(varve: Varve, site: Site) -> None:
    replies = [
        Reply(status=500),
        Reply(status=502),
        Reply(status=429, headers={"Retry-After": 2}),
        Reply(RECORDS),
    ]
    assert rest(varve, site.serve("/items", in_turn(*replies)))["added"] == 7
    first, second, third, fourth = (request.at for request in site.requests)
    assert second - first >= 0.25
    assert third - second >= 0.5
    assert fourth - third >= 2


def test_a_wait_that_is_too_long_fails_at_once(varve: Varve, site: Site) -> None:
    tomorrow = formatdate(time.time() + 86400, usegmt=True)
    varve(
        "feeds",
        "set",
        "t",
        "--kind",
        "rest",
        "--from",
        site.serve("/items", Reply(status=503, headers={"Retry-After": tomorrow})),
    )
    assert "503" in varve.refused("sync", "t")["message"]
    assert len(site.requests) == 1


@pytest.mark.parametrize(
    ("failure", "tries", "code"),
    [
        (Reply(status=503, headers=AT_ONCE), 5, "source_unreachable"),
        (Reply(status=401), 1, "source_refused"),
        (Reply("<html>Sign in</html>"), 1, "bad_page"),
        (Reply('{"data": [{"id": 8}'), 1, "bad_page"),
        (Reply({"error": "Try later."}), 1, "bad_page"),
    ],
)
def test_a_failed_page_fails_the_sync_whole(
    varve: Varve, site: Site, failure: Reply, tries: int, code: str
) -> None:
    paged = Reply({"data": [{"id": 9}]}, headers={"Link": "</more>; rel=next"})
    site.serve("/more", failure)
    feed(varve, site.serve("/items", in_turn(Reply({"data": RECORDS}), paged)), "--paging", "link")
    error = varve.refused("sync", "t")
    assert (error["code"], len(site.asked("/more"))) == (code, tries)
    assert ("Page 2" if code == "bad_page" else "/more") in error["message"]
    answer = varve("query", "SELECT count(*) FROM t")
    assert (answer["rows"], answer["datasets"]["t"]["version"]) == ([[7]], 1)
    assert answer["datasets"]["t"]["failure"]


def test_a_page_that_takes_too_long_is_asked_for_again(varve: Varve, site: Site) -> None:
    asked_again = threading.Event()

    def page(_: Request) -> Reply:
        if len(site.requests) > 1:
            asked_again.set()
            return Reply(RECORDS)
        asked_again.wait(30)
        return Reply([{"id": 99}])

    assert rest(varve, site.serve("/items", page), "--timeout-seconds", 1)["added"] == 7


@pytest.mark.parametrize(
    "flags",
    [
        "--paging cursor",
        "--watermark id",
        "--table t",
        "--path id=$[",
        "--schedule never",
        "--live --schedule @daily",
        "--schedule @daily --schedule-zone Mars/Base",
    ],
)
def test_senseless_settings_are_refused_and_make_nothing(
    varve: Varve, site: Site, flags: str
) -> None:
    assert varve.refused("feeds", "set", "t", "--from", site.url, *flags.split())["hint"]
    assert (varve("list")["datasets"], site.requests) == ([], [])
