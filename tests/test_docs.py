"""The manual is true: it names every command and option, and its examples run."""

import re
import shutil

import pytest

import echoline
from echoline.cli import main
from support import EXAMPLES, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        pytest.param(code, id=f"{page.name}-{number}")
        for page in PAGES
        for number, code in enumerate(
            re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)
        )
    ]


@pytest.fixture
def example_store(store):
    shutil.copytree(EXAMPLES, "examples")
    store.index("examples/library", prefix="library")
    return store


@pytest.mark.parametrize("command", main.commands.values(), ids=main.commands)
def test_every_command_and_option_is_in_the_manual(command):
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert f"`{command.name}" in (ROOT / "docs/commands.md").read_text("utf-8")
    flags = [max(p.opts, key=len) for p in command.params if p.opts[0].startswith("-")]
    assert [flag for flag in flags if not re.search(rf"{flag}(?![\w-])", manual)] == []


def test_every_public_name_is_in_the_manual():
    manual = (ROOT / "docs/python.md").read_text("utf-8")
    assert [name for name in echoline.__all__ if name not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("query", blocks("sql"))
def test_sql_examples_give_rows(example_store, query):
    assert example_store.sql(query).fetchall()


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_print_something(example_store, code, capsys):
    exec(code, {})
    assert capsys.readouterr().out


def test_the_week_of_a_feed_goes_as_the_guide_says(capsys):
    shutil.copytree(EXAMPLES, "examples")
    guide = (ROOT / "docs/for-engineers.md").read_text("utf-8")
    code, printed = re.search(r"```python\n(.*?)```\s+```text\n(.*?)```", guide, re.S).groups()
    exec(code, {})
    assert capsys.readouterr().out == printed
