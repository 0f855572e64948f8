"""SQL's parameters, with their Python types.

varve takes each value as text. So a placeholder is wrapped in the cast that gives the value its
type back, and the value itself never enters the SQL.
"""

import json
import numbers
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, time
from decimal import Decimal
from enum import Enum
from typing import Any, Literal

from varve.errors import Refusal, usage

Parameters = Sequence[Any] | Mapping[str, Any]
Engine = Literal["embedded", "trino"]

_TOKEN = re.compile(
    r"""--[^\n\r]* | /\* | [eE]'(?:[^'\\]|\\.|'')*' | '[^']*' | "[^"]*"
      | (\$(?:[^\W\d]\w*)?\$).*?\1 | \$\w+ | \w[\w$]* | [?()]""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_PLACEHOLDER = re.compile(r"\?|\$\w+")
_EDITS = {"insert", "update", "delete", "merge"}

# The SQL that makes a value of its text, where that is no plain cast to the type.
_FORMS = {"VARCHAR": "{}", "BLOB": "unhex({})"}
_TRINO_FORMS = {
    "VARCHAR": "{}",
    "BLOB": "from_hex({})",
    "HUGEINT": "CAST({} AS DECIMAL(38,0))",
    "TIME": "CAST({} AS TIME(6))",
    "TIMESTAMPTZ": "CAST({} AS TIMESTAMP(6) WITH TIME ZONE)",
}


def _tokens(sql: str) -> Iterator[re.Match[str]]:
    """Words, placeholders and brackets. A string is one token, and comments may nest."""
    at = depth = 0
    while token := (_COMMENT_EDGE if depth else _TOKEN).search(sql, at):
        at = token.end()
        if depth or token[0] == "/*":
            depth += 1 if token[0] == "/*" else -1
        else:
            yield token


def is_edit(sql: str) -> bool:
    """Whether the first verb outside brackets changes rows."""
    depth = 0
    for token in _tokens(sql):
        word = token[0].lower()
        depth += (word == "(") - (word == ")")
        if depth == 0 and word in _EDITS | {"select", "from", "values", "pivot", "unpivot"}:
            return word in _EDITS
    return False


def with_parameters(
    sql: str, parameters: Parameters | None, engine: Engine | None = None
) -> dict[str, Any]:
    """A request's `sql` and `param`."""
    if parameters is None:
        return {"sql": sql}
    if isinstance(parameters, str | bytes):
        raise usage("The parameters are one string.", "Give a list or a dict of values.")
    given = parameters.items() if isinstance(parameters, Mapping) else enumerate(parameters, 1)
    texts: list[str] = []
    expressions = {str(name).lower(): _expression(value, texts, engine) for name, value in given}
    unused = set(expressions)
    pieces: list[str] = []
    at = position = 0
    for token in _tokens(sql):
        if not _PLACEHOLDER.fullmatch(token[0]):
            continue
        position += token[0] == "?"
        name = token[0][1:].lower() or str(position)
        if name not in expressions:
            raise Refusal("bad_parameter", f"The parameter ${name} has no value.", "Give it one.")
        unused.discard(name)
        pieces += [sql[at : token.start()], expressions[name]]
        at = token.end()
    if unused:
        message = f"The statement has no parameter ${min(unused)}."
        raise Refusal("bad_parameter", message, "Leave its value out.")
    return {"sql": "".join(pieces) + sql[at:], "param": texts}


def _plain(value: Any) -> Any:
    """Python's own kind of value, for an enum's, NumPy's or pandas'."""
    if isinstance(value, Enum):
        return _plain(value.value)
    if type(value).__name__ in ("NaTType", "NAType"):
        return None
    unit = str(getattr(value, "dtype", ""))
    if unit.startswith(("datetime64", "timedelta64")) and value.ndim > 0:
        return list(value)
    if unit.endswith("64[ns]"):  # NumPy would give it as a number.
        coarse = value.astype(unit.replace("[ns]", "[us]"))
        return coarse.tolist() if coarse == value or value != value else value
    has_list = hasattr(value, "tolist") and not isinstance(value, memoryview)
    return value.tolist() if has_list else value


def _expression(value: Any, texts: list[str], engine: Engine | None) -> str:
    """SQL that stands for `value`, whose text is added to `texts`."""
    value = _plain(value)
    if value is None:
        return "(NULL)"
    if isinstance(value, list | tuple | set | frozenset):
        items = ",".join(_expression(item, texts, engine) for item in value)
        return f" ARRAY[{items}]" if engine == "trino" else f" [{items}]"
    text, kind = _typed(value)
    if engine == "trino":
        form = _TRINO_FORMS.get(kind, f"CAST({{}} AS {kind})")
    else:
        form = _FORMS.get(kind, f"{{}}::{kind}")
    name = f"p{len(texts)}"
    texts.append(f"{name}={text}")
    return f"({form})".format(f"${name}")


def _typed(value: object) -> tuple[str, str]:
    """A value's text, and its type in SQL."""
    match value:
        case str():
            return value, "VARCHAR"
        case bool():
            return str(value), "BOOLEAN"
        case numbers.Integral() if not hasattr(value, "dtype"):
            return str(int(value)), "BIGINT" if abs(int(value)) < 2**63 else "HUGEINT"
        case float():
            return json.dumps(value), "DOUBLE"
        case Decimal() if value.is_finite():
            whole, _, fraction = f"{value.copy_abs():f}".partition(".")
            digits = max(len(whole.lstrip("0")) + len(fraction), 1)
            return f"{value:f}", f"DECIMAL({digits},{len(fraction)})"
        case datetime() if getattr(value, "nanosecond", 0):
            pass
        case datetime():
            instant = value if value.utcoffset() is None else value.astimezone(UTC)
            return instant.isoformat(" "), "TIMESTAMPTZ"
        case date():
            return value.isoformat(), "DATE"
        case time() if value.tzinfo is None:
            return value.isoformat(), "TIME"
        case bytes() | bytearray() | memoryview():
            return value.hex(), "BLOB"
    raise usage(
        f"A parameter cannot be {value!r:.60}.",
        "Give text, a number, a date, a time to the microsecond, bytes, None or a list of those.",
    )
