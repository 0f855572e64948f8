"""A shell is offered what the program takes."""

import pytest
import write_commands

from harness.program import Varve


def offered(varve: Varve, line: str) -> list[str]:
    lines = varve("completions", "bash", "--line", line)["text"].splitlines()
    return [line.partition("\t")[0] for line in lines]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("varve loa", ["load"]),
        ("varve -w load --json  users a", ["add"]),
        ("varve load t a.csv --idem", ["--idempotency-key"]),
        ("varve load t a.csv --work", ["--workspace"]),
        ("varve load t a.csv --mode ups", ["upsert"]),
        ("varve alter t --no-del", ["--no-deletion-vectors"]),
        ("varve completions ", ["bash", "zsh", "fish"]),
        ("varve load t ", []),
        ("varve -w ", []),
        ("varve nonsense ", []),
        ("varve", []),
    ],
)
def test_what_may_end_a_line(varve: Varve, line: str, words: list[str]) -> None:
    assert offered(varve, line) == words


def test_every_command_is_offered(varve: Varve) -> None:
    overview = write_commands.read_help(varve.help)
    listed = {entry.usage for entry in overview["COMMANDS"] + overview["GROUPS"]}
    assert set(offered(varve, "varve ")) == listed


def test_bash_takes_the_script(varve: Varve) -> None:
    press_tab = 'COMP_LINE="varve users ad more" COMP_POINT=14 _varve; echo "${COMPREPLY[@]}"'
    done = varve.shell(f"source <(varve completions bash); complete -p varve; {press_tab}")
    assert done.stdout == "complete -o default -F _varve varve\nadd\n"


def test_an_unknown_shell_is_wrong_usage(varve: Varve) -> None:
    assert "fish" in str(varve.refused("completions", "csh", status=2))
