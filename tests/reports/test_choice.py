"""The report's script chooses among sources as the macros do, whatever the matches."""

import json

from chosen import finding_of, match
from hypothesis import given, settings
from hypothesis import strategies as st

from echoline.reports.views import Views
from support import ROOT, prose

LINES = [prose(n, 20) for n in range(8)]
SOURCE = " ".join(LINES)
QUERY = " ".join(f'"{line}" (Ada, 2020).' if n % 3 == 1 else line for n, line in enumerate(LINES))
NAMES = ["d0", "d1", "d2", "d3"]


@st.composite
def matches(draw):
    """Those of one source do not overlap, as the detector's do not."""
    found = []
    for name in NAMES:
        cuts, is_peer = sorted(draw(st.sets(st.integers(0, 160), max_size=6))), draw(st.booleans())
        spans = [(a, b - a) for a, b in zip(cuts[::2], cuts[1::2], strict=False) if b - a >= 3]
        found += [
            match(
                name,
                first,
                words := min(most, draw(st.sampled_from([7, 160, 160]))),
                kind=draw(st.sampled_from(["verbatim", "edited"])),
                score=draw(st.integers(1, 4)) * words,
                is_peer=is_peer,
                is_own=is_peer and name == "d0",
                is_common=is_peer and name == "d1",
                is_stock=draw(st.integers(0, 3)) == 0,
            )
            for first, most in spans
        ]
    return found


def test_the_script_and_the_macros_give_the_same_passages(scratch_store, browser):
    store, seen = scratch_store([SOURCE] * len(NAMES)), set()
    page = browser.new_page()
    page.add_script_tag(path=ROOT / "reports/assets/tally.js")
    offs, searches = st.sets(st.sampled_from(NAMES), max_size=2), st.sampled_from([3, None])

    @settings(max_examples=120)
    @given(matches(), offs, searches, st.sampled_from([None, 10, 25]))
    def compare(found, off, searched, raised):
        views = Views()
        views.add(finding_of(store, QUERY, found, searched), {n: n for n in ("q", *NAMES)})
        (view,) = views.finished()["views"]
        names = sorted({one["source"] for one in found})
        shown, figures = page.evaluate(
            """([view, off, raised]) => {
                const minWords = raised ?? view.minWords;
                const passages = tally(view, { off, minWords, quotations: true, dismissed: [] });
                return [passages, figures(view, passages)];
            }""",
            [json.loads(json.dumps(view)), [names.index(n) for n in off if n in names], raised],
        )
        left = [one for one in found if one["is_stock"] or one["source"] not in off]
        left = [one for one in left if one["words"] >= (raised or 0)]
        again = finding_of(store, QUERY, left, raised or searched)
        assert figures == {
            "similarity": again.similarity,
            "unquoted": again.similarity_unquoted,
            "uncredited": again.similarity_uncredited,
            "sameAuthor": again.similarity_same_author,
            "stock": again.similarity_stock,
        }
        assert [
            (names[p["source"]], p["first"], p["words"], p["counted"], p["stock"]) for p in shown
        ] == [(p.source, p.first_word, p.words, p.counted_words, p.stock) for p in again.passages]
        assert [[names[n] for n in p["alsoIn"]] for p in shown if not p["stock"]] == [
            [one.source for one in p.also_in] for p in again.passages if not p.stock
        ]
        for p in again.passages:
            facts = {"rivals": p.also_in, "quoted": p.quoted, "stock": p.stock}
            facts["mosaic"] = p.words < 10 and not (raised or searched)
            seen.update(fact for fact, is_so in facts.items() if is_so)

    compare()
    assert seen == {"rivals", "quoted", "stock", "mosaic"}
