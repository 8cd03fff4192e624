"""Write the `format-1` fixture. Once the format is released, it must never be made again."""

import shutil
from dataclasses import replace
from pathlib import Path

import echoline
from echoline.indexer.building.segment import build_segment
from echoline.warehouse import changes, writer

HERE = Path(__file__).parent
ROOT = HERE / "format-1"

shutil.rmtree(ROOT, ignore_errors=True)
writer.create(ROOT)
labels = echoline.Labels(author="example", metadata={"year": "2021"})
documents = [
    replace(document, name=f"library/{Path(document.name).name}", path=None, stamp=None)
    for document in echoline.read_documents([HERE.parent.parent / "examples/library"], labels)
]
with writer.writing(ROOT) as current:
    for batch in (documents[:3], documents[3:]):
        changes.add(current, build_segment(ROOT, batch))
    changes.amend(current, ["library/bread.txt"])
