"""The interactive SQL shell."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from ..core.wording import printable
from .group import say
from .lazy import api
from .output import console
from .statements import run_script

_GREETING = "End a statement with a semicolon. Tab completes, .help describes, Ctrl-D leaves."
_DOT_COMMANDS = {
    ".help": "List the views and macros, or with a name describe one",
    ".tables": "List the views and your own tables, with their columns",
    ".mode": "Show rows as a table, as csv or as jsonl",
    ".timer": "With on, say how long each entry takes; off stops that",
    ".refresh": "Move on to the warehouse's latest commit",
    ".quit": "Leave",
}
_MODES = ("table", "csv", "jsonl")
_TABLES = """
SELECT table_name AS name, string_agg(column_name, ' ' ORDER BY column_index) AS columns
FROM duckdb_columns() WHERE NOT internal AND NOT starts_with(table_name, '_')
GROUP BY database_name, schema_name, table_name ORDER BY ALL
"""
_NAMES = """
SELECT split_part(name, '.', -1), coalesce(description, '') FROM help
UNION ALL SELECT upper(keyword_name), '' FROM duckdb_keywords() WHERE keyword_category = 'reserved'
"""
# Quoted text and comments, closed or still open, in which a semicolon ends nothing.
_INERT = re.compile(r"""'[^']*'?|"[^"]*"?|(?P<comment>--.*|/\*(?s:.*?)\*/)|/\*(?s:.*)""")


def shell(store: "api.Warehouse", params: Mapping[str, str], form: str) -> None:
    names = {**dict(store.sql(_NAMES).fetchall()), **_DOT_COMMANDS}
    words = re.compile(r"^\.\w*|\w+")
    prompt: PromptSession[str] = PromptSession(
        "echoline> ",
        multiline=True,
        prompt_continuation="       …  ",
        key_bindings=_keys(),
        history=_history(),
        completer=WordCompleter(sorted(names), ignore_case=True, meta_dict=names, pattern=words),
        complete_while_typing=False,
    )
    say(_GREETING)
    is_timed = False
    while True:
        try:
            match (entered := prompt.prompt()).rstrip("; \n").split():
                case [".quit" | ".exit"]:
                    return
                case [".help", *name]:
                    _help(store, "".join(name))
                case [".tables"]:
                    run_script(store, _TABLES, {}, form)
                case [".mode", mode] if mode.lower() in _MODES:
                    form = mode.lower()
                case [".mode", *_]:
                    say(f"The mode is {form}. Give .mode and one of {', '.join(_MODES)}.")
                case [".timer", switch] if switch.lower() in ("on", "off"):
                    is_timed = switch.lower() == "on"
                case [".timer", *_]:
                    say("Give .timer on, or .timer off.")
                case [".refresh"]:
                    store.refresh()
                case [word, *_] if word.startswith("."):
                    say(f"The commands are {', '.join(_DOT_COMMANDS)}.")
                case [_, *_]:
                    began = time.perf_counter()
                    run_script(store, entered, params, form)
                    if is_timed:
                        say(f"That took {time.perf_counter() - began:.3f} seconds.")
        except EOFError:
            return
        except KeyboardInterrupt:
            say("Interrupted.")
        except api.EcholineError as error:
            for line in str(error).splitlines():
                say(line)


def is_complete(entered: str) -> bool:
    bare = _INERT.sub(lambda found: "" if found["comment"] else "x", entered).strip()
    return not bare or bare.startswith(".") or bare.endswith(";")


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    def run_or_continue(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if is_complete(buffer.text):
            buffer.validate_and_handle()
        else:
            buffer.newline()

    return keys


def _history() -> History:
    """Statements may quote documents, so the file is for its owner alone."""
    file = Path(click.get_app_dir("echoline"), "history")
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(mode=0o600)
        return FileHistory(file)
    return InMemoryHistory()


def _help(store: "api.Warehouse", name: str) -> None:
    wanted = "split_part(name, '.', 1) = lower($name) OR ($name = '' AND kind <> 'column')"
    query = f"FROM help WHERE {wanted} ORDER BY kind DESC, if(kind = 'column', '', name)"
    rows, screen = store.sql(query, {"name": name}).fetchall(), console()
    for kind, entry, usage, description in rows:
        heading = f"{entry} {usage}" if kind == "column" else usage
        screen.print(printable(heading), style="bold")
        screen.print(f"    {kind}: {printable(description or '')}")
    if not rows:
        say(f"Nothing is called {name}. .help lists the names.")
    elif not name:
        for command, description in _DOT_COMMANDS.items():
            screen.print(f"{command:10}{description}")
