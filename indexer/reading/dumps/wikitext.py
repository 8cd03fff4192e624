"""The prose of wikitext, without its templates, tables, references, pictures and categories.

A parser that builds the tree, such as mwparserfromhell, would take a day over Wikipedia.
"""

import html
import re
from collections.abc import Callable, Collection, Iterator

from .pages import Block

_UNSHOWN_TAGS = """ref references gallery imagemap timeline math chem ce score graph hiero mapframe
    maplink syntaxhighlight source includeonly templatedata inputbox categorytree indicator table
    style script"""
_UNSHOWN = re.compile(
    rf"<(?:!--.*?(?:-->|\Z)|(?i:({'|'.join(_UNSHOWN_TAGS.split())}|nowiki|pre))(?=[\s/>])[^<>]*?"
    r"(?:/\s*>|>([^<]*+(?:<(?!/?(?i:\1)[\s>])[^<]*+)*+)</(?i:\1)\s*>))",
    re.DOTALL,
)
_AS_ENTITIES = str.maketrans({mark: f"&#{ord(mark)};" for mark in "<>[]{}|'=*_"})
_BRACES = re.compile(r"(\{\{|\}\})")
_TABLE_EDGES = re.compile(r"\n[ :]*(\{\||\|\})")
_BRACKETS = re.compile(r"(\[\[|\]\](?!\](?!\])))")
_ARGUMENT = re.compile(r"\|((?:\[\[[^\[\]]*\]\]|[^|])*)")
_NAMED = re.compile(r"\s*([\w -]+?)\s*=(.*)", re.DOTALL)
_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]|:]*+\|)?([^\[\]|:]*+)\]\]")
_MEDIA = re.compile(r"(?i)\.(?:jpe?g|png|svg|gif|tiff?|webp|og[agv]|webm|wav|mp3|mid|pdf|djvu)\s*$")
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_OUTER_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ *([^\[\]\n]*+)\]")
_BREAK = re.compile(r"(?i)</?(?:br|p|div|li|dd|dt|blockquote|poem|center|hr)\b[^<>]*>")
_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?:\s[^<>]*)?/?>")
_EMPHASIS, _SWITCH = re.compile("''+"), re.compile(r"__[^\W\d_a-z]+(?:_[A-Z]+)*__")
# What a template that is gone leaves of "(born {{date}})" and the like.
_HOLLOW = re.compile(r"\((?:[ ,;]*\)|[ ,;]+)")
_HEADING = re.compile(r"(={1,6})(.+?)\1$")
_WORD = re.compile(r"[^\W_]")

# Templates that only dress some words of a sentence, and which of their arguments has those.
_WORDS_IN = {
    **dict.fromkeys("nowrap nobr small big em strong abbr sic smallcaps sc ill var".split(), 0),
    **dict.fromkeys("nihongo math mvar sup sub val formatnum not_a_typo linktext".split(), 0),
    **dict.fromkeys("lang langx transl transliteration script".split(), -1),
}
_QUOTATIONS = ("quote", "blockquote", "quotation", "cquote", "zitat", "citation_bloc", "cita")
_SIGNS = {"ndash": "–", "mdash": "—", "snd": " – ", "spaced_ndash": " – ", "nbsp": " ", "'s": "’s"}
_RANGES = ("to", "and", "or", "by", "x", "-", "–")
_MEASURES = ("convert", "cvt")


def blocks(source: str, unshown: Collection[str] = ()) -> Iterator[Block]:
    """`unshown` are the wiki's own names for files and categories, in lower case."""
    if source.lstrip()[:9].upper() == "#REDIRECT":
        return
    spaces = {"file", "image", "category", *unshown}
    text = _UNSHOWN.sub(_literal, source)
    text = _reduced(_BRACES.split(text), "{{", _template)
    text = _reduced(_TABLE_EDGES.split(f"\n{text}"), "{|", lambda _: "\n", is_closed_at_end=True)
    # Joining what a split gives is several times as quick as a substitution by a group.
    text = "".join(_PLAIN_LINK.split(text))
    text = _reduced(_BRACKETS.split(text), "[[", lambda link: _link(link, spaces))
    text = "".join(_OUTER_LINK.split(text))
    text = _TAG.sub("", _BREAK.sub(" ", text))
    text = _SWITCH.sub("", _EMPHASIS.sub("", text))
    text = _HOLLOW.sub(lambda found: "" if found[0][-1] == ")" else "(", text)
    yield from _paragraphs(text)


def _literal(found: re.Match[str]) -> str:
    is_literal = (found[1] or "").lower() in ("nowiki", "pre")
    return (found[2] or "").translate(_AS_ENTITIES) if is_literal else ""


def _reduced(
    pieces: list[str], opener: str, shown: Callable[[str], str], is_closed_at_end: bool = False
) -> str:
    """From texts and marks in turn. Each pair of marks gives what `shown` makes of its inside."""
    opened = [[pieces[0]]]
    for mark, text in zip(pieces[1::2], pieces[2::2], strict=True):
        if mark == opener:
            opened.append([text])
            continue
        inside = shown("".join(opened.pop())) if len(opened) > 1 else ""
        opened[-1] += inside, text
    if is_closed_at_end:  # or by a template, which is gone. A heading is past it in any case
        opened[1:] = (["".join("".join(one).partition("\n==")[1:])] for one in opened[1:])
    return "".join(text for one in opened for text in one)


def _template(inside: str) -> str:
    if inside.startswith("formatnum:"):
        inside = inside.replace(":", "|", 1)
    name = inside.partition("|")[0].strip().lower().replace(" ", "_")
    at = 0 if name.startswith("lang-") else _WORDS_IN.get(name)
    if at is None and name not in _QUOTATIONS and name not in _MEASURES:
        return _SIGNS.get(name, "")
    listed = []
    for argument in _ARGUMENT.findall(inside):
        named = _NAMED.fullmatch(argument)
        if not named or named[1].lower() in ("1", "2", "text", "quote"):
            listed.append((named[2] if named else argument).strip())
    if not listed:
        return ""
    if name in _MEASURES:
        return " ".join(listed[: 4 if listed[1:] and listed[1] in _RANGES else 2])
    return listed[0] if at is None else listed[at]


def _link(inside: str, unshown: Collection[str]) -> str:
    target, bar, label = inside.partition("|")
    space, colon, _ = target.partition(":")
    if colon and space:
        if space.strip().lower() in unshown or _MEDIA.search(target):
            return ""
        if not bar and _LANGUAGE.fullmatch(space):  # the same article in another language
            return ""
    return label or target.lstrip(":")


def _paragraphs(text: str) -> Iterator[Block]:
    """The lines of a paragraph run on, and the items of a list keep theirs."""
    parts: list[str] = []
    for line in [*text.split("\n"), ""]:
        line = line.strip()
        heading = _HEADING.match(line) if line[:1] == "=" else None
        # Rows are left over where a template has opened their table.
        if heading or not line or line[0] in "|!":
            if parts:
                yield 0, "".join(parts).strip()
                parts.clear()
            if heading:
                yield len(heading[1]), _tidy(heading[2])
        elif _WORD.search(words := _tidy(line.lstrip("*#:;"))):
            if line[0] in "*#:;":
                parts += "" if parts and parts[-1] == "\n" else "\n", words, "\n"
            else:
                parts += words, " "


def _tidy(line: str) -> str:
    line = html.unescape(line).strip()
    return " ".join(line.split()) if "  " in line or "\xa0" in line else line
