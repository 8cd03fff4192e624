"""The commands that remove documents and erase people."""

from collections.abc import Iterator

import click

from ..core.records import plain, shown_fields
from ..core.wording import counted, printable
from . import options
from .group import fail, say
from .lazy import api
from .maintenance import tell_failures
from .output import write_one, write_records, write_table

_IF_UNKNOWN = " If theirs were removed earlier, or have yet to come, add --unknown."
_GOING = {
    "documents": "document",
    "findings": "kept finding",
    "excerpts": "excerpts in",
    "uploads": "queued upload",
    "results": "job's result",
}
_STAYING = {
    "same_text": "This stays, with one of their texts and no author. Remove it if it is theirs",
    "mentions": "This stays, and may name them",
}


@click.command()
@click.argument("names", metavar="NAME...", nargs=-1)
@click.option("--from", "listing", metavar="FILE", help="A list of names, one on each line.")
@click.option(
    "--author", "authors", multiple=True, metavar="NAME", help="Erase this person, for good."
)
@click.option("--unknown", is_flag=True, help="Keep the author out even if nothing is theirs yet.")
@click.option("--dry-run", is_flag=True, help="List what would go, and change nothing.")
@options.warehouse
@options.wait
@options.formats()
def remove(
    names: tuple[str, ...],
    listing: str | None,
    authors: tuple[str, ...],
    unknown: bool,
    dry_run: bool,
    root: str | None,
    wait: float,
    form: str,
) -> None:
    """Drop documents, by name, folder, archive or collection. `-` reads a list of names."""
    from ..indexer.reading import read_text
    from ..indexer.status import pinned_note

    if not names and not listing and not authors:
        raise click.UsageError("Give a NAME, --from FILE or --author NAME.")
    lists = [path for path in (listing, "-" if "-" in names else None) if path]
    listed = [line.strip() for path in lists for line in read_text(path).text.splitlines()]
    names = (*(name for name in names if name != "-"), *filter(None, listed))
    report, erasures = api.IndexReport(), []
    with api.open(root, wait=wait) as store:
        if names or not authors:
            report = store.remove(*names, dry_run=dry_run)
            tell_failures(report)
        for author in authors:
            try:
                erasures.append(store.erase(author, dry_run=dry_run, unknown=unknown))
            except api.ErasureError as refusal:
                fail(str(refusal) + ("" if refusal.choices else _IF_UNKNOWN))
                report.failures.append(api.Failure(author, str(refusal)))
        if pinned := (erasures[-1].pinned_files if erasures else 0):
            say(f"The erasure is not finished. {pinned_note(store.root, pinned)}")
    for erased in erasures:
        for field, why in _STAYING.items():
            for line in getattr(erased, field):
                say(f"{why}: {line}")
    gone = [name for _, name in report.actions]
    removed = len({*gone, *(name for one in erasures for name in one.documents)})
    record = {"removed": removed, "failures": report.failures, "erasures": erasures}
    summary = f"Removed {counted(removed, 'document')}."
    if findings := sum(len(one.findings) for one in erasures):
        summary += f" Erased {counted(findings, 'finding')} from the server's kept checks."
    if removed and not erasures:
        summary += " `echoline compact` erases the text from the disk."
    if dry_run:
        plan = [*(("document", name) for name in gone), *_going(erasures)]
        record["plan"] = [{"kind": kind, "name": name} for kind, name in plan]
        lines = [f"{kind:15}{printable(name)}" for kind, name in plan]
        ending = f"Dry run, so nothing was changed: {counted(removed, 'document')} would go."
        summary = "\n".join([*lines, ending])
    write_one(form, record, summary)


@click.command()
@click.argument("name", metavar="[NAME_OR_ID]", required=False)
@click.option("--lift", is_flag=True, help="Let this person's work in again.")
@options.warehouse
@options.wait
@options.formats()
def erasures(name: str | None, lift: bool, root: str | None, wait: float, form: str) -> None:
    """List the erasures of people, or lift one."""
    if lift and not name:
        raise click.UsageError("--lift needs a name or an id.")
    with api.open(root, wait=wait) as store:
        found = store.lift(name) if lift and name else store.erasures(name)
    columns = shown_fields(api.ErasureRecord)
    if form != "table":
        write_records(form, columns, map(plain, found))
    elif lift:
        print(f"Lifted {counted(len(found), 'erasure')}. The next index run reads their files.")
    elif found:
        write_table(columns, [list(vars(one).values()) for one in found])
    else:
        print("Nobody of that name has been erased." if name else "Nobody has been erased.")


def _going(erasures: list["api.ErasureReport"]) -> Iterator[tuple[str, str]]:
    for erased in erasures:
        for field, kind in _GOING.items():
            yield from ((kind, name) for name in getattr(erased, field))
