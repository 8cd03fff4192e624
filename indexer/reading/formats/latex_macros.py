"""Expand the macros that a LaTeX document defines, which may hold its text."""

import re
from typing import NamedTuple

_DEFINITION = re.compile(
    r"\\(?:(?:new|renew|provide)command|DeclareRobustCommand)\*?\s*\{?\\(?P<name>[A-Za-z]+)\}?"
    r"\s*(?:\[(?P<count>\d)\])?(?:\[(?P<default>[^]]*)\])?\s*(?=\{)"
    r"|\\def\s*\\(?P<plain>[A-Za-z]+)(?P<slots>(?:#\d)*)\s*(?=\{)"
)
_MACRO = re.compile(r"\\(?:([A-Za-z]+)|.)")
_BRACE = re.compile(r"\\.|[{}]")
_OPTION, _BLANKS = re.compile(r"\s*\[([^]]*)\]"), re.compile(r"[ \t]*\n?[ \t]*")
_ROUNDS, _GROWTH = 8, 20  # of macros within macros; and times the source's length


class _Macro(NamedTuple):
    arguments: int
    default: str | None  # of the first
    body: str


def expanded(source: str, kept: set[str]) -> str:
    """Without the definitions. Those of the names in `kept` are ignored."""
    macros, pieces, at = {}, [], 0
    while found := _DEFINITION.search(source, at):
        pieces.append(source[at : found.start()])
        body, at = group(source, found.end())
        count = int(found["count"] or 0) or len(found["slots"] or "") // 2
        # What works on TeX's insides sets no text that could be known here.
        if (name := found["name"] or found["plain"]) not in kept and "@" not in body:
            macros[name] = _Macro(count, found["default"], body)
    source, longest = "".join([*pieces, source[at:]]), _GROWTH * len(source) + 100_000
    if not macros:
        return source
    for _ in range(_ROUNDS):
        source = _once(source, macros, longest)
    return source


def group(source: str, at: int) -> tuple[str, int]:
    """The argument that starts here, and where it ends."""
    at = _BLANKS.match(source, at).end()  # type: ignore[union-attr]
    if source[at : at + 1] != "{":
        end = found.end() if (found := _MACRO.match(source, at)) else at + 1
        return source[at:end], end
    depth = 0
    for brace in _BRACE.finditer(source, at):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            return source[at + 1 : brace.start()], brace.end()
    raise ValueError("a brace is never closed")


def _once(source: str, macros: dict[str, _Macro], left: int) -> str:
    pieces, at = [], 0
    while found := _MACRO.search(source, at):
        pieces.append(source[at : found.start()])
        text, at = found[0], found.end()
        if macro := macros.get(found[1]):
            given = []
            if macro.default is not None:
                option = _OPTION.match(source, at)
                given, at = [option[1] if option else macro.default], option.end() if option else at
            while len(given) < macro.arguments:
                argument, at = group(source, at)
                given.append(argument)
            parts = re.split(r"#([1-9])", macro.body)
            parts[1::2] = ["".join(given[int(slot) - 1 : int(slot)]) for slot in parts[1::2]]
            text = "".join(parts)
            if source[at : at + 1].isalpha():
                text += "{}"  # keeps a macro at the end apart from the letter that follows
        if (left := left - len(text)) < 0:
            raise ValueError("its macros expand without end")
        pieces.append(text)
    return "".join([*pieces, source[at:]])
