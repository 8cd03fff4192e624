"""Jobs, and the words in which the server refuses. All names are invented."""

import asyncio
import json
import re
import shutil
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from time import sleep

import pytest
from browsers import missing
from fastapi import HTTPException, Request

import echoline
from echoline.indexer import editing
from echoline.server.lanes import Lane
from echoline.warehouse.writer import writing
from saving import docx, docx_with_picture, paragraph, printed, run, saved
from serving import Server, until
from support import EXAMPLES, prose

TIDES = " ".join((EXAMPLES / "library/tides.txt").read_text("utf-8").split()[:90])


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("queue") / "w", "--jobs", 1, json_bytes=10**7) as running:
        running.client.put("/api/documents/tides", json={"text": TIDES, "fields": {"year": 1902}})
        yield running


@pytest.fixture
def api(server):
    return server.client


def test_an_essay_in_pictures_is_read_unasked_and_a_figure_is_left_alone(server, api):
    if not shutil.which("tesseract"):
        missing("Reading pictures needs Tesseract.")
    typed = paragraph(run(prose("typed", 3000)))
    files = {
        "photo.png": saved(printed(TIDES)),
        "pasted.docx": docx_with_picture(paragraph(run("My essay")), printed(TIDES)),
        "figure.docx": docx_with_picture(typed, printed("A caption in a figure")),
        "typed.docx": docx(typed),
    }
    sent = {"files": [("files", one) for one in files.items()], "data": {"peers": False}}
    job = server.ended(api.post("/api/checks", **sent))
    found = {one["query"]: one for one in api.get(f"/api/checks/{job['id']}").json()}
    for name in ("photo.png", "pasted.docx"):
        assert found[name]["similarity"] > 0.8
        assert [one["kind"] for one in found[name]["warnings"]] == ["ocr"]
    assert found["figure.docx"]["words"] == found["typed.docx"]["words"]
    off = server.ended(api.post("/api/checks", files=sent["files"][:1], data={"ocr": False}))
    assert "text recognition" in off["error"] and "--" not in off["error"]


def test_a_batch_ends_when_its_client_hangs_up_and_no_page_waits_for_one(server, api):
    check = server.ended(api.post("/api/checks", data={"text": TIDES}))["id"]
    texts = [f"{prose(number, 1000)} {TIDES}" for number in range(1000)]

    def ended():
        return re.findall(r"POST /api/check/batch (\d+)", server.log.read_text())

    with closing(HTTPConnection("127.0.0.1", server.port)) as client:
        body, headers = json.dumps({"texts": texts, "style": True}), dict(api.headers)
        client.request(
            "POST", "/api/check/batch", body, headers | {"Content-Type": "application/json"}
        )
        assert all(api.get(f"/checks/{check}").is_success for _ in range(10))
        assert ended() == []
    until(ended)
    assert ended() == ["499"]


def test_work_without_end_leaves_its_lane_when_the_client_does():
    async def hang_up():
        await asyncio.sleep(0.05)
        return {"type": "http.disconnect"}

    async def ask(lane):
        with pytest.raises(HTTPException):
            await lane.gather(Request({"type": "http"}, hang_up), iter(partial(sleep, 0.001), 0))
        return await asyncio.wait_for(lane.run(lambda: "free"), 60)

    with closing(Lane(1, 2)) as lane:
        assert asyncio.run(ask(lane)) == "free"


def test_limits_and_mistakes_are_told_in_words(server, api):
    def refusal(answer):
        return answer.status_code, answer.json()["detail"]

    large = api.post("/api/attributions", files={"files": ("a.pdf", b"%PDF" + bytes(11 * 10**6))})
    assert server.ended(large)
    many = [("files", (f"{number}.txt", "word")) for number in range(1001)]
    assert refusal(api.post("/api/checks", files=many)) == (
        413,
        "The limit is 1,000 files at once. Put them in a ZIP, which may hold more.",
    )
    long = api.post("/api/checks", files=many[:1], data={"template": "word " * 300_000})
    assert refusal(long) == (413, "A field of a form may have 1 MB. Send a longer text as a file.")
    review = {"query": "q", "revision": 0, "off": [], "minWords": 0, "quotations": True}
    review |= {"remarks": "", "dismissed": [{"first": 0, "words": 1, "reason": "x" * 2001}]}
    assert refusal(api.put("/api/checks/any/review", json=review)) == (
        422,
        "“reason” is over the limit of 2,000 characters. Shorten it.",
    )
    for body, words in (
        ({}, "“text” is missing."),
        ({"text": 1}, "“text” must be a text."),
        ({"text": "", "k": 0}, "“k” must be at least 1."),
        ({"text": "", "kay": 1}, "“kay” is nothing that this request takes."),
        ({"text": "", "filter": {"a": [[1]]}}, "“filter” is not in a form that can be used."),
        ([], "The request must be a JSON object."),
        ({"text": "word", "method": "meaning"}, "The library is not indexed by meaning."),
    ):
        assert api.post("/api/sources", json=body).json()["detail"].startswith(words)


def test_a_filter_that_leaves_nothing_is_warned_of(api):
    def warning(path, **body):
        return api.post(f"/api/sources{path}", json=body).headers.get("Echoline-Warning", "")

    assert warning("", text=TIDES, filter={"year": 1902}) == ""
    assert warning("", text=TIDES, filter={"yeer": 1902}).endswith('has "yeer".')
    assert warning("", text=TIDES, filter={"year": 1903}).endswith("meets the filter.")
    assert "for text 2" in warning("/batch", texts=[TIDES] * 2, filters=[None, {"année": 1}])


def test_a_waiting_job_says_so_keeps_no_name_and_can_be_cancelled(server, api):
    api.put("/api/documents/class/Wystan.txt", json={"text": prose("own")})
    with writing(server.root):
        first = api.post("/api/removals", json={"names": ["tides"]}).json()["id"]
        until(lambda: "Waiting for another" in str(api.get(f"/api/jobs/{first}").json()["stage"]))
        second = api.post("/api/removals", json={"folders": ["class/"]})
        assert second.json()["ahead"] == 1
        assert b"Wystan" not in (server.root / "server.sqlite").read_bytes()
        api.post(f"/api/jobs/{first}/cancel")
    assert server.ended(second)["result"] == {"removed": 1}
    assert api.get("/api/documents/tides").is_success
    assert api.post("/api/removals", json={"folders": ["ti"]}).status_code == 422


def test_a_teacher_sees_and_removes_only_the_folders_of_their_courses(server, api):
    own, other = (server.using(server.token(name, "review")) for name in ("Own", "Other"))
    check = server.ended(own.post("/api/checks", data={"text": prose(1), "name": "Moths"}))["id"]
    assert server.ended(own.post(f"/api/checks/{check}/keep"))["about"] == check
    (kept,) = own.get("/api/checks").json()
    assert kept["in_library"] == 1
    chosen = {"folders": [kept["folder"]]}
    assert other.get("/api/folders").json()["folders"] == []
    for asked in ({"search": "moths"}, {"words": prose(1, 10)}, {"folder": kept["folder"]}):
        totals = [one.get("/api/documents", params=asked).json()["total"] for one in (own, other)]
        assert totals == [1, 0]
    assert other.post("/api/removals", json=chosen).status_code == 404
    assert own.post("/api/removals", json=chosen | {"names": ["tides"]}).status_code == 403
    assert (
        api.post("/api/labels", json=chosen | {"labels": {"Submission": None}}).status_code == 409
    )
    assert server.ended(own.post("/api/removals", json=chosen))["result"] == {"removed": 1}


def test_the_audit_has_a_removal_only_once_it_has_run(server, api):
    def erased():
        entries = api.get("/api/audit?action=erased").json()["entries"]
        return [one["what"] for one in entries]

    api.put("/api/documents/spare", json={"text": prose("spare")})
    before, chosen = erased(), {"names": ["spare"]}
    with writing(server.root):
        running, waiting = (api.post("/api/removals", json=chosen).json()["id"] for _ in "ab")
        until(lambda: api.get(f"/api/jobs/{running}").json()["stage"])
        assert erased() == before
        for job in (waiting, running):
            api.post(f"/api/jobs/{job}/cancel")
        until(lambda: erased() != before)
    server.ended(api.post("/api/removals", json=chosen))
    what = "1 document from the library"
    assert erased() == [what, f"{what} (perhaps not: the job was stopped)", *before]


def test_other_jobs_do_not_push_out_a_researchers_clusters(server, api):
    clusters, ids = server.ended(api.post("/api/clusters", json={}))["id"], []
    with writing(server.root):
        for _ in range(52):
            ids.append(api.post("/api/labels", json={"names": ["tides"]}).json()["id"])
            api.post(f"/api/jobs/{ids[-1]}/cancel")
    found = [api.get(f"/api/jobs/{one}").status_code for one in (clusters, *ids[:2])]
    assert found == [200, 404, 200]


def test_two_people_who_label_one_document_get_a_conflict(server, api):
    seen = {"author": "Ann", "metadata": {"year": "1900"}}
    api.put("/api/documents/moot", json={"text": prose("moot"), **seen})

    def label(**changes):
        return api.post("/api/labels", json={"names": ["moot"], "seen": seen, **changes})

    with writing(server.root):
        label(labels={"Year": "1901"})
        queued = label(labels={"year": "1902"})
        merged = label(labels={"year": "1901", "shelf": "B"}, author="Bo")
    assert (queued.status_code, queued.json()["now"]["metadata"]) == (409, {"year": "1901"})
    assert server.ended(merged)["state"] == "done"
    late = label(author="Cy")
    assert "the author is now “Bo”" in late.json()["detail"]
    seen = late.json()["now"]
    with writing(server.root) as writer:  # as a command does, while the job waits
        overtaken = label(author="Cy")
        editing.label(writer, ["moot"], lambda _, labels: ("Di", labels))
    assert "Someone else" in server.ended(overtaken)["error"]
    until(lambda: api.get("/api/documents/moot").json()["author"] == "Di")
    assert api.get("/api/documents/moot").json()["metadata"] == {"year": "1901", "shelf": "B"}


def test_erasing_a_person_reaches_a_queued_table_and_a_queued_label(server, api):
    api.put("/api/documents/hers", json={"text": prose("hers"), "author": "Ottoline Vane"})
    rows = f"key,essay,author\n1,{prose(5)},Ottoline Vane\n2,{prose(6)},Someone Else\n"
    columns = {"text_column": "essay", "id_column": "key"}
    with writing(server.root):
        stuck = api.post("/api/labels", json={"names": ["tides"], "labels": {"a": "b"}}).json()[
            "id"
        ]
        api.post("/api/labels", json={"names": ["tides"], "author": "Ottoline Vane"})
        table = api.post("/api/documents", files={"files": ("t.csv", rows)}, data=columns)
        server.kill()
    with echoline.open(server.root) as warehouse:
        warehouse.erase("Ottoline Vane")
    assert b"Ottoline" not in (server.root / "server.sqlite").read_bytes()
    server.start()
    assert server.ended(table)["result"]["added"] == 1
    assert server.client.get(f"/api/jobs/{stuck}").json()["result"] == {"labelled": 1}
    assert server.client.get("/api/documents/tides").json()["author"] is None
