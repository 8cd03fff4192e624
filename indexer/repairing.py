"""Find damaged segments, and rebuild them from what is sound."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..core.errors import WarehouseError
from ..core.executors import map_in_order
from ..core.records import Record
from ..warehouse.integrity import Damage, inspect, inspect_history, salvage
from ..warehouse.recovery import mend_own
from ..warehouse.schema import DOCUMENTS, digest, doc_id
from ..warehouse.segment import Segment
from ..warehouse.writer import Writer
from .document import Document
from .files import File, find_files, is_file
from .merging import build_in, document_of
from .reading import ReadOptions, as_wholes, read_files


def damages(segments: Sequence[Segment], jobs: int | None) -> list[Damage]:
    """A text is not lost while its file still holds it."""

    def assessed(segment: Segment) -> Damage | None:
        damage = inspect(segment)
        if damage and damage.lost_texts:
            sound = {document.name for document in _salvaged(segment)}
            return replace(damage, lost_texts=sorted({*damage.lost_texts} - sound))
        return damage

    return list(filter(None, map_in_order(assessed, segments, jobs)))


def repair(writer: Writer, accept_loss: bool, jobs: int | None) -> list[Damage]:
    mend_own(writer.contents, thorough=True)
    found = damages(writer.segments, jobs)
    if of_history := inspect_history(writer.contents):
        writer.mend_history(accept_loss)
    broken = {damage.segment for damage in found}
    segments = {segment.entry.id: segment for segment in writer.segments}
    taken = {name for damage in found if not damage.lost_labels for name in damage.documents}
    for sound in segments.keys() - broken:
        taken.update(segments[sound].column(DOCUMENTS, "name").to_pylist())

    def is_removed(document: Document) -> bool:
        if not (tombstone := writer.contents.tombstones.get(doc_id(document.name))):
            return False
        return not tombstone.is_replaced or digest(document.text) in tombstone.texts

    # Newest first: without its list, a segment also gives back versions that later ones replaced.
    for damage in reversed(found):
        if damage.is_lossless or accept_loss:
            kept = [
                document
                for document in _salvaged(segments[damage.segment])
                if not (damage.lost_labels and (document.name in taken or is_removed(document)))
            ]
            taken.update(document.name for document in kept)
            rebuilt = [build_in(writer.root, kept, writer.manifest.extras)] if kept else []
            if not writer.swap([segments[damage.segment].entry], rebuilt, is_repair=True):
                raise WarehouseError("Another writer changed the segment. Repair it again.")
    writer.mend_history(accept_loss)
    return found + of_history


def _salvaged(segment: Segment) -> Iterator[Document]:
    """The documents whose text is sound, or is still in the file that it came from."""
    lost: dict[str, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
    for row, text in salvage(segment):
        if text is not None:
            yield document_of(row, text)
        elif path := row["provenance"][-1].path if row.get("provenance") else row.get("path"):
            lost[path][row["digest"]].append(row)
    # Only regular files, since a pipe would be waited for.
    found = find_files([path for path in lost if is_file(path)])
    files = as_wholes([one for one in found if isinstance(one, File)])
    for file, read in read_files(files, ReadOptions()):
        if isinstance(read, Document):
            for row in lost[file.name].pop(digest(read.text), ()):
                yield document_of(row, read.text)
