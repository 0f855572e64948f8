"""Suggestions by rules, and by a mock of a model with all its faults."""

import json
from collections.abc import Iterator

import pytest

from harness.mock_model import HANG_UP, SILENCE, MockModel, Raw
from harness.program import Varve
from harness.server import Server

ORDERS = "OrderId,cust_id,placed_on,net_amt\n1,77,2025-01-31,12.50\n"
KEY = "a-key-for-the-model"
COUNT = {"sql": "SELECT count(*) FROM orders"}


@pytest.fixture(scope="module")
def model() -> Iterator[MockModel]:
    with MockModel() as model:
        yield model


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory, model: MockModel) -> Varve:
    varve = Varve(tmp_path_factory.mktemp("suggestions"))
    varve("load", "orders", varve.write("orders.csv", ORDERS))
    settings = f'model_url = "{model.url}"\nmodel_name = "small"\nmodel_key = "{KEY}"\n'
    (varve.workspace / "varve.toml").write_text(settings)
    return varve


def test_with_no_model_rules_suggest_and_say_so(varve: Varve) -> None:
    varve("load", "web_orders", varve.write("orders.csv", ORDERS))
    labels = varve("suggest", "labels", "web_orders")
    assert (labels["source"], "rules" in labels["note"]) == ("rules", True)
    assert (labels["alias"], labels["tags"]) == ("Web orders", ["orders", "time series", "finance"])
    aliases = [column["alias"] for column in labels["columns"]]
    assert aliases == ["Order ID", "Customer ID", "Placed on", "Net amount"]
    expected = {
        "Margin (%)": "margin_pct",
        "Order #": "order_number",
        "HTTPStatus": "http_status",
        "Währung": "wahrung",
        "währung ": "wahrung_2",
        "Order": "order_",
        "2024": "_2024",
        "???": "column_8",
    }
    names = varve("suggest", "names", *expected)["names"]
    assert {each["header"]: each["name"] for each in names} == expected
    refusal = varve.refused("suggest", "sql", "How many orders?")
    assert (refusal["code"], "model_url" in refusal["hint"]) == ("no_model", True)


def test_a_model_is_sent_names_and_no_values(folder: Varve, model: MockModel) -> None:
    columns = {
        "net_amt": {"alias": "Net\namount", "description": "Before tax."},
        "made_up": {},
        "placed_on": {"alias": "placed_on"},
    }
    reply = {"alias": "Sales", "description": "x" * 5000, "tags": ["Shop", 7, "shop", ""]}
    model.will_say(
        f"<think>{{hm}}</think>Here!\n```json\n{json.dumps(reply | {'columns': columns})}```"
    )
    labels = folder("suggest", "labels", "orders")
    assert (labels["alias"], labels["description"], labels["tags"]) == ("Sales", "", ["shop"])
    assert [(each["alias"], each["description"]) for each in labels["columns"][2:]] == [
        ("Placed on", ""),
        ("Net amount", "Before tax."),
    ]
    assert (labels["source"], "Rules made those of 3 columns" in labels["note"]) == ("model", True)
    [sent] = model.requests
    assert (sent["path"], sent["model"]) == ("/v1/chat/completions", "small")
    assert sent["headers"]["Authorization"] == f"Bearer {KEY}"
    assert ("net_amt decimal" in model.heard(), "12.50" in model.heard()) == (True, False)
    assert folder("show", "orders")["alias"] == ""

    model.will_say(reply)
    assert folder("suggest", "labels", "orders", "--skip-columns")["columns"] == []
    assert "net_amt" in model.heard()

    model.will_say({"1": "Select", "2": "select", "3": ["no"], "9": "stray"})
    rows = folder.write("rows.json", '[["zq9x", 1, 2]]')
    names = folder("suggest", "names", "a", "b", "Unit Price", "--rows", rows)["names"]
    assert [each["name"] for each in names] == ["select_", "select__2", "unit_price"]
    assert "zq9x" not in model.heard()

    model.will_say()
    assert folder("suggest", "labels", "orders", "--rules")["source"] == "rules"
    assert model.requests == []


@pytest.mark.parametrize(
    "reply", [COUNT, f"Sure:\n```sql\n{COUNT['sql']};\n```\nEnjoy!", f" {COUNT['sql']}\n"]
)
def test_sql_is_found_in_a_reply(folder: Varve, model: MockModel, reply: object) -> None:
    model.will_say(reply)
    suggested = folder("suggest", "sql", "How many orders?")
    assert (suggested["sql"], suggested["repaired"]) == (COUNT["sql"], False)


@pytest.mark.parametrize(
    ("sql", "told"),
    [
        ("SELECT sum(net_amnt) FROM orders", "net_amt"),
        ("FROM sales", "The tables are orders"),
        ("DELETE FROM orders", "SELECT"),
        ("FROM read_csv('orders.csv')", "read_csv"),
        ("I am a teapot", "line 1, column 1"),
        ("", "refused"),
    ],
)
def test_sql_is_repaired_once(folder: Varve, model: MockModel, sql: str, told: str) -> None:
    model.will_say({"sql": sql}, COUNT)
    suggested = folder("suggest", "sql", "How many orders?")
    assert (suggested["sql"], suggested["repaired"]) == (COUNT["sql"], True)
    assert told in model.requests[1]["messages"][-1]["content"]
    model.will_say({"sql": sql}, {"sql": sql}, COUNT)
    assert folder.refused("suggest", "sql", "How many orders?")["code"] == "model_unusable"
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    "sql", ["SELECT error(net_amt::TEXT) FROM orders", "SELECT sum(range) FROM range(1e15::BIGINT)"]
)
def test_sql_is_not_run(folder: Varve, model: MockModel, sql: str) -> None:
    model.will_say({"sql": sql})
    assert folder("suggest", "sql", "Anything")["sql"] == sql


@pytest.mark.parametrize(
    ("reply", "code", "told"),
    [
        (HANG_UP, "model_failed", "model_url"),
        (Raw(401, f"Incorrect key: {KEY}"), "model_failed", "model_key"),
        (Raw(404), "model_failed", "/v1"),
        (Raw(503), "model_failed", "later"),
        (Raw(200, "x" * 2_000_000), "model_failed", "whole answer"),
        (Raw(200, "<html>A proxy's page</html>"), "model_unusable", "chat completion"),
        (Raw(200, '{"choices": [{"message": {"content": null}}]}'), "model_unusable", "abler"),
        ("la la la " * 5000, "model_unusable", "abler"),
        ('{"alias": "Cut sho', "model_unusable", "abler"),
        ({"alias": [], "columns": 3}, "model_unusable", "abler"),
    ],
    ids=lambda value: repr(value)[:20] if isinstance(value, str | Raw) else "",
)
def test_a_faulty_model_gets_a_clear_message(
    folder: Varve, model: MockModel, reply: object, code: str, told: str
) -> None:
    for words in (["labels", "orders"], ["names", "A b"]):
        model.will_say(reply)
        refusal = folder.refused("suggest", *words)
        assert (refusal["code"], told in str(refusal), KEY in str(refusal)) == (code, True, False)


def test_a_slow_or_absent_model_gets_one_too(varve: Varve) -> None:
    with MockModel() as model:
        varve.environment |= {"VARVE_MODEL_URL": model.url, "VARVE_MODEL_SECONDS": "1"}
        model.will_say(SILENCE)
        refusal = varve.refused("suggest", "names", "A b")
        assert refusal["message"] == "The model did not answer in 1 second."
    assert varve.refused("suggest", "names", "A b")["code"] == "model_failed"
    varve.environment["VARVE_MODEL_URL"] = "localhost"
    assert varve.refused("suggest", "names", "A b")["code"] == "bad_setting"


def test_an_endpoint_that_takes_no_schema_is_asked_plainly(folder: Varve, model: MockModel) -> None:
    model.will_say(Raw(400), COUNT)
    assert folder("suggest", "sql", "How many orders?")["sql"] == COUNT["sql"]
    assert ["response_format" in request for request in model.requests] == [True, False]


def test_a_model_sees_no_more_than_the_asker(varve: Varve, model: MockModel) -> None:
    with Server(varve, "--model-url", model.url, "--model-sees-values") as server:
        owner = server.owner
        people = "id,town,phone,zq9x\n2,zq9x-town,zq9x-2,zq9x\n1,Oslo,zq9x-555-0101,zq9x\n"
        owner.load("people", people, key=["id"])
        owner.load("zq9x_payroll", "id\n1\n")
        owner("proposals.alter", name="people", check=["one_of:town=Oslo,zq9x-town"])
        analyst = server.add_user("analyst", "viewer", dataset="people")
        rules = {"hide": ["zq9x"], "mask": {"phone": "partial"}, "filter": "id = 1"}
        owner("policies.set", name="people", user="analyst", **rules)
        replies = [{"alias": "People"}, {"sql": "SELECT town::INT, zq9 FROM people"}, "FROM people"]
        for caller in (owner, analyst):
            model.will_say(*replies)
            assert "sample values" in caller("suggestions.labels", name="people")["note"]
            assert caller("suggestions.sql", question="Who is where?")["repaired"]
            assert "Oslo" in model.heard()
            assert ("zq9x" in model.heard()) == ("0101" in model.heard()) == (caller is owner)
        refusal = analyst.refused("suggestions.sql", question="Pay?", datasets=["zq9x_payroll"])
        assert refusal["code"] == "not_found"

        for number in range(10):
            owner("datasets.push", name=f"filler_{number}", content="id\n1\n")
        model.will_say("FROM people")
        shown = owner("suggestions.sql", question="Which town has most?")["datasets"]
        assert (shown[0], len(shown)) == ("people", 10)
