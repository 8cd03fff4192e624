"""Keep names out of the server's log."""

import logging
import re

_PLACE = re.compile(r"%[-#0 +]*\d*(?:\.\d+)?[a-z]")


def withhold_names() -> None:
    """A warning of a reader or a search may name a document or an author, so it loses its values.

    It holds for this process. Libraries that read files lose theirs too, and the server keeps its.
    """
    root = logging.getLogger()
    if not root.handlers:
        logging.basicConfig(format="%(message)s")
    for handler in root.handlers:
        if not isinstance(handler.formatter, _Nameless):
            handler.setFormatter(_Nameless())


class _Nameless(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        if record.name == "echoline.server":
            return record.getMessage()
        if record.name.partition(".")[0] != "echoline":
            return f"{record.name}: {record.levelname.lower()} at line {record.lineno}"
        return _PLACE.sub("…", str(record.msg))
