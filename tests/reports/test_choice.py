"""The report's script chooses among sources as the macros do, whatever the matches."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

import echoline
from echoline.api.searching import finding_row
from echoline.core.records import from_row
from echoline.reports.views import Views
from echoline.warehouse.schema import doc_id
from support import ROOT, prose

LINES = [prose(n, 20) for n in range(8)]
SOURCE = " ".join(LINES)
QUERY = " ".join(f'"{line}" (Ada, 2020).' if n % 3 == 1 else line for n, line in enumerate(LINES))
NAMES = ["d0", "d1", "d2", "d3"]
FINDING = """
WITH described AS (
    SELECT _describe_side(_searcher(), s, given, given, 0) AS found
    FROM (SELECT $matches::MATCHES AS given, search($text, min_words := $fewest) AS s)
)
FROM _summed('described')
"""
MATCHES = """STRUCT(
    doc_id BIGINT, source VARCHAR, kind VARCHAR, score DOUBLE, first_word BIGINT, words BIGINT,
    source_first_word BIGINT, source_words BIGINT, is_peer BOOLEAN, is_own BOOLEAN,
    is_common BOOLEAN, crowd BIGINT
)[]"""


@st.composite
def matches(draw):
    """Those of one source do not overlap, as the detector's do not."""
    found = []
    for name in NAMES:
        cuts, is_peer = sorted(draw(st.sets(st.integers(0, 160), max_size=6))), draw(st.booleans())
        found += [
            {
                "doc_id": doc_id(name),
                "source": name,
                "kind": draw(st.sampled_from(["verbatim", "edited"])),
                "score": draw(st.integers(1, 4)) * (stop - first),
                "first_word": first,
                "words": stop - first,
                "source_first_word": first,
                "source_words": stop - first,
                "is_peer": is_peer,
                "is_own": is_peer and name == "d0",
                "is_common": is_peer and name == "d1",
                "crowd": None,
            }
            for first, stop in zip(cuts[::2], cuts[1::2], strict=False)
            if stop - first >= 3
        ]
    return found


def test_the_script_and_the_macros_give_the_same_passages(scratch_store, browser):
    store, seen = scratch_store([SOURCE] * len(NAMES)), set()
    page = browser.new_page()
    page.add_script_tag(path=ROOT / "reports/assets/tally.js")

    def finding(found, fewest):
        given = {"text": QUERY, "matches": found, "fewest": fewest}
        with store.stream(FINDING.replace("MATCHES", MATCHES), given) as rows:
            (row,) = rows.read_all().to_pylist()
        return from_row(echoline.Finding, finding_row(row, echoline.Document("q", QUERY), "", {}))

    @settings(max_examples=80)
    @given(matches(), st.sets(st.sampled_from(NAMES), max_size=2), st.sampled_from([3, 10, 25]))
    def compare(found, off, fewest):
        views = Views()
        views.add(finding(found, 3), {name: name for name in ("q", *NAMES)})
        (view,) = views.finished()["views"]
        names = [source["name"] for source in view["sources"]]
        shown, figures = page.evaluate(
            """([view, off, minWords]) => {
                const passages = tally(view, { off, minWords, quotations: true, dismissed: [] });
                return [passages, Object.values(figures(view, passages))];
            }""",
            [json.loads(json.dumps(view)), [names.index(n) for n in off if n in names], fewest],
        )
        left = [one for one in found if one["source"] not in off and one["words"] >= fewest]
        again = finding(left, fewest)
        expected = again.passages
        assert figures == [again.similarity, again.similarity_unquoted, again.similarity_uncredited]
        assert [
            (
                names[p["source"]],
                p["first"],
                p["words"],
                p["counted"],
                [names[n] for n in p["alsoIn"]],
            )
            for p in shown
        ] == [
            (p.source, p.first_word, p.words, p.counted_words, [one.source for one in p.also_in])
            for p in expected
        ]
        seen.update((bool(p.also_in), p.quoted) for p in expected)

    compare()
    assert len(seen) == 4
