"""What the README, the docs and the tour show is what the program does.

On each page, `console` and `python` blocks run in order in one workspace, beside a copy of
examples/. A `console` block is a scenario (harness/scenario.py), except that a command shown with
no output need only succeed, and `make` lines need only name real targets.
"""

import re
import shutil
import subprocess
import sys

import pytest
import write_commands

from harness import delta_rs, scenario, transcript
from harness.program import PATIENCE_SECONDS, ROOT, Varve, find_program

PAGES = sorted(
    str(path.relative_to(ROOT)) for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
)
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def check_make(command: str) -> None:
    targets = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    words = command.partition("#")[0].split()[1:]
    assert {word for word in words if "=" not in word} <= set(targets), command


def run_console(varve: Varve, page: str, steps: list[scenario.Step]) -> None:
    for step in steps:
        if not step.command:
            continue
        if step.command.split()[0] == "make":
            check_make(step.command)
            continue
        expected = step.body or [transcript.WILDCARD]
        actual = scenario.output_of(varve, step.command)
        # A page may show a refusal without its exit status, but not hide one behind a wildcard.
        if actual[-1:] == ["[exit 1]"] != expected[-1:] and expected[0] != transcript.WILDCARD:
            expected = [*expected, "[exit 1]"]
        assert scenario.agrees(expected, actual), (
            f"{page}:{step.line}\n$ {step.command}\n{transcript.difference(expected, actual)}"
        )


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_on_a_page_work(varve: Varve, page: str) -> None:
    shutil.copytree(ROOT / "examples", varve.folder / "examples")
    text = (ROOT / page).read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start(2)) + 1
        if block[1] == "console":
            run_console(varve, page, scenario.parse(block[2], line))
        else:
            subprocess.run(
                [sys.executable, "-c", block[2]],
                cwd=varve.folder,
                env=varve.environment | {"PYTHONPATH": str(ROOT / "python/src")},
                check=True,
                timeout=PATIENCE_SECONDS,
            )


@pytest.mark.parametrize("page", PAGES)
def test_the_links_on_a_page_lead_somewhere(page: str) -> None:
    links = re.findall(r"]\(([^):#\s]+)[)#]", (ROOT / page).read_text(encoding="utf-8"))
    assert [link for link in links if not ((ROOT / page).parent / link).exists()] == []


def test_every_command_and_flag_is_documented(varve: Varve) -> None:
    opening, *sections = write_commands.PAGE.read_text(encoding="utf-8").split("\n## ")
    documented = {section.partition("\n")[0]: section for section in sections}
    overview = varve.help()
    commands = [entry.usage for entry in write_commands.all_commands(varve.help)]
    assert {"load", "users add"} <= set(commands)
    assert commands == list(documented)

    def flags(text: str) -> set[str]:
        return set(re.findall(r"--[a-z][a-z-]*", text)) - {"--help"}

    assert flags(overview) <= flags(opening)
    for command in commands:
        own = flags(varve.help(*command.split())) - flags(overview)
        assert own <= flags(documented[command]), command


def test_the_page_of_commands_is_current(varve: Varve) -> None:
    written = write_commands.PAGE.read_text(encoding="utf-8")
    assert written == write_commands.page(varve.help), "Run scripts/write_commands.py."


def tour(varve: Varve) -> subprocess.CompletedProcess[str]:
    command = [ROOT / "examples/tour.sh", find_program(), varve.workspace]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)


def test_the_tour_starts_afresh_and_leaves_tables_that_delta_rs_opens(varve: Varve) -> None:
    for _ in range(2):
        done = tour(varve)
        assert done.returncode == 0, done.stdout + done.stderr
    versions = {dataset["name"]: dataset["version"] for dataset in varve("list")["datasets"]}
    assert versions == {"customers": 1, "orders": 2, "products": 1}
    assert "orders_bad.csv was not loaded: 3 of 4 rows" in done.stdout
    assert f'DeltaTable("{varve("show", "orders")["location"]}")' in done.stdout
    delta_rs.check_workspace(varve)


def test_the_tour_spares_a_folder_that_it_did_not_make(varve: Varve) -> None:
    varve("load", "mine", varve.write("mine.csv", "id\n1\n"))
    assert tour(varve).returncode == 2
    assert varve.rows("SELECT id FROM mine") == [[1]]
