"""Jupyter notebooks: what was typed into the cells, without what the code printed."""

import json
from typing import Any

from ....core.imprint import NO_IMPRINT
from ..ocr import Recognise
from ..plain import Text, decode, well_formed
from . import markdown
from .prose import Prose


def read(content: bytes, ocr: Recognise | None) -> Text:
    notebook, prose = json.loads(decode(content)), Prose(ocr)
    for sheet in notebook.get("worksheets") or [notebook]:  # before version 4 it had several
        for cell in sheet["cells"]:
            source = well_formed("".join(cell.get("source") or cell.get("input") or ""))
            if cell["cell_type"] == "markdown":
                markdown.write_source(prose, source)
            elif cell["cell_type"] == "heading":
                prose.heading(source, int(cell.get("level", 1)))
            else:
                prose.verbatim(source)
    told: dict[str, Any] = notebook.get("metadata") or {}
    prose.imprint = NO_IMPRINT.labelled({k: v for k, v in told.items() if isinstance(v, str)})
    return prose.text()
