"""The scenario runner must be able to fail, and a warm start must change nothing."""

import shlex
from pathlib import Path

import pytest

from harness import scenario
from harness.program import PLAIN_COMMAND, Varve


@pytest.mark.parametrize(
    ("expected", "actual", "agree"),
    [
        (["a ... z"], ["a b c z"], True),
        (["a ... z"], ["a b", "c z"], False),
        (["a", "...", "z"], ["a", "z"], True),
        (["a", "...", "z"], ["a", "b", "c", "z"], True),
        (["a", "...", "z"], ["b", "z"], False),
        (["a"], ["a", "b"], False),
        ([], ["a"], False),
        (["1.5"], ["125"], False),
        (["a  b", "-  -"], ["a     b", "----  --"], True),
        (["a b"], ["a  b"], False),
        (["..."], ["a", "[exit 1]"], False),
        (["...", "[exit 1]"], ["a", "[exit 1]"], True),
    ],
)
def test_matching(expected: list[str], actual: list[str], agree: bool) -> None:
    assert scenario.agrees(expected, actual) == agree


def test_a_wrong_output_fails_until_it_is_recorded(varve: Varve, tmp_path: Path) -> None:
    script = tmp_path / "script.txt"
    opening = "# A comment.\n\n=== a.txt\none 1\n\ntwo\n\n$ cat a.txt; \\\n  false\n"
    script.write_text(opening + "one ...\nthree\n\n$ true\n")
    with pytest.raises(AssertionError, match="script.txt:8"):
        scenario.run(varve, script)
    scenario.run(varve, script, record=True)
    assert script.read_text() == opening + "one ...\n\ntwo\n[exit 1]\n\n$ true\n"
    scenario.run(varve, script)


@pytest.mark.parametrize(
    "line",
    ["varve --version", "varve show 'a b' --json", "varve query \"SELECT 'é', ''\" --format=csv"]
    + ["varve load t a.csv --dry-run --null ''", "varve load t", "varve query 'FROM t'"],
)
def test_a_warm_start_gives_what_a_fresh_one_does(varve: Varve, line: str) -> None:
    varve.write("a.csv", "id\n1\n")
    fresh = varve.start(*shlex.split(line)[1:])
    output, errors = fresh.communicate()
    done = varve.run(*shlex.split(line)[1:])
    assert (done.returncode, done.stdout, done.stderr) == (fresh.returncode, output, errors)
    assert PLAIN_COMMAND.fullmatch(line)
    assert varve.shell(line).stdout == varve.shell(f"{line} # By bash.").stdout == output + errors


@pytest.mark.parametrize("rest", ["a | b", "*.csv", '"$x"', "a; b", "~", "a > b", "'a", "a\nb"])
def test_a_line_that_needs_bash_gets_it(rest: str) -> None:
    assert not PLAIN_COMMAND.fullmatch(f"varve {rest}")
