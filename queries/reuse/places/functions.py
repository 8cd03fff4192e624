"""`sources` and `parallels` as SQL functions. sql/places.sql names their arguments."""

from ...engine.searcher import Ids, Searcher
from ...engine.udf import sql_function
from ..units.query import Measure
from .parallels import find_parallels
from .results import Candidate, Parallel
from .sources import find_sources


@sql_function("_sources")
def sources(
    searcher: Searcher,
    text: str,
    k: int,
    method: str,
    options: Measure,
    excerpts: bool,
    among: Ids = (),
    excluding: Ids = (),
) -> list[Candidate]:
    return find_sources("", text, searcher.narrowed(among, excluding), k, options, method, excerpts)


@sql_function("_parallels")
def parallels(
    searcher: Searcher, text: str, k: int, unit: str, among: Ids = (), excluding: Ids = ()
) -> list[Parallel]:
    return find_parallels("", text, searcher.narrowed(among, excluding), k, unit)
