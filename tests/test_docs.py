"""The manual is true: it names every command and option, and its examples run."""

import io
import re
import shlex
import shutil
from contextlib import redirect_stdout
from itertools import pairwise

import pytest

import echoline
from echoline.cli import main
from support import EXAMPLES, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "".join(page.read_text("utf-8") for page in PAGES)
FENCE = re.compile(r"^```([\w ]*)\n(.*?)^```", re.S | re.M)


def examples(page):
    """Each command or script, with what the page says that it prints."""
    fences = FENCE.findall(page.read_text("utf-8"))
    for (kind, code), (next_kind, shown) in pairwise([*fences, ("", "")]):
        if kind == "console":
            for step in re.split(r"^\$ ", code, flags=re.M)[1:]:
                yield kind, *re.fullmatch(r'((?:[^"\n]|"[^"]*")*)\n(.*)', step, re.S).groups()
        elif kind == "python":
            yield kind, code, shown if next_kind == "text" else None


def printed(kind, code):
    if kind == "console":
        return run(*shlex.split(code)[1:]).stdout
    with redirect_stdout(io.StringIO()) as output:
        exec(code, {})
    return output.getvalue()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text("utf-8")), re.M)
    return {"", *(re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings)}


@pytest.fixture
def example_store(store):
    shutil.copytree(EXAMPLES, "examples")
    store.index("examples/library", prefix="library")
    return store


@pytest.mark.parametrize("command", main.commands.values(), ids=main.commands)
def test_every_command_and_option_is_in_the_manual(command):
    assert f"`{command.name}" in (ROOT / "docs/commands.md").read_text("utf-8")
    flags = [max(p.opts, key=len) for p in command.params if p.opts[0].startswith("-")]
    assert [flag for flag in flags if not re.search(rf"{flag}(?![\w-])", MANUAL)] == []


def test_every_public_name_is_in_the_manual():
    manual = (ROOT / "docs/python.md").read_text("utf-8")
    assert [name for name in echoline.__all__ if name not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8"))
    places = [(page.parent / file if file else page, anchor) for file, anchor in links]
    assert [file for file, _ in places if not file.exists()] == []
    assert [(f.name, one) for f, one in places if one and one not in anchors(f)] == []


@pytest.mark.parametrize("query", re.findall(r"```sql\n(.*?)```", MANUAL, re.S))
def test_sql_examples_give_rows(example_store, query):
    assert example_store.sql(query).fetchall()


@pytest.mark.parametrize("page", [one for one in PAGES if any(examples(one))], ids=lambda p: p.name)
def test_examples_print_what_they_show(example_store, page, request):
    """An ellipsis stands for any text."""
    example_store.close()
    if "$ echoline index examples/library" in page.read_text("utf-8"):  # it starts from nothing
        shutil.rmtree(example_store.root)
    for kind, code, shown in examples(page):
        if "--meaning" in code:
            request.getfixturevalue("model")
        output = printed(kind, code)
        assert shown, f"The page does not show what this prints:\n{code}"
        parts = (re.escape(" ".join(part.split())) for part in shown.split("…"))
        assert re.fullmatch(".*".join(parts), " ".join(output.split())), output
