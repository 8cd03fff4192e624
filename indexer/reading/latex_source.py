"""LaTeX before it is parsed: what is verbatim or a comment, and the other files of a project."""

import posixpath
import re
from collections.abc import Callable

from .options import LIMITS, too_large
from .plain import decode

# From a path within the project's folder to the file's content, if there is such a file.
Fetch = Callable[[str], bytes | None]

# From left to right, so that each of these hides the others.
TOKEN = re.compile(
    r"""
    \\begin\{(?P<environment>[vV]erbatim\*?|lstlisting|minted|alltt|comment)\}
        (?:\[[^]\n]*\])? (?:(?<=[d\]]\})\{\w+\})? (?P<block>(?s:.*?))
        (?:\\end\{(?P=environment)\}|\Z)
    | \\(?:verb\*?|lstinline)(?P<mark>[^\sA-Za-z{[])(?P<inline>.*?)(?P=mark)
    | \\(?:url|path|nolinkurl|lstinline)\{(?P<address>[^}\n]*)\}
    | (?P<link>\\href)\{[^}\n]*\}
    | (?P<comment>%.*\n?[ \t]*)
    | \\iffalse(?![A-Za-z]) (?:(?!\\iffalse)(?s:.))*? \\(?:fi|else)(?![A-Za-z])
    | \\(?:input|include|subfile)\s*\{(?P<file>[^}\n]+)\} | \\input\s+(?P<bare>[\w./-]+)
    | (?P<escaped>\\[\\%])
    """,
    re.VERBOSE,
)
_EXTENSIONS = (".tex", ".ltx", ".latex", ".bbl", ".txt")
_DEEPEST = 15  # files within each other, as in TeX


def is_main(content: bytes) -> bool:
    return bool(re.search(rb"(?m)^[^%\n]*\\documentclass(?!\[[^]]*\]\{subfiles\})", content))


def inlined(content: bytes, fetch: Fetch, used: set[str] | None = None) -> str:
    """With the text of each file that it inputs, whose paths are added to `used`."""
    left, used = LIMITS.text_bytes, set() if used is None else used

    def expanded(content: bytes, above: tuple[str, ...]) -> str:
        def replacement(found: re.Match[str]) -> str:
            nonlocal left
            path = posixpath.normpath((found["file"] or found["bare"] or ".").strip())
            if not path.lower().endswith(_EXTENSIONS):
                path += ".tex"
            is_within = not any(step[:1] in ("", ".") for step in re.split(r"[/\\:]", path))
            inner = (
                fetch(path) if is_within and path not in above and len(above) < _DEEPEST else None
            )
            if inner is None:
                return found[0]
            used.add(path)
            if (left := left - len(inner) - 1000) < 0:
                raise too_large(LIMITS.text_bytes)
            return _body(expanded(inner, (*above, path))) + "\n"

        return TOKEN.sub(replacement, re.sub(r"\r\n?", "\n", decode(content)))

    return expanded(content, ())


def _body(source: str) -> str:
    """A part may be a document by itself too."""
    found = re.search(r"(?s)\\documentclass.*?\\begin\{document\}(.*)\\end\{document\}", source)
    return found[1] if found else source
