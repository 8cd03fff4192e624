"""LaTeX: the document's body as it would be set. No other file is read."""

import re
from itertools import count
from textwrap import indent
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.latex2text import EnvironmentTextSpec, MacroTextSpec
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from ..plain import Text, decode
from .markup import raised

_HEADINGS = "part chapter section subsection subsubsection paragraph subparagraph".split()
_CITING = "cite citep citet autocite parencite textcite footcite".split()
# The arguments of macros that stand for their last one, and of those that set no text.
_WRAPPING = {
    **dict.fromkeys(("href", "hyperlink", "hypertarget", "textcolor", "foreignlanguage"), "[{{"),
    **dict.fromkeys(("texttt", "textsf", "mbox", "caption", "textsuperscript"), "[{"),
    "texorpdfstring": "{{",
}
_SILENT = {
    **dict.fromkeys(("includegraphics", "bibitem", "input", "include", "pagestyle"), "[{"),
    **dict.fromkeys(("ref", "eqref", "autoref", "cref", "pageref", "thispagestyle"), "{"),
    **dict.fromkeys(("bibliography", "bibliographystyle", "index", "label"), "{"),
    "maketitle": "",
    "today": "",
}
_CHARACTERS = {"-": "\xad", "textquotesingle": "'", "par": "\n\n", "LaTeX": "LaTeX", "TeX": "TeX"}


def read(content: bytes) -> Text:
    source = re.sub(r"\r\n?", "\n", decode(content))
    if start := re.search(r"(?m)^[^%\n]*?\\begin\s*\{document\}", source):
        source = source[start.end() :]
    if end := re.search(r"(?m)^([^%\n]*?)\\end\s*\{document\}", source):
        source = source[: end.end(1)]
    notes: list[str] = []
    citations = count(1)

    # pylatexenc passes its converter to those functions that name it `l2tobj`.
    def last(node: Any, l2tobj: Any) -> str:
        arguments = node.nodeargd.argnlist if node.nodeargd else []
        return str(l2tobj.nodelist_to_text(arguments[-1:]))

    def footnote(node: Any, l2tobj: Any) -> str:
        notes.append(last(node, l2tobj))
        return raised(str(len(notes)))

    def block_quote(node: Any, l2tobj: Any) -> str:
        return f"\n\n{indent(l2tobj.nodelist_to_text(node.nodelist).strip(), '> ')}\n\n"

    texts = {
        **dict.fromkeys(_WRAPPING, last),
        **dict.fromkeys(_SILENT, ""),
        **dict.fromkeys(_HEADINGS, lambda node, l2tobj: f"\n\n{last(node, l2tobj)}\n\n"),
        **dict.fromkeys(_CITING, lambda _: f"[{next(citations) % 1000 or 1}]"),
        **_CHARACTERS,
        "bibitem": "\n\n",
        "enquote": lambda node, l2tobj: f"“{last(node, l2tobj)}”",
        "footnote": footnote,
    }
    setting = latex2text.get_default_latex_context_db()
    setting.add_context_category(
        "prose",
        prepend=True,
        macros=[MacroTextSpec(name, text) for name, text in texts.items()],
        environments=[
            *(EnvironmentTextSpec(name, block_quote) for name in ("quote", "quotation")),
            *(EnvironmentTextSpec(name, discard=True) for name in ("comment", "tikzpicture")),
            EnvironmentTextSpec("thebibliography", "\n\nReferences\n\n%(body)s"),
        ],
    )
    converter = latex2text.LatexNodes2Text(setting, strict_latex_spaces=True)
    body = converter.latex_to_text(source, latex_context=_grammar())
    return Text(re.sub(r"\n\s*\n", "\n\n", "\n\n".join([body, *notes])).strip())


def _grammar() -> Any:
    arguments = {
        **_WRAPPING,
        **_SILENT,
        **dict.fromkeys(_HEADINGS, "*[{"),
        **dict.fromkeys(_CITING, "*[[{"),
        "enquote": "*{",
    }
    grammar = latexwalker.get_default_latex_context_db()
    grammar.add_context_category(
        "prose",
        prepend=True,
        macros=[MacroSpec(name, shape) for name, shape in arguments.items()],
        environments=[EnvironmentSpec("thebibliography", "{"), EnvironmentSpec("longtable", "[{")],
    )
    return grammar
