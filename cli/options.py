"""The options that several commands take, and the reading of files that some of them steer."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import click

from ..core.names import SEPARATOR
from .group import readable
from .lazy import api
from .output import late_progress_bar

Command = TypeVar("Command", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def formats(*more: str) -> Callable[[Command], Command]:
    return click.option(
        "--format",
        "form",
        type=click.Choice(["table", "jsonl", "csv", *more], case_sensitive=False),
        default="table",
        show_default=True,
        help="A table is for people; the others are for programs.",
    )


class ShareType(click.ParamType):  # type: ignore[type-arg]
    name = "share"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        text = str(value).strip().replace(",", ".")
        share = click.FLOAT(text.removesuffix("%"), param, ctx) / (100 if text.endswith("%") else 1)
        if not 0 <= share <= 1:
            self.fail(f"{value} is not a share. Write 0.2 or 20%.", param, ctx)
        return float(share)


def key_values(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    for pair in pairs:
        if pair.find("=") < 1:
            raise click.BadParameter(f"{pair!r} is not of the form KEY=VALUE.")
    return dict(pair.split("=", 1) for pair in pairs)


warehouse = click.option(
    "-w",
    "--warehouse",
    "root",
    metavar="DIR",
    envvar="ECHOLINE_WAREHOUSE",
    help="The warehouse.  [default: $ECHOLINE_WAREHOUSE, else ./echoline-data]",
)
jobs = click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="Cores to use.  [default: all]"
)
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster.")
memory_limit = click.option("--memory-limit", metavar="SIZE", help="Stay under this, such as 1GB.")
wait = click.option(
    "--wait",
    type=click.FloatRange(min=0),
    default=0,
    metavar="SECONDS",
    help="Wait this long for another writer to finish.",
)


def _json_of(_: click.Context, __: click.Parameter, given: str | None) -> object:
    try:
        return None if given is None else json.loads(given)
    except (ValueError, RecursionError) as error:
        raise click.BadParameter('it must be JSON, such as {"desk": "sport"}.') from error


subset = together(
    click.option("--where", metavar="SQL", help="Search only the `documents` that meet this."),
    click.option(
        "--filter", metavar="JSON", callback=_json_of, help='As --where, but data: {"year": 2020}.'
    ),
    click.option(
        "--exclude", multiple=True, metavar="GLOB", help="Leave out the sources of such a name."
    ),
)
selection = together(
    subset,
    click.option("--exclude-own", is_flag=True, help="Leave out the works of the query's author."),
)
model = click.option(
    "--model", metavar="NAME_OR_DIR", help="The model of meaning.  [default: $ECHOLINE_MODEL]"
)
extras = together(
    click.option(
        "--meaning/--no-meaning",
        default=None,
        help="Translations and free rewording too.  [default: as the warehouse has it]",
    ),
    model,
    click.option(
        "--noisy/--no-noisy",
        default=None,
        help="The texts are badly scanned: match by characters too.  [default: likewise]",
    ),
)
min_words = click.option(
    "--min-words",
    type=click.IntRange(3, 10**9),
    default=10,
    show_default=True,
    metavar="N",
    help="The shortest passage to report.",
)
_left_out = together(
    click.option(
        "--template",
        "templates",
        multiple=True,
        metavar="FILE",
        help="Text that everyone was given. It is neither searched nor counted.",
    ),
    click.option("--keep-references", is_flag=True, help="Search and count reference lists too."),
)

passages = together(extras, min_words, _left_out)

detection = together(
    extras,
    click.option(
        "--min-words",
        type=click.IntRange(3, 10**9),
        metavar="N",
        help="The shortest passage to report.  [default: 10, or 6 where several stand together]",
    ),
    _left_out,
    click.option(
        "--skip-section",
        "skip_sections",
        multiple=True,
        metavar="TITLE",
        help="Neither search nor count the sections with these words in their title.",
    ),
    click.option(
        "--exclude-versions", is_flag=True, help="Set aside other versions of the query itself."
    ),
    click.option(
        "--method",
        metavar="NAME",
        default="align",
        show_default=True,
        help="The detector: align, or t9 from Basile's thesis.",
    ),
)


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    context.meta.setdefault("reading", {})[option.name] = value


def _option(flag: str, metavar: str, help: str, **settings: Any) -> Any:
    """Its value reaches `read` through the context, so a command need not pass it on."""
    return click.option(
        flag, metavar=metavar, help=help, expose_value=False, callback=_remember, **settings
    )


_parsing = together(
    _option("--language", "CODE", "The documents' language, such as it.  [default: detected]"),
    _option(
        "--text-column",
        "NAME",
        "Where rows have their text, such as body.text. Give it again for more.  [default: text]",
        multiple=True,
    ),
    _option("--id-column", "NAME", "What names a collection's rows.  [default: id]"),
    _option(
        "--zip-encoding",
        "NAME",
        "That of the names in ZIP files, such as cp866.  [default: detected]",
    ),
    click.option(
        "--ocr",
        is_flag=True,
        help="Read scans and pictures, with Tesseract.",
        expose_value=False,
        callback=lambda context, option, on: _remember(
            context, option, on and context.with_resource(late_progress_bar("Reading pictures"))
        ),
    ),
)


def _label(*names: str, convert: Callable[..., Any] | None = None, **settings: Any) -> Any:
    def remember(context: click.Context, option: click.Parameter, value: Any) -> None:
        given = convert(context, option, value) if convert else value
        context.meta.setdefault("labels", {})[option.name] = given

    return click.option(*names, expose_value=False, callback=remember, **settings)


_labelling = together(
    _label(
        "--author",
        multiple=True,
        metavar="NAME",
        convert=lambda _, __, names: SEPARATOR.join(names) or None,
        help="Who wrote these files. Give it again for a co-author.",
    ),
    _label(
        "--author-from-folder", is_flag=True, help="Each file's folder is named after its author."
    ),
    _label(
        "--author-pattern",
        metavar="REGEX",
        help="Find the author in the file's name, as the pattern's first group.",
    ),
    _label(
        "--meta",
        "metadata",
        multiple=True,
        metavar="KEY=VALUE",
        convert=key_values,
        help="Label every one of these documents.",
    ),
    _label(
        "--metadata",
        "metadata_file",
        metavar="FILE.csv",
        help="Label documents from a table with a `file` column.",
    ),
)
reading = together(_labelling, _parsing)
feed = together(
    _option("--version-column", "NAME", "Of two rows with one id, the greater value here wins."),
    _option("--deleted-column", "NAME", "A row in which this is true removes its record."),
)


def labels() -> "api.Labels":
    return api.Labels(**click.get_current_context().meta.get("labels", {}))


def read_options() -> dict[str, Any]:
    """The options of `reading`, as the API takes them."""
    return dict(click.get_current_context().meta.get("reading", {}))


def read(
    paths: Sequence[str], as_queries: bool = True, are_sources: bool = False
) -> Iterator["api.Document"]:
    """The documents that can be read. Each of the others is reported, and fails the command."""
    jobs = click.get_current_context().params.get("jobs")
    given = labels().of_others() if are_sources else labels()
    return readable(
        api.read_documents(paths, given, jobs=jobs, as_queries=as_queries, **read_options())
    )


def read_template(paths: Sequence[str]) -> str | None:
    """An unreadable template stops the command, since every figure would be too high."""
    texts = []
    for document in api.read_documents(paths, as_queries=True, **read_options()):
        if isinstance(document, api.InputError):
            raise document
        texts.append(document.text)
    return "\n\n".join(texts) or None
