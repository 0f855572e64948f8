"""Linked datasets, tags and data objects."""

import os
from pathlib import Path

from harness.lake import by_field, by_path, scanned
from harness.program import Answer, Varve

CHINOOK_KEYS = {
    "album.ArtistId=artist.ArtistId",
    "customer.SupportRepId=employee.EmployeeId",
    "employee.ReportsTo=employee.EmployeeId",
    "invoice.CustomerId=customer.CustomerId",
    "invoiceline.InvoiceId=invoice.InvoiceId",
    "invoiceline.TrackId=track.TrackId",
    "playlisttrack.PlaylistId=playlist.PlaylistId",
    "playlisttrack.TrackId=track.TrackId",
    "track.AlbumId=album.AlbumId",
    "track.GenreId=genre.GenreId",
    "track.MediaTypeId=mediatype.MediaTypeId",
}
SHOP = {
    "clients.csv": "id,name\n1,Ada\n2,Bo\n3,Cy\n",
    "sales.csv": "id,client_id,shop,day,units\n1,1,a,1,2\n2,1,a,2,1\n3,3,b,1,1\n4,9,b,1,3\n",
    "weather.csv": "shop,day,sky\na,1,sun\na,2,rain\nb,1,rain\nb,2,sun\n",
}


def tagged(varve: Varve, *flags: object) -> set[tuple[str, ...]]:
    return {(t["path"], t["field"], t["tag"]) for t in varve("tags", "find", *flags)["tagged"]}


def conditions(graph: Answer) -> set[str]:
    return {join["condition"] for join in graph["joins"]}


def test_a_linked_dataset_reads_its_members_as_one(varve: Varve) -> None:
    varve.write("other/old.jsonl", '{"code": 7, "id": 1}\n')
    os.utime(varve.folder / "other/old.jsonl", (0, 0))
    varve("sources", "add", "other", varve.folder / "other")
    varve("sources", "scan", "other")
    scanned(varve, {"in/a.csv": "id,code\n2,7\n3,8\n", "in/odd.csv": "x\n1\n", "b.csv": "y\n1\n"})
    members = ["--member", "other/old.jsonl", "--pattern", "lake/in/*.csv"]
    linked = varve("linked", "create", "whole", *members)
    assert (linked["members"], linked["records"], linked["profiled"]) == (2, 3, True)
    assert linked["bytes"] == 21 + 16
    assert linked["misfits"] == ["lake/in/odd.csv"]
    assert {origin["folder"] for origin in linked["origins"]} == {"lake", "other"}
    assert [(f["name"], f["rows"], f["distinct"]) for f in linked["schema"]] == [
        ("code", 3, 2),
        ("id", 3, 3),
    ]

    linked = varve("linked", "set", "whole", "--rename", "code=label", "--type", "code=text")
    label = by_field(linked)["label"]
    assert (linked["schema_version"], label["differs"], label["type"]) == (2, True, "text")
    assert (label["discovered_name"], label["discovered_type"]) == ("code", "int64")
    varve.write("lake/in/new.csv", "id,code\n4,9\n")
    varve("sources", "scan", "lake")
    assert varve.rows("FROM whole ORDER BY id") == [["7", 1], ["7", 2], ["8", 3], ["9", 4]]
    paths = list(by_path(varve("resources", "list", "whole")))
    assert paths == ["lake/in/a.csv", "lake/in/new.csv", "other/old.jsonl"]
    assert varve("resources", "rows", "whole", paths[1])["rows"] == [["9", 4]]
    assert varve("resources", "load", "kept", "whole")["added"] == 4

    for flags, code in [
        (["--member", "other/old.jsonl", "--member", "lake/b.csv"], "schema_differs"),
        (["--rename", "code=ID"], "bad_name"),
        (["--type", "cod=text"], "unknown_column"),
    ]:
        assert varve.refused("linked", "set", "whole", *flags)["code"] == code
    assert varve.refused("trash", "other")["code"] == "in_use"
    varve("linked", "set", "whole", "--type", "code=date")
    assert varve.refused("query", "FROM whole")["code"] == "bad_rows"

    varve("linked", "create", "one", "--member", "other/old.jsonl")
    varve("derive", "ids", "SELECT id FROM one")
    varve("linked", "set", "one", "--member", "lake/in/new.csv")
    assert varve.rows("FROM ids") == [[4]]


def test_patterns_suggest_tags_and_near_misses_do_not(varve: Varve) -> None:
    columns = {
        "a": ("email", "ada@example.org", "bo.b@mail.example.com"),
        "b": ("phone", "+41 31 555 01 01", "(020) 7946 0018"),
        "c": ("iban", "DE89 3704 0044 0532 0130 00", "GB82WEST12345698765432"),
        "d": ("card_number", "4111111111111111", "5555555555554444"),
        "e": ("country", "Germany", "USA"),
        "f": ("coordinates", "46.948, 7.447", "-33.86,151.2"),
        "lat": ("coordinates", "46.948", "-33.8612"),
        "country": ("country", "CH", "DEU"),
        "g": ("ip_address", "192.0.2.1", "2001:db8::1"),
        "h": ("", "DE89 3704 0044 0532 0130 01", "GB82WEST12345698765431"),
        "i": ("", "4111111111111112", "5555555555554445"),
        "state": ("", "CA", "DE"),
        "price": ("", "46.948", "12.5"),
        "j": ("", "@ada", "2 @ 3.50"),
    }
    (varve.folder / "lake").mkdir()
    _, *rows = zip(*columns.values(), strict=True)
    varve.write_csv("lake/t.csv", columns, rows)
    scanned(varve, {})
    expected = {(name, tag) for name, (tag, *_) in columns.items() if tag}
    assert tagged(varve) == {("t.csv", *pair) for pair in expected}
    varve("load", "t", "lake/t.csv")
    suggested = varve("tags", "suggest", "t")["tagged"]
    assert {(it["field"], it["tag"]) for it in suggested} == expected
    assert all(50 < it["confidence"] < 100 for it in suggested)


def test_decisions_are_remembered_and_teach_the_next_scan(varve: Varve) -> None:
    codes = "".join(f"K-{n},u{n}@example.org\n" for n in range(9))
    scanned(varve, {"a.csv": "sku,mail\n" + codes, "b.csv": "item,contact\n" + codes})
    assert varve.refused("tags", "add", "lake", "product", "--path", "a.csv")["code"] == "not_found"
    varve("tags", "define", "Product", "--description", "What we sell.")
    varve("tags", "add", "lake", "product", "--path", "a.csv", "--field", "SKU")
    varve("tags", "reject", "lake", "email", "--path", "b.csv", "--field", "contact")
    assert varve("sources", "scan", "lake")["read"] == 0
    suggested = {("a.csv", "mail", "email"), ("b.csv", "item", "product")}
    assert tagged(varve, "--state", "suggested") == suggested
    varve("sources", "scan", "lake", "--all")
    assert tagged(varve, "--state", "suggested") == suggested
    first = varve("tags", "find", "--limit", 2)
    assert len(varve("tags", "find", "--cursor", first["next_cursor"])["tagged"]) == 1
    assert list(by_path(varve("resources", "search", "--tag", "product"))) == ["a.csv"]
    varve("tags", "delete", "product")
    assert tagged(varve) == {("a.csv", "mail", "email")}


def test_field_tags_go_on_the_set_and_follow_its_files(varve: Varve) -> None:
    scanned(varve, {"s/a.csv": "who\nAda\n", "s/b.csv": "who\nBo\n"})
    varve("tags", "add", "lake", "email", "--path", "s/a.csv", "--field", "who")
    varve.write("lake/s/c.csv", "who\nCy\n")
    varve("sources", "scan", "lake")
    assert varve("tags", "add", "lake", "url", "--path", "s/b.csv", "--field", "who")["path"] == "s"
    assert tagged(varve) == {("s", "who", "email"), ("s", "who", "url")}
    assert varve("resources", "show", "lake", "s/c.csv")["field_tags"] == ["email", "url"]
    (varve.folder / "lake/s/a.csv").unlink()
    varve("sources", "scan", "lake")
    assert tagged(varve, "--tag", "url") == {("s/b.csv", "who", "url"), ("s/c.csv", "who", "url")}


def test_a_data_object_joins_resources_and_datasets(varve: Varve) -> None:
    scanned(varve, SHOP)
    assert conditions(varve("data-objects", "suggest", "lake")) == {
        "sales.client_id=clients.id",
        "sales.shop=weather.shop,sales.day=weather.day",
    }
    varve("load", "clients", "lake/clients.csv")
    members = ["s=lake/sales.csv", "clients", "lake/weather.csv"]
    varve("data-objects", "set", "trade", *members, "--tags", "daily")
    assert varve.rows("SELECT s.id, clients.name, weather.sky FROM trade ORDER BY 1") == [
        [1, "Ada", "sun"],
        [2, "Ada", "rain"],
        [3, "Cy", "rain"],
    ]
    profile = varve("data-objects", "profile", "trade")
    assert (profile["records"], by_field(profile)["clients.name"]["distinct"]) == (3, 2)
    rates = {join["to"]: join["match_rate"] for join in profile["joins"]}
    assert rates == {"clients": 75, "weather": 100}
    varve("tags", "add", "trade", "email", "--field", "clients.name")
    assert tagged(varve, "clients") == {("", "name", "email")}
    assert [r["name"] for r in varve("resources", "search", "daily", "sky")["resources"]] == [
        "trade"
    ]
    assert varve("resources", "load", "kept", "trade")["added"] == 3

    assert varve.refused("trash", "clients")["code"] == "in_use"
    assert varve.refused("alter", "clients", "--drop", "id")["code"] == "change_refused"
    varve("alter", "clients", "--drop", "name")
    assert len(varve.rows("FROM trade")) == 3


def test_a_wrong_join_shows_its_0_records(varve: Varve) -> None:
    scanned(varve, SHOP)
    pair = ["data-objects", "set", "wrong", "lake/sales.csv", "lake/clients.csv"]
    varve(*pair, "--join", "sales.client_id=clients.name")
    profile = varve("data-objects", "profile", "wrong")
    assert (profile["records"], profile["joins"][0]["match_rate"]) == (0, 0)
    varve(*pair, "--join", "sales.client_id=clients.name", "--keep-unmatched")
    assert len(varve.rows("FROM wrong")) == 4
    for join in ("sales.id", "sales.id=sales.day", "sale.id=clients.id"):
        assert varve.refused(*pair, "--join", join)["code"] == "bad_join"
    unconnected = varve.refused(*pair, "lake/weather.csv", "--join", "sales.id=clients.id")
    assert "weather" in unconnected["message"]


def test_a_shared_tag_suggests_a_join(varve: Varve) -> None:
    scanned(varve, {"a.csv": "x\n1\n1\n2\n", "b.csv": "y\n1\n2\n3\n"})
    assert conditions(varve("data-objects", "suggest", "lake")) == set()
    varve("tags", "define", "member")
    for path, field in (("a.csv", "x"), ("b.csv", "y")):
        varve("tags", "add", "lake", "member", "--path", path, "--field", field)
    assert conditions(varve("data-objects", "suggest", "lake")) == {"a.x=b.y"}


def test_chinooks_foreign_keys_are_recovered(varve: Varve, corpus: Path) -> None:
    varve("sources", "add", "chinook", corpus / "csv/chinook")
    varve("sources", "scan", "chinook")
    suggested = conditions(varve("data-objects", "suggest", "chinook"))
    right = len(suggested & CHINOOK_KEYS)
    print(f"precision {right}/{len(suggested)}, recall {right}/{len(CHINOOK_KEYS)}")
    assert suggested >= CHINOOK_KEYS
    assert len(suggested - CHINOOK_KEYS) <= 1
