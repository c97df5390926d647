"""The examples in the docs work, and their links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from places import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md")), ROOT / "cassettes" / "README.md"]
BLOCK = re.compile(r"^```(\w+)([^\n]*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@each_page
@pytest.mark.slow
def test_examples(page, cli, monkeypatch, briefly):
    """A block with a title is written to that file. A `console` block is run, and must print what it shows."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)  # for --agent 'python agent.py'
    for language, title, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if named := re.search(r'title="(.+)"', title):
            Path(named[1]).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, {})
        elif language == "yaml":
            assert yaml.safe_load(text)
        elif language == "console":
            for command, *shown in (
                part.strip().split("\n") for part in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]
            ):
                program, *arguments = shlex.split(command, comments=True)
                if program == "cd":
                    monkeypatch.chdir(arguments[0])
                    continue
                outcome = cli(*arguments)
                expected = re.search(r"# exits (\d+)", command)
                assert program == "evalkit" and outcome.code == (int(expected[1]) if expected else 0), (
                    command,
                    outcome.text,
                )
                for line in shown:
                    assert " ".join(line.split()).strip(". ") in " ".join(outcome.text.split()), (command, outcome.text)


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links(page):
    for link in re.findall(r"\]\((?!http)([^)]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_links_to_every_page():
    readme = prose(ROOT / "README.md")
    paths = [page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/**/*.md")]
    assert [path for path in paths if f"({path})" not in readme] == []


@pytest.mark.parametrize(
    "command", ["run", "report", "compare", "check", "show", "draft", "audit", "proxy", "fix", "ship"]
)
def test_every_flag_is_documented(cli, command):
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    flags = set(re.findall(r"--(?!no-|help)[a-z-]+", cli(command, "--help").text))
    assert flags and [flag for flag in flags if flag not in manual] == []


def test_help_imports_nothing_heavy():
    code = "import sys, evalkit.cli; print(*{'pandas', 'pydantic', 'openai', 'scipy', 'yaml'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.strip() == ""
