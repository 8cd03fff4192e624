"""The commands that keep a warehouse."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import click

from ..core.records import plain
from ..core.wording import counted, printable
from . import options
from .group import fail, say, unread
from .lazy import api
from .output import Names, progress_bar, write_one

_RUN_COUNTS = ("added", "changed", "unchanged", "removed", "failed")


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@options.warehouse
@click.option("--as", "prefix", metavar="PREFIX", help="Name documents PREFIX/their path in PATH.")
@click.option("--prune", is_flag=True, help="Also drop the documents that are gone from PATH.")
@click.option("--accept-loss", is_flag=True, help="Prune even if most documents would go.")
@click.option("--replace", is_flag=True, help="Let a file take the name of another that exists.")
@click.option("--dry-run", is_flag=True, help="Show the plan, and change nothing.")
@click.option("--ignore", multiple=True, metavar="GLOB", help="Pass over such files and folders.")
@click.option(
    "--restore",
    multiple=True,
    metavar="NAME",
    help="Take back a removed document, or an erased author.",
)
@click.option("--list", "is_listed", is_flag=True, help="Name each document that the run touched.")
@options.extras
@options.reading
@options.feed
@options.jobs
@options.scheduler
@options.memory_limit
@options.wait
@options.formats()
def index(
    paths: tuple[str, ...],
    root: str | None,
    prefix: str | None,
    prune: bool,
    accept_loss: bool,
    replace: bool,
    meaning: bool | None,
    model: str | None,
    noisy: bool | None,
    dry_run: bool,
    ignore: tuple[str, ...],
    jobs: int | None,
    scheduler: str | None,
    memory_limit: str | None,
    wait: float,
    form: str,
    restore: tuple[str, ...],
    is_listed: bool,
) -> None:
    """Add new and changed documents to the warehouse."""
    if accept_loss and not prune:
        raise click.UsageError("--accept-loss goes with --prune.")
    labels = options.labels()
    # A rehearsal of the first run must not leave a warehouse behind.
    is_first_dry_run = dry_run and not api.exists(root)
    with (
        api.temporary()
        if is_first_dry_run
        else api.open(
            root, create=True, wait=wait, scheduler=scheduler, memory_limit=memory_limit
        ) as store,
        progress_bar("Indexing") as progress,
    ):
        report = store.index(
            *paths,
            prefix=prefix,
            prune=prune,
            accept_loss=accept_loss,
            replace=replace,
            ignore=ignore,
            restore=restore,
            labels=labels,
            meaning=meaning,
            model=model,
            noisy=noisy,
            dry_run=dry_run,
            jobs=jobs,
            progress=progress,
            **options.read_options(),
        )
    tell_failures(report)
    counts = {name: getattr(report, name) for name in (*_RUN_COUNTS, "relabelled")}
    record = {**counts, "failures": report.failures, "warnings": report.warnings}
    record |= {name: getattr(report, name) for name in ("held_back", "outdated", "commit")}
    lines = [
        ", ".join(f"{n:,} {name}" for name, n in counts.items() if n or name in _RUN_COUNTS) + "."
    ]
    if dry_run or is_listed:
        record["plan" if dry_run else "actions"] = [
            {"action": action, "name": name} for action, name in report.actions
        ]
        plan = [f"{action:8}{printable(name)}" for action, name in report.actions]
        lines = [*plan, f"Dry run, so nothing was written: {lines[0]}" if dry_run else lines[0]]
    write_one(form, record, "\n".join(lines))


@click.command()
@options.warehouse
@options.jobs
@options.scheduler
@options.memory_limit
@options.wait
@options.formats()
def compact(root: str | None, jobs: int | None, form: str, **opening: Any) -> None:
    """Merge segments, and erase what was removed."""
    from ..indexer.status import pinned_note

    with api.open(root, **opening) as store, progress_bar("Compacting"):
        done = store.compact(jobs)
    if done.pinned_files:
        say(pinned_note(store.root, done.pinned_files))
    write_one(
        form, plain(done), f"{counted(done.segments, 'segment')}, from {done.segments_before}."
    )


@click.command()
@options.warehouse
@options.formats()
def status(root: str | None, form: str) -> None:
    """Say what is in the warehouse."""
    with api.open(root) as store:
        now = store.status()
    write_one(form, plain(now), _summary(now))


@click.command()
@options.warehouse
@click.option("--repair", is_flag=True, help="Rebuild a damaged manifest or segment.")
@click.option("--accept-loss", is_flag=True, help="Repair even where texts or labels are lost.")
@options.jobs
@options.wait
@options.formats()
def verify(
    root: str | None, repair: bool, accept_loss: bool, jobs: int | None, wait: float, form: str
) -> None:
    """Check every file against its checksum."""
    if accept_loss and not repair:
        raise click.UsageError("--accept-loss goes with --repair.")
    with api.open(root, wait=wait) as store, progress_bar("Verifying"):
        damages = store.repair(accept_loss=accept_loss, jobs=jobs) if repair else store.verify(jobs)
        is_listed = repair or not any(damage.segment == "manifest" for damage in damages)
        now = store.status() if is_listed else None
    left = [one for one in damages if not (repair and (one.is_lossless or accept_loss))]
    for damage in damages:
        for line in _account(damage):
            say(line)
        if damage in left:
            fail(_way_back(damage))
        elif damage.is_lossless:
            say("It has been rebuilt.")
        else:
            say("It has been rebuilt from what was left.")
    verdict = f"{counted(len(left), 'segment')} damaged." if left else "Every file is sound."
    summary = f"{_summary(now)}\n{verdict}" if now else "The manifest is damaged."
    write_one(form, {**plain(now or {}), "sound": not left, "damage": damages}, summary)


@contextmanager
def indexed(
    paths: Sequence[str],
    given: Mapping[str, Any],
    warnings: list["api.ResultWarning"] | None = None,
    scheduler: str | None = None,
) -> Iterator["api.Warehouse"]:
    """A temporary warehouse of some files, for a command's options.

    With `warnings`, to which it adds, the files are the queries too.
    """
    chosen: dict[str, Any] = {
        name: given.get(name) for name in ("jobs", "meaning", "model", "noisy")
    }
    chosen["labels"] = options.labels().of_others() if warnings is None else options.labels()
    with api.temporary(", ".join(paths), scheduler) as store:
        with progress_bar("Indexing") as progress:
            report = store.index(*paths, progress=progress, **chosen, **options.read_options())
        if warnings is not None:
            short, doubted, report.warnings = Names(paths), report.warnings, []
            warnings += (
                api.ResultWarning(w.kind, f"{short(w.name)}: {w.message}") for w in doubted
            )
        if warnings is None:
            report.notes.clear()  # the labels are the queries' too, and need not fit these files
        tell_failures(report)
        yield store


@click.command()
@click.argument("name", metavar="[NAME_OR_DIR]", required=False)
def model(name: str | None) -> None:
    """Fetch and prepare the model of meaning ahead of its use, as on a cluster's workers."""
    print(printable(api.prepare_model(name)))


@click.command("compile")
@options.jobs
def compile_ahead(jobs: int | None) -> None:
    """Compile all kernels ahead of their use, as for a container or a read-only installation."""
    print(f"{api.compile_kernels(jobs)} kernels are ready.")


def tell_failures(report: "api.IndexReport") -> None:
    for note in report.notes:
        say(note)
    for name, kind, message in report.warnings:
        say(f"{name}: warning, {kind}: {message}")
    for name, cause in report.failures:
        unread(api.InputError(name, cause))


def _summary(now: "api.Status") -> str:
    languages = f" ({', '.join(now.languages)})" if now.languages else ""
    summary = (
        f"{printable(now.path)}: {counted(now.documents, 'document')}{languages}, "
        f"{counted(now.words, 'word')}, {counted(now.segments, 'segment')}, "
        f"{now.bytes / 1e6:,.2f} MB."
    )
    if now.committed_at:
        summary += f" Commit {now.commit}, at {now.committed_at[:19].replace('T', ' ')} UTC."
    if now.model:
        summary += f" Meaning by {printable(now.model)}."
    if now.noisy:
        summary += " For noisy text."
    return summary


def _account(damage: "api.Damage") -> list[str]:
    if damage.segment == "manifest":
        return [f"{damage.faults[0]}."]
    if damage.segment == "history":
        return [f"The history is damaged: {'; '.join(damage.faults)}."]
    lost = set(damage.lost_texts)
    return [
        f"Segment {damage.segment} is damaged: {'; '.join(damage.faults)}. It holds:",
        *(f"  {name} (text lost)" if name in lost else f"  {name}" for name in damage.documents),
    ]


def _way_back(damage: "api.Damage") -> str:
    if damage.is_lossless:
        return "No text is lost. `echoline verify --repair` rebuilds it."
    if damage.segment == "history":
        return (
            "Copy those files back from a backup. Failing that, `echoline verify --repair "
            "--accept-loss` gives up the past changes, or the tombstones, that they held."
        )
    labels = ", without their labels" if damage.lost_labels else ""
    return (
        "Copy those files back from a backup. Failing that, "
        "`echoline verify --repair --accept-loss` "
        f"keeps the texts that are sound{labels}."
    )
