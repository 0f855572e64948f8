"""A short soak, and that its checks can fail. `make soak` runs a long one."""

from pathlib import Path

import pytest

from harness.sources.kafka import Kafka
from soak.check import Table, Write, check_prefixes, replay
from soak.run import soak


def test_nothing_is_lost_or_doubled_under_faults(tmp_path: Path, kafka: Kafka) -> None:
    report = soak(tmp_path, kafka, seed=1, faults=30)
    assert report.sections["Writes"]["push: acknowledged"] > 0
    assert report.sections["Reads"].total() > 0


def ledger(fate: str, version: int | None) -> Table:
    """Its first write was acknowledged as version 1."""
    first = Write("push", 1, "append", [(7, 10, 1)], fate="acknowledged", version=1)
    second = Write("job", 2, "append", [(8, 1, 2), (9, 1, 2)], fate=fate, version=version)
    return Table("ledger", [], [first, second])


def test_a_write_of_unknown_outcome_may_be_there_or_not() -> None:
    assert len(replay(ledger("unknown", None), 1, lambda _: {1}).rows) == 1
    assert len(replay(ledger("unknown", None), 2, lambda _: {1, 2}).rows) == 3


@pytest.mark.parametrize(
    ("fate", "version", "versions", "complaint"),
    [
        ("acknowledged", 2, 1, "lost"),
        ("acknowledged", 1, 1, "lost"),
        ("acknowledged", 2, 3, "doubles"),
        ("unknown", None, 3, "doubles"),
        ("refused", None, 2, "refused"),
    ],
)
def test_the_check_finds_a_broken_promise(
    fate: str, version: int | None, versions: int, complaint: str
) -> None:
    with pytest.raises(AssertionError, match=complaint):
        replay(ledger(fate, version), versions, lambda _: {1, 2})


def test_the_check_finds_a_partial_version_and_a_gap_in_a_stream() -> None:
    table = ledger("acknowledged", 2)
    table.sights.append((2, [2, 78, 26]))
    with pytest.raises(AssertionError, match="partial"):
        replay(table, 2, lambda _: {1, 2})
    for partition in ([4, 4, 5], [5, 4, 5]):
        with pytest.raises(AssertionError, match="stream"):
            check_prefixes([partition])
