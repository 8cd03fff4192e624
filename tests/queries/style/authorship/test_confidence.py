"""When the default decides, and how sure it says it is."""

import pytest
from hands import written

import echoline

AUTHORS = "Ada", "Bo", "Cy", "Di", "Ed"
PHYSICS = [f"{a}{b}{c}" for a in "fghvwz" for b in "aeiouy" for c in "xzq"]


def beat(letter):
    return [f"{letter}{a}{b}" for a in "aeiou" for b in "dklmnprs"]


@pytest.fixture(scope="module", params=[2, 3, 5])
def authors(request):
    known = {who: [written(who, n) for n in range(8)] for who in AUTHORS[: request.param]}
    with echoline.Authors(known) as fitted:
        yield fitted


@pytest.mark.parametrize("words", [400, 8000])
def test_a_text_of_another_kind_is_none_of_these_however_far_it_leans_to_one(authors, words):
    found = authors.attribute(written("Bo", "treatise", words, PHYSICS))
    assert found.author == "Bo"
    assert found.verdict == "none of these" and found.confidence < 0.1
    assert "another genre or subject" in found.reason


@pytest.mark.parametrize("words", [800, 8000])
def test_a_text_of_the_known_kind_is_decided(authors, words):
    found = authors.attribute(written("Bo", "new", words))
    assert (found.author, found.verdict) == ("Bo", "decided")


def test_a_supported_claim_on_a_new_subject_is_not_none_of_these():
    known = {who: [written(who, n) for n in range(8)] for who in AUTHORS}
    text = f"{written('Bo', 'old', 500)} {written('Bo', 'new', 300, PHYSICS)}"
    found = echoline.attribute(text, known, claimed="Bo")
    assert (found.claim, found.verdict) == ("supported", "undecided")
    assert found.confidence < 0.3


def test_a_known_text_does_not_vouch_for_its_own_words():
    treatise = written("Bo", "treatise", 400, PHYSICS)
    known = {who: [written(who, n) for n in range(20)] for who in AUTHORS[:3]}
    found = echoline.attribute(treatise, known | {"Bo": [*known["Bo"], treatise]})
    assert found.held_out and found.verdict == "none of these"


def test_a_lead_counts_for_less_where_the_known_works_are_taken_for_each_other():
    def attributed(colleague):
        known = {who: [written(who, n, 400, beat("b")) for n in range(8)] for who in AUTHORS}
        known["Bo"] = [written("Bo", n, 400, beat("t")) for n in range(8)]
        known["Cy"][:4] = [written(colleague, f"cover {n}", 400, beat("t")) for n in range(4)]
        return echoline.attribute(written("Bo", "new", 400, beat("t")), known)

    distinct, confused = attributed("Cy"), attributed("Bo")
    assert distinct.author == confused.author == "Bo"
    assert distinct.decided and not confused.decided
