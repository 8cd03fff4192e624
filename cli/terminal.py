"""Findings for a person at a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..core.wording import counted, percent, printable
from ..queries.reuse.passages.results import Share, left_out_notes
from .lazy import api
from .output import Names, console, one_line, write_table
from .quotations import show_account

_COLOURS = ("red", "blue", "magenta", "green", "cyan", "yellow")
_EXCERPT_CHARS = 600  # a longer passage shows its two ends
_NAMED_OTHERS = 3
_STOCK_SHOWN, _STOCK_CHARS = 5, 70
_COMMON = "Common in the group, so probably from one source"


def show_findings(
    findings: Sequence["api.Finding"], short: Names, details: bool, by_pair: bool
) -> None:
    if not findings:
        return
    screen = console()
    queries = {finding.query for finding in findings}  # which the user knows by their names
    sources = (one for finding in findings for one in finding.named_sources)
    short.learn(
        {name: by for finding in findings for name, by in finding.bylines.items()},
        {one.source: one.imprint for one in sources if one.source not in queries},
    )
    if len(findings) > 1:
        _show_overview(findings, short, by_pair)
    if len(findings) == 1 or details:
        for finding in findings:
            if len(findings) > 1:
                screen.print()
            _show_finding(screen, finding, short)
    else:
        _show_warnings(screen, [warning for one in findings for warning in one.warnings])
    screen.print()
    screen.print(printable(_searched(findings, short, by_pair)), style="dim", soft_wrap=True)
    if any(map(_counting, findings)):
        more = "" if details or len(findings) == 1 else " --details shows the passages."
        screen.print(f"Similarity is evidence to read, not a verdict.{more}", style="dim")


def _searched(findings: Sequence["api.Finding"], short: Names, by_pair: bool) -> str:
    if by_pair and len(findings) > 1:
        return f"Each query was held against its own source only. {findings[0].searched.omissions}"
    least = min((finding.searched for finding in findings), key=lambda one: one.documents)
    return str(replace(least, what=short(least.what)) if by_pair else least)


def _show_overview(findings: Sequence["api.Finding"], short: Names, by_pair: bool) -> None:
    def main_source(finding: "api.Finding") -> str:
        if by_pair:
            return short(finding.searched.what)
        counted = [short(one.source) for one in finding.sources if one.share]
        return _first_of(counted, 1)

    rows = [
        (
            short(finding.query),
            percent(finding.similarity),
            percent(finding.similarity_unquoted),
            percent(finding.similarity_uncredited),
            _kinds(finding),
            len(_counting(finding)),
            finding.words,
            sum(span.words for span in finding.left_out),
            main_source(finding),
            ", ".join(_remarks(finding)),
        )
        for finding in findings
    ]
    shares = ["similarity", "unquoted", "no credit"]
    columns = ["query", *shares, "kind", "passages", "words", "left out", "source", "note"]
    write_table(columns, rows, right=shares)


def _first_of(names: list[str], shown: int) -> str:
    first = ", ".join(names[:shown])
    return f"{first} and {len(names) - shown:,} more" if len(names) > shown else first


def _remarks(finding: "api.Finding") -> Iterator[str]:
    yield from (warning.kind for warning in finding.warnings)
    if any(passage.disguised for passage in finding.passages):
        yield "disguised"
    if any(one.is_version for one in finding.sources):
        yield "another version"
    if finding.excluded_versions:
        yield f"{counted(len(finding.excluded_versions), 'version')} set aside"
    if finding.similarity_same_author:
        yield f"{percent(finding.similarity_same_author)} from its authors"
    if altered := sum(q.status == "altered" and not q.incidental for q in finding.quotations):
        yield f"{counted(altered, 'quotation')} altered"
    if finding.has_unexplained_style:
        yield "change of style"
    if finding.own_work:
        yield f"own work ({finding.own_work})"


def _kinds(finding: "api.Finding") -> str:
    shares = sorted(finding.similarity_by_kind.items(), key=lambda one: -one[1])
    return ", ".join(f"{percent(share)} {kind}" for kind, share in shares if share)


def _show_warnings(screen: Console, warnings: Sequence["api.ResultWarning"]) -> None:
    for one in dict.fromkeys(warnings):
        line = Text(printable(f"Warning, {one.kind}: {one.message}"), "bold red")
        screen.print(line, soft_wrap=True)


def _show_finding(screen: Console, finding: "api.Finding", short: Names) -> None:
    verdict = f"{percent(finding.similarity)} similar, of {counted(finding.words, 'word')}"
    if _counting(finding):
        verdict += f"; {percent(finding.similarity_unquoted)} without the quotations"
    screen.print(Text.assemble((short(finding.query), "bold"), f": {verdict}"), soft_wrap=True)
    if finding.similarity:
        screen.print(f"{_kinds(finding)}. {percent(finding.similarity_uncredited)} has no credit.")
    if own := finding.similarity_same_author:
        others = percent(max(0, finding.similarity - own))
        screen.print(f"{percent(own)} is from its authors' own work, and {others} from others'.")
    _show_warnings(screen, finding.warnings)
    colours = {one.source: _COLOURS[n % len(_COLOURS)] for n, one in enumerate(finding.sources)}
    sources = [one for one in finding.sources if not one.common]
    idle = [one.source for one in sources if not (one.share or _is_remarkable(one))]
    folded = set(idle[_NAMED_OTHERS:])
    for one in (one for one in sources if one.source not in folded):
        line = Text.assemble(f"{percent(one.share):>6}  ", (short(one.source), colours[one.source]))
        if one.holds != one.share:
            line.append(f", which holds {percent(one.holds)}")
        if one.own_submission:
            line.append(" and is the author's own submission")
        if one.probably_own:
            line.append(", probably their own")
        if one.is_version:
            line.append(", another version of this text")
        screen.print(line, soft_wrap=True)
        if whereabouts := short.whereabouts(one.source, one.imprint):
            screen.print(f"{'':8}{whereabouts}", style="dim", soft_wrap=True)
    if folded:
        screen.print(f"{'':8}and {len(folded):,} more, which add nothing", style="dim")
    if any(one.is_version and one.share for one in finding.sources):
        screen.print("Other versions count. --exclude-versions sets them aside.")
    for one in finding.excluded_versions:
        what = f"{short(one.source)}, which holds {percent(one.holds)}"
        screen.print(f"Set aside, as another version of this text: {what}.", soft_wrap=True)
    if finding.own_work:
        screen.print(f"Not counted, as the author's own work: {finding.own_work}.")
    for note in left_out_notes(finding.left_out):
        screen.print(note)
    if titles := finding.skipped_sections:
        screen.print(Text(f"Skipped: {one_line('; '.join(titles))}."), soft_wrap=True)
    _show_sections(screen, finding)
    for number, passage in enumerate(_counting(finding), 1):
        screen.print()
        _show_passage(screen, number, passage, colours[passage.source], short)
    _show_stock(screen, finding)
    show_account(screen, finding.quotations, short)
    if finding.style_note:
        screen.print(f"\n{finding.style_note}", soft_wrap=True)
    for change in finding.style_changes or ():
        screen.print(f"\n{change.headline}", style="bold", soft_wrap=True)
        screen.print(Text(one_line(change.excerpt)))


def _is_remarkable(source: Share) -> bool:
    return source.is_version or source.own_submission or source.probably_own


def _counting(finding: "api.Finding") -> list["api.Passage"]:
    return [one for one in finding.passages if not one.stock]


def _show_sections(screen: Console, finding: "api.Finding") -> None:
    """The outermost ones that hold a passage. A lone one is the title, over the real ones."""
    level = 2 if sum(one.level == 1 for one in finding.sections) == 1 else 1
    if shown := [one for one in finding.sections if one.level == level and one.similarity]:
        screen.print("By section:")
    for one in shown:
        size = counted(one.words, "word")
        screen.print(
            f"{percent(one.similarity):>6}  {one_line(one.title)} ({size})", soft_wrap=True
        )


def _show_stock(screen: Console, finding: "api.Finding") -> None:
    """The longest passages, by their first words."""
    if not (stock := [one for one in finding.passages if one.stock]):
        return
    size = f"{percent(finding.similarity_stock)}, in {counted(len(stock), 'passage')}"
    screen.print(f"\nNot counted, as stock wording: {size}.", soft_wrap=True)
    longest = sorted(stock, key=lambda one: -one.words)[:_STOCK_SHOWN]
    for one in sorted(longest, key=lambda one: one.query_start):
        where = f"page {one.query_page}" if one.query_page else f"line {one.query_line}"
        text = Text(one_line(one.query_text))
        text.truncate(_STOCK_CHARS, overflow="ellipsis")
        line = Text.assemble(f"   {where}, {counted(one.words, 'word')}: ", text)
        screen.print(line, style="dim", soft_wrap=True)
    if len(stock) > len(longest):
        screen.print(f"   and {len(stock) - len(longest):,} more", style="dim")


def _account(passage: "api.Passage") -> str:
    kind: str = passage.kind
    if kind == "translated":
        kind += f" ({passage.source_language} to {passage.query_language})"
    credit = {
        (False, False): "neither quoted nor cited",
        (False, True): "cited, but not quoted",
        (True, False): "quoted, but not cited",
        (True, True): "quoted and cited",
    }[passage.quoted, passage.cited]
    account = f"{kind}, {counted(passage.words, 'word')}, {credit}"
    if passage.quoted and not passage.excused:
        account += ", and too long for its marks alone"
    if passage.same_author:
        account += ", from the author's own work"
    if passage.own_submission:
        account += " and so not counted"
    if passage.miscited_as:
        account += f" (cited as {printable(passage.miscited_as)}, who is not its author)"
    if passage.disguised:
        account += f", disguised with {' and '.join(passage.disguises)}"
    return account


def _show_passage(
    screen: Console, number: int, passage: "api.Passage", colour: str, short: Names
) -> None:
    source = _COMMON if passage.common else short(passage.source)
    heading = Text.assemble(
        (f"{number}. ", "bold"), (source, f"bold {colour}"), f": {_account(passage)}"
    )
    screen.print(heading, soft_wrap=True)
    sides = Table.grid(padding=(0, 2))
    sides.add_column(style="dim", no_wrap=True, min_width=20)
    sides.add_column(overflow="fold")
    in_query, in_source = passage.kept_words()
    for side, line, page, text, kept in (
        ("query", passage.query_line, passage.query_page, passage.query_text, in_query),
        ("source", passage.source_line, passage.source_page, passage.source_text, in_source),
    ):
        where = f"page {page}" if page else f"line {line}"
        sides.add_row(f"   {side}, {where}", _excerpt(text, kept, colour))
    others = list(dict.fromkeys(short(place.source) for place in passage.also_in))
    if others and not passage.common:
        sides.add_row("   also in", Text(_first_of(others, _NAMED_OTHERS)))
    if passage.section:
        sides.add_row("   section", Text(one_line(passage.section)))
    if passage.crowd:
        sides.add_row("   held by", counted(passage.crowd, "document"))
    screen.print(sides)


def _excerpt(text: str, kept: list[tuple[int, int]], colour: str) -> Text:
    shown, at = Text(), 0
    for start, end in kept:
        shown.append(one_line(text[at:start])).append(one_line(text[start:end]), colour)
        at = end
    shown.append(one_line(text[at:]))
    if len(shown) <= _EXCERPT_CHARS:
        return shown
    return Text.assemble(
        shown[: _EXCERPT_CHARS // 2], (" […] ", "dim"), shown[-_EXCERPT_CHARS // 3 :]
    )
