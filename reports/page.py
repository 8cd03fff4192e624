"""One HTML file that holds all it needs, and asks for nothing more.

A page is a template in templates/ that extends the layout:

    {% extends "base.html" %}
    {% set styles = ["mine.css"] %}   {# optional, from assets/; likewise `scripts` #}
    {% block main %}
      <section class="card"><h2>Text</h2><p class="prose" dir="auto">{{ text }}</p>{{ chart }}
      </section>
    {% endblock %}

    short = short_names(names)
    render("mine.html", title=short[name], kind="Authorship", text=text, chart=chart).save(path)

Every value is escaped. The page's policy forbids `style` and `on...` attributes, so use classes:
assets/base.css has the common ones. The filters are `percent`, `thousands`, `counted("word")` and
`printable`.
"""

import base64
import hashlib
import os
import re
import uuid
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, partial
from importlib.resources import files
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from markupsafe import Markup

from ..core.errors import UsageError
from ..core.wording import counted, percent, printable
from ..indexer.files import StrPath
from ..warehouse.storage import storage
from .advice import without_flags

if TYPE_CHECKING:
    from jinja2 import Environment

_OWN = str(__package__)
_SIGNATURE = b'<meta name="generator" content="echoline">'
_SIGNED_WITHIN = 400  # bytes from the start of a page
_SEPARATOR = re.compile(r"[/\\]")


@dataclass(frozen=True)
class Page:
    """A report. It displays itself in a notebook."""

    html: str = field(repr=False)

    def save(self, path: StrPath) -> None:
        """Write the file whole or not at all. Only an earlier report is ever replaced."""
        target = destination(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{uuid.uuid4().hex}.part")
        try:
            draft.write_bytes(self.html.encode("utf-8", "replace"))
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(path)) from error
        finally:
            draft.unlink(missing_ok=True)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and the notebook's apart.
        return fragment("frame.html", html=self.html)


def render(template: str, *, title: str, kind: str, package: str = _OWN, **values: object) -> Page:
    """`title` is the page's heading, and `kind` the small line above it.

    Another `package` may add templates and assets to these.
    """
    values |= {"title": title, "kind": kind, "made": datetime.now().astimezone()}
    return Page(_environment(package).get_template(template).render(values))


def fragment(template: str, **values: object) -> Markup:
    """Part of a page, to be passed to another template."""
    return Markup(_environment(_OWN).get_template(template).render(values))


def destination(path: StrPath) -> Path:
    """Where a report would be written. Refuses a place at which that could destroy something."""
    if os.fspath(path) in ("", "-"):
        raise UsageError("A report needs the name of a file, such as report.html.")
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise UsageError(f"{path} is a folder. Name a file, such as {Path(path, 'report.html')}.")
    if any(map(_is_warehouse, target.parents)):
        raise UsageError(f"{path} is inside a warehouse. Write the report somewhere else.")
    if target.exists() and not (target.is_file() and _is_replaceable(target)):
        raise UsageError(f"{path} exists, and is not a report. Choose another name, or delete it.")
    return target


def short_names(names: Iterable[str]) -> dict[str, str]:
    """For each name, what a page may show: of a path, only the end that tells it from the rest."""
    parts = {name: _SEPARATOR.split(name) for name in names}
    short = {name: name for name in parts if not PureWindowsPath(name).root}
    depth = 0
    while left := parts.keys() - short.keys():
        depth += 1
        ends = {name: "/".join(pieces[-depth:]) for name, pieces in parts.items()}
        uses = Counter(ends.values())
        short |= {n: ends[n] for n in left if uses[ends[n]] == 1 or depth >= len(parts[n])}
    return {name: printable(short[name]) for name in parts}


def _is_warehouse(folder: Path) -> bool:
    try:
        return bool(storage(folder).numbers())
    except OSError:
        return False


def _is_replaceable(file: Path) -> bool:
    with file.open("rb") as opened:
        head = opened.read(_SIGNED_WITHIN)
    return not head or _SIGNATURE in head


@cache
def _environment(package: str) -> "Environment":
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader(_OWN)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["assets"] = partial(_assets, package)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters.update(
        percent=percent,
        counted=counted,
        printable=printable,
        without_flags=without_flags,
        thousands="{:,}".format,
        digest=_digest,
    )
    return environment


def _assets(package: str, names: Iterable[str]) -> Markup:
    places = ([files(one) / "assets" / name for one in (package, _OWN)] for name in names)
    return Markup("\n".join((a if a.is_file() else b).read_text("utf-8") for a, b in places))


def _digest(code: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
