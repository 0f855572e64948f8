"""What the tests of feeds ask again and again."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from harness.program import Answer, Varve
from harness.server import Caller, wait_until
from harness.sources.postgres import Postgres

# A column's type at the source and a value in its SQL, then the type and the value in varve.
type TypeCase = tuple[str, str, str, Any]


def feed(varve: Varve, source: str, *flags: object, name: str = "t") -> Answer:
    """Sets a feed, and gives the answer of its first sync."""
    varve("feeds", "set", name, "--from", source, *flags)
    return varve("sync", name)


def table(varve: Varve, name: str = "t") -> list[list[Any]]:
    return varve.rows(f"FROM {name} ORDER BY ALL")


def served(caller: Caller, sql: str, **fields: Any) -> list[list[Any]]:
    return caller("query.run", sql=sql, **fields)["rows"]


def set_feed(caller: Caller, name: str, source: str, **settings: Any) -> Answer:
    return caller("feeds.set", name=name, **{"from": source}, **settings)


def secrets_flag(varve: Varve, **secrets: object) -> list[str]:
    return ["--secrets", varve.write("secrets.json", json.dumps(secrets))]


def await_total(caller: Caller, name: str, rows: int) -> None:
    wait_until(lambda: caller("datasets.show", name=name)["rows"] == rows)


def await_state(caller: Caller, name: str, state: str) -> Answer:
    """The feed's report, once it is in that state."""
    return wait_until(lambda: (r := caller("feeds.show", name=name))["state"] == state and r)


def dead_letters(varve: Varve, name: str = "t") -> list[Answer]:
    return varve("dead-letters", "list", name)["dead_letters"]


def typed_table(cases: list[TypeCase]) -> list[str]:
    """SQL for a table `t` whose row 1 has each case's value, and whose row 2 is blank."""
    columns = ", ".join(f"c{i} {case[0]}" for i, case in enumerate(cases))
    return [
        f"CREATE TABLE t (id integer PRIMARY KEY, {columns})",
        f"INSERT INTO t VALUES (1, {', '.join(case[1] for case in cases)})",
        "INSERT INTO t (id) VALUES (2)",
    ]


def check_types(varve: Varve, cases: list[TypeCase]) -> None:
    """That the dataset `t` is what `typed_table` made."""
    types = list(varve.types("t").values())[1:]
    full, blank = (row[1:] for row in varve.rows("FROM t ORDER BY id"))
    found = [(*case[:2], *ours) for case, *ours in zip(cases, types, full, strict=True)]
    assert [(f, c) for f, c in zip(found, cases, strict=True) if f != c] == []
    assert blank == [None] * len(cases)


class Source:
    """A new database on PostgreSQL or MySQL. Call it with SQL, also after a restart."""

    def __init__(self, server: Any) -> None:
        self.server, self.name = server, server.new_database()
        self.url = server.url(self.name)

    def __call__(self, *statements: str) -> list[list[Any]]:
        """Commits each, and gives the rows of the last."""
        with self.server.connect(self.name) as connection, connection.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)
            return [list(row) for row in cursor.fetchall()] if cursor.description else []


@contextmanager
def postgres_source(postgres: Postgres) -> Iterator[Source]:
    """It is dropped afterwards with its slots, of which a server has only so many."""
    source = Source(postgres)
    yield source
    with postgres.connect() as connection:
        connection.execute(f"DROP DATABASE {source.name} WITH (FORCE)")
