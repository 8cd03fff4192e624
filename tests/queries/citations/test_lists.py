"""An indented list is no block quote, however its items are counted."""

import textwrap

import pytest

from echoline.queries.citations.layout import paragraphs
from echoline.queries.citations.quotations import block_quotations
from support import prose


def blocks(labels):
    items = [textwrap.indent(textwrap.fill(f"{one} {prose(2, 30)}."), "    ") for one in labels]
    text = "\n\n".join([f"{prose(1, 60)}:", *items, f"{prose(3, 60)}."])
    return list(block_quotations(text, paragraphs(text)))


@pytest.mark.parametrize(
    "labels",
    [
        "1. 2.",
        "(1) (2)",
        "a) b)",
        "(a) (b)",
        "a. b.",
        "i. ii. iii. iv.",
        "A. B.",
        "I. II.",
        "б) в)",
    ],
)
def test_a_list_is_no_block_quote(labels):
    assert not blocks(labels.split())


@pytest.mark.parametrize("opening", ["J. Smith", "I. Newton", "Mr. Smith"])
def test_a_block_quote_may_open_with_an_initial(opening):
    assert len(blocks([opening])) == 1
