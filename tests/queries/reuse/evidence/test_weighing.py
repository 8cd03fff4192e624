"""A shared subject is no reuse, and a phrase counts by how few documents have it."""

import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import echoline
from echoline import Document
from echoline.queries.engine.documents import GivenDocument, GivenText
from echoline.queries.engine.searcher import Searcher
from echoline.queries.reuse.evidence.frequencies import Background, PassagePhrases
from echoline.warehouse.snapshot import Snapshot
from support import edited, prose

METHOD = """\
Beetle ganglia

We dissected ganglia from forty adults and left them for 30 min in cold 2% paraformaldehyde. After
two rinses in PBS, membranes were opened with 0.5% Triton X-100, and donkey serum (10%, 45 min,
room temperature) served to block. Our rabbit primary antibody against velmin stayed on overnight
at 4°C; an Alexa Fluor 488 secondary antibody followed next morning, along with DAPI to mark
nuclei. Dunnet's confocal microscope gave the images, and we counted cells by hand in ImageJ."""
OTHER_METHOD = """\
Immunostaining

Heron liver sections were dried for 1 hr and fixed with 4% paraformaldehyde in PBS on ice for 15
min. The slides were washed with PBS containing 0.1% Triton X-100 and blocked with 5% normal goat
serum for 1 hr at room temperature. The tissue was incubated with primary antibodies overnight at
4°C, washed three times, and incubated with Alexa Fluor 594 secondary antibodies (Orrin Biotech)
for 2 hr. Nuclei were counterstained with DAPI. Images were acquired on a Skarn LSM confocal
microscope and processed in ImageJ."""
ESSAY = """\
The Orrin Strait Crisis is usually taught as a triumph of cool nerves. I think luck mattered more.
After the failed Dunnet Bay landing in 1931, Mateo Quillan had every reason to expect another
attack, and Skarn leader Ulvan Drankov saw a cheap way to protect an ally and to answer the
Velmark Heron batteries in Pell and Tarsk. When a Kestrel spy plane photographed the sites on 14
October 1932, President Harlan T. Osk had to choose between an air strike, an invasion and a
blockade.

He chose the blockade, and called it a quarantine. Yet neither leader controlled his own forces,
and diplomacy only got its chance because several frightened men happened to hesitate."""
ARTICLE = """\
The Orrin Strait Crisis was a nine-day confrontation between Velmark and the Skarn Union over the
deployment of Skarn coastal batteries on the island of Orrin.

In response to the failed Dunnet Bay landing of 1931 and the presence of Velmark Heron batteries
in Pell and Tarsk, Skarn leader Ulvan Drankov agreed to Orrin's request to place heavy guns on the
island to deter a future invasion. An agreement was reached during a secret meeting between
Drankov and Mateo Quillan in July 1932, and construction of a number of gun emplacements started
later that summer.

The 1932 Velmark elections were under way, and the government had for months denied charges that
it was ignoring the guns. The preparations were confirmed when a Kestrel spy plane produced clear
photographic evidence of the emplacements. Velmark established a naval blockade on October 22 to
prevent further guns from reaching Orrin. After tense negotiations, an agreement was reached
between President Harlan T. Osk and Drankov."""
TERMS = [" ".join(prose(1000 + n, 10).lower().split()[:6]) for n in range(30)]


def account(seed):
    """The terms of one subject in their usual order, between a writer's own words."""
    pick, own = random.Random(seed), iter(prose(seed, 200).split())
    parts = (f"{term} {next(own)} {next(own)} {next(own)}" for term in TERMS if pick.random() < 0.8)
    return " ".join(parts)


@pytest.mark.parametrize(("query", "source"), [(METHOD, OTHER_METHOD), (ESSAY, ARTICLE)])
def test_names_and_terms_alone_are_no_passage(query, source):
    assert echoline.compare(query, source).passages == []


def test_a_sentence_of_names_is_still_a_copy():
    sentence = ARTICLE[ARTICLE.index("After tense") :]
    (passage,) = echoline.compare(f"{prose(1, 50)} {sentence}", ARTICLE).passages
    assert passage.kind == "verbatim"


def test_to_name_a_work_is_not_to_copy_it():
    title = (
        "Offshore basalt cliffs shelter enormous colonies of nesting terns during stormy winters"
    )
    text, query = f"{title}\n\n{prose(1)}", f"{prose(2, 50)} See {title}. {prose(3, 50)}"
    assert echoline.compare(query, text).passages
    assert not echoline.compare(query, Document("paper", text, title=title)).passages


def test_capitals_hide_no_reworded_passage():
    text = edited(prose(1, 100), 1, 0.3)
    assert echoline.compare(text.title(), prose(1, 100)).similarity > 0.8


@pytest.fixture
def accounts(store):
    store.add(
        Document(f"d{n}", f"{prose(50 + n, 400)} {account(n)}", language="en") for n in range(1, 21)
    )
    return store


def test_what_every_account_says_is_laid_to_none(accounts):
    assert echoline.compare(account(99), account(1)).similarity > 0.5
    assert accounts.check(account(99)).similarity == 0


def test_an_edited_account_is_laid_to_its_source(accounts):
    finding = accounts.check(edited(account(3), 1, 0.15))
    assert (finding.sources[0].source, finding.similarity > 0.9) == ("d3", True)


def test_a_copy_stands_though_the_loose_match_around_it_falls(accounts):
    words, copy = account(99).split(), " ".join(account(3).split()[100:127])
    finding = accounts.check(" ".join([*words[:100], copy, *words[130:]]))
    assert any(copy.rstrip(".") in one.query_text and not one.stock for one in finding.passages)


WORDS = st.lists(st.sampled_from(["heron", "marsh", "reed", "eel", "the"]), min_size=1, max_size=12)


@settings(max_examples=30)
@given(st.lists(WORDS, min_size=1, max_size=6), WORDS)
def test_frequencies_equal_a_slow_count(scratch_store, texts, query):
    def phrases(words):
        content = [word for word in words if word != "the"]
        return list(pairwise(content))

    text = GivenDocument(GivenText(" ".join(query), language="en"))
    read = PassagePhrases.read(text, "en", slice(0, len(query)))
    with Snapshot(scratch_store([" ".join(one) for one in texts]).root) as snapshot:
        (counts,) = Background(Searcher.of(snapshot.segments)).of_phrases("en", [read.keys])
    asked = [(query[a], query[b]) for a, b in zip(read.firsts, read.lasts, strict=True)]
    assert set(asked) == set(phrases(query))
    assert counts.tolist() == [sum(pair in phrases(one) for one in texts) for pair in asked]
