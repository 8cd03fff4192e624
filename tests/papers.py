"""Invented papers, as JATS."""

LICENCE = (
    "This article is distributed under the terms of the Open Marsh Licence, which permits "
    "any use provided that the first author is credited."
)
FUNDING = "<funding-group><funding-statement>Nobody paid.</funding-statement></funding-group>"


def section(title, inner):
    return f"<sec><title>{title}</title>{inner}</sec>"


def name(surname, given):
    return f"<name><surname>{surname}</surname><given-names>{given}</given-names></name>"


def reference(number):
    return f"""<ref id="r{number}"><element-citation>
        <person-group>{name("Wrenfield", "T")}{name("Oduya", "I")}</person-group><year>2011</year>
        <article-title>Larvae of mudflat {number}</article-title><source>Annals</source>
        <volume>44</volume><fpage>210</fpage><lpage>233</lpage></element-citation></ref>"""


def article(
    body,
    references="",
    title="Herons in winter",
    doi="10.5555/heron",
    author="Haldenbach",
    licence=LICENCE,
    front=FUNDING,
    team='<contrib contrib-type="author"><collab>The Marsh Survey</collab></contrib>',
):
    return f"""<?xml version="1.0"?><article><front>
    <journal-meta><journal-title>Journal of Marshes</journal-title></journal-meta><article-meta>
    <article-id pub-id-type="doi">{doi}</article-id>
    <title-group><article-title>{title}</article-title></title-group>
    <contrib-group><contrib contrib-type="author">{name(author, "Ina")}</contrib>{team}
    <contrib contrib-type="editor">{name("Editor", "Ed")}</contrib></contrib-group>
    <pub-date><year>2014</year></pub-date>
    <pub-date><day>2</day><month>3</month><year>2014</year></pub-date>
    <permissions><license><license-p>{licence}</license-p></license></permissions>
    <abstract><p>We counted.</p><p><bold>DOI:</bold> <ext-link>10.5555/1</ext-link></p></abstract>
    {front}</article-meta></front><body>{body}</body><back><ref-list>{references}</ref-list></back>
    <sub-article><body><p>The reviewers ask for more.</p></body></sub-article></article>"""
