"""PostgreSQL's types, each with a value that a careless reader would change."""

from harness.feeds import TypeCase

UUID = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
WIDE = "1234567890123456789012345678.0123456789"

DEFINITIONS = ["CREATE TYPE mood AS ENUM ('calm')", "CREATE DOMAIN price AS numeric(6,2)"]

CASES: list[TypeCase] = [
    ("smallint", "-32768", "int16", -32768),
    ("integer", "2147483647", "int32", 2147483647),
    ("bigint", "9007199254740993", "int64", "9007199254740993"),
    ("real", "16777216", "float32", 16777216),
    ("real", "0.1", "float32", 0.1),
    ("float8", "0.30000000000000004", "float64", 0.30000000000000004),
    ("float8", "'NaN'", "float64", "NaN"),
    ("float8", "'-Infinity'", "float64", "-Infinity"),
    ("numeric(38,10)", WIDE, "decimal(38,10)", WIDE),
    ("numeric(5,2)", "-0.10", "decimal(5,2)", "-0.10"),
    ("numeric(3,-2)", "12300", "decimal(5,0)", "12300"),
    ("numeric(50,0)", "9" * 50, "text", "9" * 50),
    ("money", "-1234567.89", "decimal(19,2)", "-1234567.89"),
    ("price", "1.50", "decimal(6,2)", "1.50"),
    ("boolean", "false", "bool", False),
    ("text", r"E' tab\t line\r\n \\N \\ ''é😀 '", "text", " tab\t line\r\n \\N \\ 'é😀 "),
    ("text", "''", "text", ""),
    ("text", "'NULL'", "text", "NULL"),
    ("varchar(9)", "'00417'", "text", "00417"),
    ("char(4)", "'ab'", "text", "ab  "),
    ("text", "'2024-01-02'", "text", "2024-01-02"),
    ("bytea", r"'\x00ff5c0a'", "binary", "AP9cCg=="),
    ("bytea", "''", "binary", ""),
    ("date", "'0001-01-01'", "date", "0001-01-01"),
    ("time", "'23:59:59.999999'", "time", "23:59:59.999999"),
    ("timestamp", "'2024-03-31 02:30:00.000001'", "timestamp", "2024-03-31T02:30:00.000001Z"),
    (
        "timestamptz",
        "'1901-01-01 00:00:00.123456+05:45'",
        "timestamp",
        "1900-12-31T18:15:00.123456Z",
    ),
    ("interval", "'1 month 2 days 3 seconds'", "text", "P1M2DT3S"),
    ("uuid", f"'{UUID}'", "text", UUID),
    ("inet", "'127.0.0.1'", "text", "127.0.0.1"),
    ("mood", "'calm'", "text", "calm"),
    ("jsonb", """'{"a": [1, null, "x\\ty"]}'""", "json", {"a": [1, None, "x\ty"]}),
    ("json", """'"12"'""", "json", "12"),
    ("integer[]", "'{1,NULL,3}'", "list<int32>", [1, None, 3]),
    ("integer[]", "'{}'", "list<int32>", []),
    (
        "text[]",
        """ARRAY['a,b', 'NULL', NULL, '', '"\\']""",
        "list<text>",
        ["a,b", "NULL", None, "", '"\\'],
    ),
    ("numeric(4,2)[]", "'{1.10}'", "list<decimal(4,2)>", ["1.10"]),
    ("timestamptz[]", "'{2024-01-02 03:04:05+01}'", "list<timestamp>", ["2024-01-02T02:04:05Z"]),
]
