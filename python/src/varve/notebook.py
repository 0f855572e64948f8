"""Tables for a notebook. Whatever they hold is shown as text."""

import html
from collections.abc import Iterable, Sequence
from decimal import Decimal

ROWS = 20
COLUMNS = 50
CELL_CHARACTERS = 200


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], caption: str = "") -> str:
    head = "".join(f'<th style="text-align:left">{_text(heading)}</th>' for heading in headings)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    # The classes keep MathJax from reading what lies between two dollar signs as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        f"<p>{html.escape(caption)}</p></div>"
    )


def _cell(value: object) -> str:
    if value is None:
        return '<td style="opacity:0.5"><i>null</i></td>'
    is_number = isinstance(value, int | float | Decimal) and not isinstance(value, bool)
    return f'<td style="text-align:{"right" if is_number else "left"}">{_text(value)}</td>'


def _text(value: object) -> str:
    text = f"{value:f}" if isinstance(value, Decimal) else str(value)
    return html.escape(text if len(text) <= CELL_CHARACTERS else text[:CELL_CHARACTERS] + "…")
