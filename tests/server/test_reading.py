"""The reader's parts and its search."""

import pytest

from serving import Server
from support import prose

TEXTS = {
    "lines": "\r\n".join(f"😀 {prose(n, 30)}" for n in range(400)) + " It’s THE\nend.",
    "a/one line & more?#": prose("long", 9000).replace("\n", " "),
    "unbroken": "天地玄黃宇宙洪荒" * 5000,
}


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("reading") / "w", "--jobs", 1) as server:
        for name, text in TEXTS.items():
            path = name.replace("?", "%3F").replace("#", "%23")
            server.client.put(f"/api/documents/{path}", json={"text": text}).raise_for_status()
        yield server.client


@pytest.mark.parametrize("name", TEXTS)
def test_the_parts_make_the_whole_from_either_end(api, name):
    def part(at):
        return api.get("/api/reading", params={"name": name, "at": at}).json()

    forwards, backwards = [part(0)], [part(2**31)]
    while forwards[-1]["end"] < len(TEXTS[name]):
        forwards.append(part(forwards[-1]["end"]))
        backwards.insert(0, part(backwards[0]["start"] - 1))
    assert len(forwards) > 1 and forwards == backwards
    assert "".join(one["text"] for one in forwards) == TEXTS[name]


def test_a_search_goes_round_and_passes_over_case_and_line_breaks(api):
    def found(words, **options):
        asked = {"name": "lines", "words": words, **options}
        return api.get("/api/reading/find", params=asked).json()

    last = found("it's the end.")
    assert TEXTS["lines"][last["start"] : last["end"]] == "It’s THE\nend."
    assert [found("😀", at=at)["number"] for at in (0, 1, last["start"])] == [1, 2, 1]
    assert found("😀", backwards=True)["number"] == 400
    assert found("(.*)")["total"] == found(" ")["total"] == 0


def test_only_a_whole_name_opens(api):
    assert api.get("/read", params={"name": "a/one line & more?#"}).is_success
    assert api.get("/read", params={"name": "one line & more?#"}).status_code == 404
