"""LaTeX: the document's title and body as they would be set."""

import re
from textwrap import indent
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.latex2text import EnvironmentTextSpec, MacroTextSpec
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from ....core.errors import ResultWarning
from ....core.imprint import Imprint
from ....core.outline import Heading, sections_under
from ..latex_source import TOKEN
from ..ocr import Recognise
from ..plain import Text, decode
from .latex_hidden import without_unseen
from .latex_macros import expanded, group
from .prose import TITLE, raised
from .titles import plausible
from .visibility import HiddenText

_HEADINGS = "part chapter section subsection subsubsection paragraph subparagraph".split()
_LEVELS = {name: level for level, name in enumerate(["title", *_HEADINGS])}
_HEADINGS += "title subtitle author date keywords caption frametitle".split()
_CITING = """cite citep citet citealt citealp citeauthor citeyear citeyearpar Citet Citep autocite
    parencite textcite footcite""".split()
_LONGEST_KEY = 60  # characters
_NOTES = ("footnote", "thanks", "footnotetext", "endnote", "marginpar")
# The arguments of macros that stand for their last one, and of those that set no text.
_WRAPPING = {
    **dict.fromkeys(("hyperlink", "hypertarget", "textcolor", "foreignlanguage"), "[{{"),
    **dict.fromkeys(("colorbox", "parbox", "scalebox", "rotatebox", "raisebox"), "[{{"),
    **dict.fromkeys(("texttt", "textsf", "textmd", "textup", "mbox", "textsuperscript"), "[{"),
    **dict.fromkeys(("multicolumn", "multirow", "resizebox", "fcolorbox"), "{{{"),
    **dict.fromkeys(("makebox", "framebox"), "[[{"),
    "texorpdfstring": "{{",
    "citetext": "{",
}
_SILENT = {
    **dict.fromkeys(("includegraphics", "bibitem", "pagestyle", "vspace"), "*[{"),
    **dict.fromkeys(("ref", "eqref", "autoref", "cref", "pageref", "thispagestyle"), "{"),
    **dict.fromkeys(("bibliography", "bibliographystyle", "index", "label", "phantom"), "{"),
    "maketitle": "",
    "today": "",
}
_CHARACTERS = {"-": "\xad", "textquotesingle": "'", "par": "\n\n", "LaTeX": "LaTeX", "TeX": "TeX"}
_CHARACTERS |= dict.fromkeys(("hspace", "newline", "linebreak", "hfill"), " ")
_ENVIRONMENTS = {"thebibliography": "{", "longtable": "[{", "minipage": "[{", "multicols": "{"}
_HELD = re.compile("\ue000(\\d+)\ue001")  # stands for verbatim text while the rest is converted
_MARKED = re.compile("\ue002(\\d)([^\ue002\ue003]*)\ue003")  # a heading, after its level
_MARKS = re.compile("\ue002\\d?|\ue003")


def read(content: bytes, ocr: Recognise | None) -> Text:
    held, missing = list[str](), list[str]()

    def prepared(found: re.Match[str]) -> str:
        if file := found["file"] or found["bare"]:
            missing.append(file)
        elif found["environment"] != "comment" and (
            text := found["block"] or found["inline"] or found["address"]
        ):
            held.append(text)
            return f"\ue000{len(held) - 1}\ue001"
        return found["escaped"] or ""

    source = re.sub("[\ue000\ue002\ue003]", "", re.sub(r"\r\n?", "\n", decode(content)))
    # A comment takes its line's end with it, but not a blank line that follows.
    source = TOKEN.sub(prepared, re.sub(r"\n(?=[ \t]*\n)", "\n\n", source))
    whole = source = expanded(source, {*_HEADINGS, *_CITING, *_NOTES, *_SILENT})
    preamble, *body = re.split(r"\\begin\s*\{document\}", source, maxsplit=1)
    if body:
        titles = re.finditer(r"\\(?:(?:sub)?title|author|date)\s*(?:\[[^]]*\])?(?=\{)", preamble)
        shown = [
            f"{title[0]}{{{group(preamble, title.end())[0]}}}"
            for title in titles
            if "\\maketitle" in body[0]
        ]
        source = "\n\n".join([*shown, *body])
    unseen, doubted, hidden = list[str](), list[str](), HiddenText()
    source = re.split(r"\\end\s*\{document\}", source)[0]
    text = _converted(without_unseen(source, whole, unseen.append, doubted.append))
    for pieces, tell in ((unseen, hidden.hide), (doubted, hidden.doubt)):
        if pieces:
            tell(_MARKS.sub("", _converted(" ".join(pieces))))
    warnings = hidden.warnings() + hidden.doubts(text)
    warnings += [
        ResultWarning("unread", f"{file}, which it inputs, is not in its folder or archive.")
        for file in dict.fromkeys(missing[:3])
    ]
    text, headings = _unmarked(_HELD.sub(lambda found: held[int(found[1])], text))
    title = next((plausible(one.title) for one in headings if one.level == TITLE), None)
    sections = sections_under((one for one in headings if one.level != TITLE), len(text))
    return Text(text, (), tuple(warnings), sections, Imprint(title))


def _unmarked(marked: str) -> tuple[str, list[Heading]]:
    text, headings, size, at = [], [], 0, 0
    for found in _MARKED.finditer(marked):
        before = _MARKS.sub("", marked[at : found.start()])
        headings.append(Heading(found[2].rstrip("⁰¹²³⁴⁵⁶⁷⁸⁹"), int(found[1]), size + len(before)))
        text += [before, found[2]]
        size, at = size + len(before) + len(found[2]), found.end()
    return "".join([*text, _MARKS.sub("", marked[at:])]), headings


class _Converter(latex2text.LatexNodes2Text):  # type: ignore[misc]
    def nodelist_to_text(self, nodelist: list[Any]) -> str:
        """The groups after an unknown macro are its arguments, which it sets apart."""
        nodes, groups = [], None  # how many have followed a macro
        for node in nodelist:
            if (
                isinstance(node, latexwalker.LatexGroupNode)
                and groups is not None
                and node.nodelist
            ):
                if groups:
                    nodes.append(latexwalker.LatexCharsNode(chars=" "))
                groups += 1
            else:
                is_macro = isinstance(node, latexwalker.LatexMacroNode)
                groups = 0 if is_macro and not (node.nodeargd and node.nodeargd.argnlist) else None
            nodes.append(node)
        return str(super().nodelist_to_text(nodes))


def _converted(source: str) -> str:
    notes: list[str] = []

    # pylatexenc passes its converter to those functions that name it `l2tobj`.
    def last(node: Any, l2tobj: Any) -> str:
        arguments = node.nodeargd.argnlist if node.nodeargd else []
        return str(l2tobj.nodelist_to_text(arguments[-1:]))

    def heading(node: Any, l2tobj: Any) -> str:
        title = last(node, l2tobj).strip()
        return f"\n\n\ue002{_LEVELS[node.macroname]}{title}\ue003\n\n" if title else "\n\n"

    def citation(node: Any, l2tobj: Any) -> str:
        """As Pandoc writes it. A number would lead nowhere, since the list is another file."""
        key = re.sub(r"\W", "", last(node, l2tobj).partition(",")[0])
        return f"[@{key[:_LONGEST_KEY] or 'key'}]"

    def footnote(node: Any, l2tobj: Any) -> str:
        notes.append(last(node, l2tobj))
        return raised(str(len(notes)))

    def block_quote(node: Any, l2tobj: Any) -> str:
        return f"\n\n{indent(l2tobj.nodelist_to_text(node.nodelist).strip(), '> ')}\n\n"

    texts = {
        **dict.fromkeys(_WRAPPING, last),
        **dict.fromkeys(_SILENT, ""),
        **dict.fromkeys(_HEADINGS, lambda node, l2tobj: f"\n\n{last(node, l2tobj)}\n\n"),
        **dict.fromkeys(_LEVELS, heading),
        **dict.fromkeys(_CITING, citation),
        **_CHARACTERS,
        "bibitem": "\n\n",
        "enquote": lambda node, l2tobj: f"“{last(node, l2tobj)}”",
        **dict.fromkeys(_NOTES, footnote),
    }
    setting = latex2text.get_default_latex_context_db()
    setting.add_context_category(
        "prose",
        prepend=True,
        macros=[MacroTextSpec(name, text) for name, text in texts.items()],
        environments=[
            *(EnvironmentTextSpec(name, block_quote) for name in ("quote", "quotation")),
            EnvironmentTextSpec("tikzpicture", discard=True),
            EnvironmentTextSpec("thebibliography", "\n\n\ue0023References\ue003\n\n%(body)s"),
        ],
    )
    converter = _Converter(setting, strict_latex_spaces=True)
    body = converter.latex_to_text(source, latex_context=_grammar())
    # An empty heading ends the last section, to which the notes do not belong.
    parts = [f"{body.rstrip()}\ue0021\ue003", *notes]
    return re.sub(r"\n\s*\n", "\n\n", "\n\n".join(parts)).strip()


def _grammar() -> Any:
    arguments = {
        **_WRAPPING,
        **_SILENT,
        **dict.fromkeys(_HEADINGS, "*[{"),
        **dict.fromkeys(_CITING, "*[[{"),
        **dict.fromkeys(_NOTES, "[{"),
        "enquote": "*{",
    }
    grammar = latexwalker.get_default_latex_context_db()
    grammar.add_context_category(
        "prose",
        prepend=True,
        macros=[MacroSpec(name, shape) for name, shape in arguments.items()],
        environments=[EnvironmentSpec(name, shape) for name, shape in _ENVIRONMENTS.items()],
    )
    return grammar
