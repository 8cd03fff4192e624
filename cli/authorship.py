"""Who wrote a text."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

import click

from ..core.records import plain
from ..core.wording import counted, percent, printable
from . import options
from .findings import html_option, write_page
from .group import say
from .lazy import api, reports
from .output import Names, write_records, write_table

METHODS = (
    "ensemble keselj ngram ngram-simplified ngram-nearest ngram-bayes bcl agreement majority "
    "delta cosine-delta svm impostors"
).split()
_COLUMNS = (
    "query author decided confidence none_of_these reason method words "
    "claimed claim claim_probability claim_reason notes"
).split()
_CLAIMS = "contradicted", "undecided", "supported", None  # in the order of a class's table
_WIDEST_TABLE = 8  # authors; with more, the confusion table is a list


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1)
@options.warehouse
@click.option("--known", metavar="DIR", help="A folder with a folder per author, not a warehouse.")
@click.option("--where", metavar="SQL", help="Learn only from the `documents` that meet this.")
@click.option(
    "--claimed", metavar="NAME", help="Did this person write it?  [default: each file's author]"
)
@click.option("--method", type=click.Choice(METHODS), default="ensemble", show_default=True)
@click.option(
    "--also",
    multiple=True,
    type=click.Choice([*METHODS, "all"]),
    metavar="METHOD",
    help="List this method's vote too, or that of `all`.",
)
@click.option("-n", "--n", type=int, help="The length of n-grams; for majority, how many vote.")
@click.option("--profile", type=int, metavar="N", help="How many of the commonest features count.")
@click.option("--piece", type=int, metavar="CHARS", help="Cut references so; 0 leaves them whole.")
@click.option("--evaluate", is_flag=True, help="Test the method on the known texts themselves.")
@click.option(
    "--words", type=click.IntRange(min=1), metavar="N", help="Evaluate on excerpts of N words."
)
@click.option("--details", is_flag=True, help="Show the evidence, even of many queries.")
@options.reading
@options.jobs
@options.formats()
@html_option
def attribute(
    files: tuple[str, ...],
    root: str | None,
    known: str | None,
    where: str | None,
    claimed: str | None,
    also: tuple[str, ...],
    evaluate: bool,
    words: int | None,
    details: bool,
    jobs: int | None,
    form: str,
    html: str | None,
    **method: Any,
) -> None:
    """Say which of the known authors wrote a text, and whether the one who claims it did."""
    if not files and not evaluate:
        raise click.UsageError("Give a FILE to attribute, or --evaluate.")
    if words and not evaluate:
        raise click.UsageError("--words goes with --evaluate.")
    if files and evaluate and form != "table":
        raise click.UsageError(f"--format {form} takes either FILE or --evaluate, in one run.")
    with ExitStack() as stack:
        source = (
            api.read_known(known, partial(options.read, as_queries=False, are_sources=True))
            if known
            else stack.enter_context(api.open(root))
        )
        authors = stack.enter_context(reports.Authors(source, where=where))
        answers: Iterable[api.Attribution] = ()
        if files:
            others = METHODS if "all" in also else also
            found = authors.attribute_many(
                options.read(files), claimed=claimed, also=others, jobs=jobs, **method
            )
            short = Names(files)
            answers = list(found) if html else found
            _write_answers(answers, form, short, details)
        evaluation = authors.evaluate(words=words, **method) if evaluate else None
        if evaluation:
            _write_evaluation(evaluation, form, after_answers=bool(files))
        if html and (answers or evaluation):
            write_page(authors.report(answers, evaluation), html)


def _write_answers(
    answers: Iterable["api.Attribution"], form: str, short: Names, details: bool
) -> None:
    if form != "table":
        write_records(form, _COLUMNS, map(plain, _warning_of_short(answers)))
        return
    if not (listed := list(answers)):
        return
    if details or len(listed) == 1:
        for answer in listed:
            _explain(answer, short)
    elif any(answer.claim for answer in listed):
        listed.sort(key=lambda answer: (_CLAIMS.index(answer.claim), answer.claim_probability or 1))
        columns = ["query", "claimed", "claim", "probability", "most like", "note"]
        write_table(
            columns, (_claim_row(answer, short) for answer in listed), right=["probability"]
        )
        print("\nAdd --details for the evidence. To find copying, run `check --peers`.")
    else:
        columns = ["query", "verdict", "best guess", "confidence", "why not decided"]
        write_table(columns, (_row(answer, short) for answer in listed), right=["confidence"])
        print("\nAdd --details for the votes and the features.")
    if any(answer.claim == "contradicted" for answer in listed):
        print(listed[0].CAUTION)
    if listed[0].method == "ensemble":
        print("A likeness of style is evidence, not proof. --evaluate tests it on your texts.")
    else:
        print("This method never says “none of these”. Its confidence is a margin, not a chance.")


def _warning_of_short(
    answers: Iterable["api.Attribution"],
) -> Iterator["api.Attribution"]:
    for answer in answers:
        if answer.too_short:
            say(f"{answer.query}: {answer.reason}")
        yield answer


def _row(answer: "api.Attribution", short: Names) -> Sequence[str]:
    guess = ("", "") if answer.too_short else (answer.author or "", percent(answer.confidence))
    return short(answer.query), answer.verdict, *guess, answer.reason or ""


def _claim_row(answer: "api.Attribution", short: Names) -> Sequence[str]:
    is_judged = answer.claim_probability is not None
    why = " ".join(answer.notes) if is_judged else answer.claim_reason or "It has no author."
    other = answer.author if answer.decided and answer.author != answer.claimed else None
    return (
        short(answer.query),
        answer.claimed or "",
        answer.claim or "",
        answer.claim_percent,
        other or "",
        why,
    )


def _explain(answer: "api.Attribution", short: Names) -> None:
    claim = [answer.claim_headline, "Who wrote it, whatever is claimed:"] if answer.claim else []
    lines = [*claim, answer.headline, *answer.notes]
    print(f"{short(answer.query)}: " + "\n".join(map(printable, lines)))
    if answer.candidates and not answer.too_short:
        print()
        write_table(["candidate", "score"], answer.candidates)
        print()
        write_table(["voter", "votes for", "lead"], answer.votes)
    if answer.features and not answer.too_short:
        first, second = (candidate.author for candidate in answer.candidates[:2])
        print("\n" + printable(f"What put {first} ahead of {second}, with rates per thousand:"))
        rows = (
            (f"“{feature}”", kind, f"{weight:.3f}", *(f"{rate:.2f}" for rate in rates))
            for feature, kind, weight, *rates in answer.features
        )
        numbers = ["weight", "here", f"in {first}", f"in {second}"]
        write_table(["feature", "kind", *numbers], rows, right=numbers)
    print()


def _write_evaluation(evaluation: "api.Evaluation", form: str, after_answers: bool) -> None:
    confusion = evaluation.confusion
    if form == "jsonl":
        write_records(form, (), [plain(evaluation)])
    elif form == "csv":
        cells = (
            {"author": author, "guess": guess, "documents": count}
            for author, row in confusion.items()
            for guess, count in row.items()
        )
        write_records(form, ["author", "guess", "documents"], cells)
    else:
        if after_answers:
            print()
        print(evaluation.headline, end="\n\n")
        if len(guessed := evaluation.guessed) <= _WIDEST_TABLE:
            rows = ([who, *(row.get(g, 0) for g in guessed)] for who, row in confusion.items())
            write_table(["author \\ guess", *guessed], rows)
        else:
            write_table(["author", "documents", "right", "taken for"], evaluation.by_author)
    if evaluation.untested:
        untested = counted(len(evaluation.untested), "document")
        say(f"Not tested, for lack of another work by the same author: {untested}.")
