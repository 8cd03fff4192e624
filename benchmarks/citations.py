"""Citations and reference lists of papers saved as plain text, against their JATS markup."""

import re
import textwrap
import time
from collections import Counter
from pathlib import Path

import numpy as np
from lxml import etree

import echoline
from echoline.core.intervals import flags_of
from echoline.indexer.analysis import Analysis
from echoline.queries.citations import Credit, reference_entries
from harness import parser, print_table

OPEN, CLOSE = "\ue000", "\ue001"  # around what the markup calls a citation
FLOATS = ("fig", "fig-group", "table-wrap", "media", "supplementary-material", "disp-formula")
LAYOUTS = {  # the heading, and the width of a line
    "under a heading": (["References"], None),
    "with no heading": ([], None),
    "wrapped at 80 columns": (["References"], 80),
}


def written(element):
    if element.tag in FLOATS or not isinstance(element.tag, str):
        return ""
    gap = " " if element.tag == "name" else ""
    text = (element.text or "") + gap.join(written(one) + (one.tail or "") for one in element)
    return f"{OPEN}{text}{CLOSE}" if element.get("ref-type") == "bibr" else text


def lines(root, path):
    return [line for one in root.xpath(path) if (line := " ".join(written(one).split()))]


def entry(ref):
    """As it is punctuated, or else in the style of eLife or, with a number, of PLOS."""
    label = "".join(f"{one.rstrip('.')}. " for one in lines(ref, "label"))
    if mixed := lines(ref, "mixed-citation[text()[normalize-space()]]"):
        return label + mixed[0]

    def field(*tags, between=". "):
        found = lines(ref, "|".join(f".//{tag}" for tag in tags))
        return between.join(one.rstrip(".") for one in found)

    names, year = field("name", "collab", between=", "), field("year")
    pages = ":".join(filter(None, [field("volume"), field("fpage", "lpage", between="–")]))
    fields = [
        f"{names} ({year}) " if label and year else f"{names}. {year}. ",
        field("article-title", "chapter-title") + ". ",
        f"{field('source')} {pages}".strip() + ". ",
        field("publisher-loc", "publisher-name", between=": ") + ". ",
        field("comment") + ". ",
        "".join(f"doi: {one}." for one in lines(ref, ".//pub-id[@pub-id-type='doi']")),
    ]
    return label + "".join(one.lstrip(". ") for one in fields).strip()


class Paper:
    def __init__(self, path: Path):
        root = etree.parse(path).getroot()
        self.name = path.stem
        self.author = "; ".join(lines(root, "front//contrib[@contrib-type='author']/name/surname"))
        self.marked = lines(root, "(body|body//sec)/*[self::p or self::title]")
        self.body = unmarked(self.marked)
        self.entries = [entry(ref) for ref in root.xpath("back//ref")]
        after = "back/ack//p", "body//caption/*", "back//app//*[self::p or self::title]"
        self.after = unmarked(line for path in after for line in lines(root, path))

    def document(self, has_list=True):
        listed = ["References", *self.entries] if has_list else []
        return echoline.Document(self.name, "\n\n".join(self.body + listed), author=self.author)


def unmarked(paragraphs):
    return [re.sub(f"[{OPEN}{CLOSE}]", "", one) for one in paragraphs]


def laid_out(paper, heading, width):
    """Each paragraph's kind and text, and the share of it that is left out."""
    kinds = {"body": paper.body, "heading": heading, "entry": paper.entries, "after": paper.after}
    parts = [
        (kind, textwrap.fill(one, width, break_long_words=False) if width else one)
        for kind, some in kinds.items()
        for one in some
    ]
    text = "\n".join(one for _, one in parts)
    left_out, at = flags_of(len(text), reference_entries(text)), 0
    for kind, one in parts:
        yield kind, one, left_out[at : at + len(one)].mean()
        at += len(one) + 1


def lists(papers, layout):
    parts = [part for paper in papers for part in laid_out(paper, *layout)]
    entries = [share >= 0.9 for kind, _, share in parts if kind == "entry"]
    lost = Counter()
    for kind, text, share in parts:
        lost[kind] += round(share * len(text.split()))
    return len(entries), f"{np.mean(entries):.1%}", lost["body"], lost["after"]


def marks(paper):
    """The text, the citations of its body by the markup, and those that are recognised."""
    text, marked = Analysis(paper.document().text), "\n\n".join(paper.marked)
    spans = enumerate(re.finditer(f"{OPEN}.*?{CLOSE}", marked))
    real = [(one.start() - 2 * n, one.end() - 2 * n - 2) for n, one in spans]
    end = len(marked) - 2 * len(real)
    found = {scope.citation[:2] for scope in Credit(text).scopes(0, len(text))}
    return text.text, real, sorted(one for one in found if one[0] < end)


def citations(papers):
    recalled, false = [], []
    for text, real, found in map(marks, papers):
        is_real, is_found = flags_of(len(text), real), flags_of(len(text), found)
        recalled += [is_found[slice(*one)].any() for one in real]
        false += [not is_real[slice(*one)].any() for one in found]
    return len(recalled), f"{np.mean(recalled):.1%}", len(false), f"{np.mean(false):.1%}"


def really_cited(store, paper, has_list):
    """The passages that hold a citation by the markup, or that one follows in their sentence."""
    text, real, _ = marks(paper)
    for one in store.check(paper.document(has_list)).passages:
        ends = re.compile(r"\. [A-Z]|\n|\Z").search(text, one.query_end).start()
        if any(one.query_start <= start <= ends for start, _ in real):
            yield one


def passages(store, papers, has_list):
    found = [one for paper in papers for one in really_cited(store, paper, has_list)]
    return len(found), sum(one.cited for one in found), sum(bool(p.miscited_as) for p in found)


def milliseconds(papers):
    texts = [Analysis(paper.document().text) for paper in papers]
    start = time.process_time()
    for text in texts:
        reference_entries(text.text)
        Credit(text).cited(0, len(text))
    return round(1000 * (time.process_time() - start) / len(texts))


def halves(folder):
    papers = [Paper(path) for side in ("susp", "plos") for path in sorted(folder.glob(f"{side}/*"))]
    return {"tuned on": papers[::2], "held out": papers[1::2]}


if __name__ == "__main__":
    folder = parser(__doc__).parse_args().data / "papers-dev"
    parts = halves(folder).items()
    print_table(
        ["papers", "list", "entries", "left out", "words lost before", "words lost after"],
        ([half, name, *lists(some, how)] for half, some in parts for name, how in LAYOUTS.items()),
    )
    print_table(
        ["papers", "citations", "recognised", "marks", "false", "CPU ms a paper"],
        ([half, *citations(some), milliseconds(some)] for half, some in parts),
    )
    with echoline.temporary() as store:
        store.add(Paper(path).document() for path in sorted(folder.glob("src/*")))
        print_table(
            ["papers", "with their lists", "passages with a citation", "cited", "miscited"],
            ([h, has, *passages(store, some, has)] for h, some in parts for has in (True, False)),
        )
