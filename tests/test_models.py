"""Views, metrics, derived datasets and the ontology, beside DuckDB and under roles and policies."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest

from harness import delta_rs
from harness.program import Varve
from harness.server import Server

BY_COUNTRY_AND_MONTH = """
    SELECT c.Country AS country, date_trunc('month', i.InvoiceDate)::DATE AS month,
           sum(l.UnitPrice * l.Quantity) AS revenue
    FROM lines l JOIN invoices i USING (InvoiceId) JOIN customers c USING (CustomerId)
    GROUP BY ALL ORDER BY ALL
"""


def test_revenue_agrees_with_duckdb_however_it_is_asked(varve: Varve, corpus: Path) -> None:
    chinook = corpus / "csv/chinook"
    files = {"customers": "Customer", "invoices": "Invoice", "lines": "InvoiceLine"}
    raw = duckdb.connect()
    for name, table in files.items():
        varve("load", name, chinook / f"{table}.csv", "--key", f"{table}Id")
        raw.execute(f"CREATE TABLE {name} AS FROM read_csv(?)", [str(chinook / f"{table}.csv")])
    raw.execute("ALTER TABLE lines ALTER UnitPrice TYPE DECIMAL(18,2)")
    varve("alter", "invoices", "--relationship", "CustomerId=customers")
    varve("alter", "lines", "--relationship", "InvoiceId=invoices")
    total = "sum(UnitPrice * Quantity)"
    varve("metrics", "define", "revenue", "lines", total, "--time", "invoices.InvoiceDate")
    varve("derive", "monthly", BY_COUNTRY_AND_MONTH)
    varve("view", "monthly_now", BY_COUNTRY_AND_MONTH)
    varve("view", "monthly_then", "FROM monthly_now", "--pin")
    ask = ["metrics", "ask", "revenue", "--by", "invoices.customers.Country", "--grain", "month"]

    def check() -> list[list[str]]:
        expected = [list(map(str, row)) for row in raw.sql(BY_COUNTRY_AND_MONTH).fetchall()]
        assert len(expected) > 300
        assert varve(*ask)["rows"] == expected
        for sql in (BY_COUNTRY_AND_MONTH, "FROM monthly", "FROM monthly_now"):
            assert varve.rows(sql) == expected
        return expected

    before = check()
    more = (
        "InvoiceLineId,InvoiceId,TrackId,UnitPrice,Quantity\n9001,1,1,10.01,3\n9002,412,1,0.07,1\n"
    )
    varve("load", "lines", varve.write("more.csv", more))
    raw.execute("INSERT INTO lines FROM read_csv(?)", [str(varve.folder / "more.csv")])
    assert check() != before
    assert varve(*ask, "--at", "lines=1")["rows"] == before
    assert (
        varve.rows("FROM monthly_then") == varve.rows("FROM monthly", "--at", "monthly=1") == before
    )
    delta_rs.check_workspace(varve)


@pytest.fixture
def server(varve: Varve) -> Iterator[Server]:
    with Server(varve) as server:
        server.owner.load("shops", "shop,city\na,Oslo\nb,Rome\n", key=["shop"])
        server.owner.load("orders", "id,shop,amount\n1,a,10\n2,b,20\n3,z,5\n", key=["id"])
        server.owner("proposals.alter", name="orders", relationship=["shop=shops"])
        yield server


def test_a_chain_is_rebuilt_in_order_and_once_however_many_ask(server: Server) -> None:
    owner = server.owner
    owner("derived.create", name="noisy", sql="SELECT amount, random() AS luck FROM orders")
    owner(
        "derived.create", name="total", sql="SELECT sum(amount) AS n, sum(luck) AS luck FROM noisy"
    )
    owner("rows.load", name="orders", rows=[{"id": 4, "amount": 100}])
    assert owner("datasets.show", name="total")["behind"]

    def ask(number: int):
        return (
            server.varve("query", "FROM total")
            if number % 4 == 0
            else owner("query.run", sql="FROM total")
        )

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(ask, range(8)))
    assert all(answer["rows"] == answers[0]["rows"] for answer in answers)
    reading = answers[0]["datasets"]["total"]
    assert (answers[0]["rows"][0][0], reading["version"], reading["built_from"]) == (
        135,
        2,
        {"noisy": 2},
    )
    assert owner("datasets.show", name="noisy")["version"] == 2


def test_a_view_runs_with_the_askers_rights_and_a_derived_dataset_with_its_authors(
    server: Server,
) -> None:
    owner, analyst = server.owner, server.add_user("analyst")
    author = server.add_user("author", "editor")
    author("views.save", name="big", sql="FROM orders WHERE amount >= 10")
    author("derived.create", name="copy", sql="FROM big")
    for name in ("big", "copy"):
        author("grants.set", role="viewer", user="analyst", dataset=name)
    analyst.refused("query.run", sql="FROM big", status=404)
    answer = analyst("query.run", sql="FROM copy")
    assert len(answer["rows"]) == 2
    assert "orders" not in str(answer)
    for operation in ("models.show", "lineage.show", "versions.list", "datasets.show"):
        assert "orders" not in analyst.send(operation, name="copy").text

    owner("grants.set", role="viewer", user="analyst", dataset="orders", filter="id = 1")
    assert analyst("query.run", sql="SELECT id FROM big")["rows"] == [[1]]
    assert analyst.refused("query.run", sql="FROM copy")["code"] == "under_policy"

    owner("policies.set", name="orders", user="author", filter="id = 1")
    owner("datasets.edit", sql="DELETE FROM orders WHERE id = 2")
    stale = owner("query.run", sql="FROM copy")
    assert len(stale["rows"]) == 2
    assert "no longer reads" in stale["datasets"]["copy"]["failure"]


def test_a_saved_result_is_private_until_it_is_shared(server: Server) -> None:
    saver, other = server.add_user("saver", "editor"), server.add_user("other", "editor")
    assert saver("results.save", name="mine", sql="FROM range(20000)")["added"] == 20_000
    assert saver("datasets.show", name="mine")["private"]
    other.refused("datasets.show", name="mine", status=404)
    assert other("search.run", words=["mine"])["hits"] == []
    other.refused("results.save", name="mine", sql="SELECT 1 AS range")
    saver("datasets.move", name="mine", to="/")
    assert other("results.save", name="mine", sql="SELECT -1 AS range")["total"] == 20_001


def test_an_editors_metric_and_an_assistants_derivation_wait(server: Server) -> None:
    owner, editor = server.owner, server.add_user("editor", "editor")
    viewer = server.add_user("viewer", "viewer", dataset="orders")
    editor("metrics.propose", name="sales", dataset="orders", expression="sum(amount)")
    owner.with_key(kind="assistant")("derived.create", name="copy", sql="FROM orders")
    assert [(p["dataset"], p["kind"]) for p in owner("proposals.list")["proposals"]] == [
        ("sales", "metric"),
        ("copy", "derived dataset"),
    ]
    assert viewer.refused("metrics.ask", name="sales")["code"] == "not_approved"
    assert owner.refused("query.run", sql="FROM copy")["code"] == "not_approved"
    editor.refused("proposals.approve", name="sales", status=403)
    for name in ("sales", "copy"):
        assert owner("proposals.approve", name=name)["state"] == "approved"
    assert viewer("metrics.ask", name="sales")["rows"] == [[35]]
    assert owner("datasets.show", name="copy")["rows"] == 3
    assert (
        viewer.refused("metrics.ask", name="sales", by=["shops.city"])["code"] == "unknown_column"
    )


def test_a_cached_answer_follows_a_changed_view(server: Server) -> None:
    for sql, rows in [("SELECT 1 AS n", [[1]]), ("SELECT 2 AS n", [[2]])]:
        server.owner("views.save", name="v", sql=sql)
        assert server.owner("query.run", sql="FROM v")["rows"] == rows
    server.owner("views.save", name="v", sql="SELECT random()")
    assert (
        server.owner("query.run", sql="FROM v")["rows"]
        != server.owner("query.run", sql="FROM v")["rows"]
    )


def test_an_export_through_a_view_is_withheld_once_a_policy_has_come(server: Server) -> None:
    server.owner("views.save", name="cities", sql="SELECT shops.city FROM orders")
    viewer = server.add_user("viewer", "viewer")
    export = viewer("exports.create", sql="FROM cities", file="a.csv")["export"]
    server.owner("policies.set", name="shops", user="viewer", hide=["city"])
    viewer.refused("exports.download", id=export, status=403)
