"""The text of scans as libraries keep it, and notebooks."""

import json

import pytest

from echoline import InputError, read_one
from support import write


def read(name, content):
    return read_one(write(".", {name: content}) / name)


def words(text, last=""):
    strings = "<SP/>".join(f'<String CONTENT="{word}"/>' for word in text.split())
    return f"<TextLine>{strings}{last}</TextLine>"


def said(text, index=0):
    return (
        f'<TextEquiv index="{index}"><PlainText>no</PlainText><Unicode>{text}</Unicode></TextEquiv>'
    )


@pytest.mark.parametrize("name", ["a.xml", "a.alto", "a"])
def test_alto_gives_its_blocks_in_their_order(name):
    cut = '<String CONTENT="led" SUBS_TYPE="HypPart1"><ALTERNATIVE>no</ALTERNATIVE></String>'
    found = read(
        name,
        f"""<alto xmlns="urn:alto"><Description><sourceImageInformation><fileName>no.tif</fileName>
        <documentIdentifier>https://example.org/7</documentIdentifier></sourceImageInformation>
        </Description><ReadingOrder><OrderedGroup><ElementRef REF="a"/><ElementRef REF="b"/>
        </OrderedGroup></ReadingOrder><Layout><Page><TextBlock ID="b">{words("ger.")}</TextBlock>
        <ComposedBlock ID="a"><TextBlock>{words("The ferry", "<HYP/>")}{words("men kept a", cut)}
        </TextBlock></ComposedBlock></Page><Page><TextBlock>{words("Ice")}</TextBlock></Page>
        </Layout></alto>""",
    )
    assert found.text == "The ferry-\nmen kept a led-\nger.\n\nIce"
    assert (found.url, list(found.pages)) == ("https://example.org/7", [0, found.text.index("Ice")])


def test_page_gives_its_text_once_from_whichever_level_has_it():
    order = "".join(
        f'<RegionRefIndexed regionRef="{key}" index="{at}"/>'
        for key, at in (("c", 10), ("b", 2), ("a", 1))
    )
    found = read(
        "a.xml",
        f"""<PcGts xmlns="urn:page"><Metadata><Created>2020-01-01</Created>
        <MetadataItem name="title" value="The Orrin Post"/></Metadata><Page>
        <ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>
        <TextRegion id="d"><TextRegion>{said("Last")}</TextRegion>{said("Last")}</TextRegion>
        <TextRegion id="c">{said("a ledger.")}</TextRegion>
        <TextRegion type="page-number">{said("7")}</TextRegion>
        <TextRegion id="b"><TextLine><Word>{said("no")}</Word>{said("no", 2)}{said("he ferry¬", 1)}
        </TextLine><TextLine><Word>{said("men")}</Word><Word>{said("kept")}</Word></TextLine>
        {said("no")}</TextRegion>
        <TextRegion id="a" type="drop-capital">{said("T")}</TextRegion></Page></PcGts>""",
    )
    assert found.text == "The ferry-\nmen kept\n\na ledger.\n\nLast"
    assert (found.title, found.date) == ("The Orrin Post", None)


@pytest.mark.parametrize("name", ["a.html", "a.hocr", "a.xml"])
def test_hocr_keeps_its_lines_and_pages(name):
    def line(*texts):
        spans = "".join(f'<span class="ocrx_word">{text}</span>' for text in texts)
        return f'<span class="ocr_line">{spans}</span>'

    doubted = '<ins class="alt">men</ins> <del class="alt">no</del>'
    found = read(
        name,
        f"""<html><head><title>Image: 7.tif</title><meta name="DC.date" content="1860"/></head>
        <body><div class="ocr_page">{line("The", "ferry-")}{line(doubted)}</div>
        <div class="ocr_page">{line(" <b>I</b> <b>c</b> <b>e</b>")}</div></body></html>""",
    )
    assert (found.text, list(found.pages)) == ("The ferry-\nmen\n\nIce", [0, 16])
    assert (found.title, found.date) == (None, "1860")


CELLS = [
    {"cell_type": "markdown", "source": ["# Sixty winters\n", "The *ferrymen* kept a ledger."]},
    {"cell_type": "code", "source": "if ice:\n    wait()", "outputs": [{"text": "no"}]},
]
OLD_CELLS = [
    {"cell_type": "heading", "level": 1, "source": ["Sixty winters"]},
    {"cell_type": "markdown", "source": ["The *ferrymen* kept a ledger."]},
    {"cell_type": "code", "input": ["if ice:\n", "    wait()"]},
]


@pytest.mark.parametrize("notebook", [{"cells": CELLS}, {"worksheets": [{"cells": OLD_CELLS}]}])
def test_a_notebook_is_what_was_typed_into_its_cells(notebook):
    found = read("a.ipynb", json.dumps({**notebook, "metadata": {"kernelspec": {"name": "no"}}}))
    assert found.text == "Sixty winters\n\nThe ferrymen kept a ledger.\n\nif ice:\n    wait()"
    assert found.title == "Sixty winters"


def test_other_json_is_no_notebook():
    with pytest.raises(InputError, match="is not a Jupyter notebook"):
        read("a.ipynb", "[1, 2]")
