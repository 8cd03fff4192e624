"""What a running server keeps of people, and shows of them. All names are invented."""

import sqlite3
from contextlib import closing

import pytest

from echoline.api.state.database import Database, state_file
from echoline.server.limits import Limits
from echoline.server.work.jobs import Jobs
from platforms import Student, canvas, export, moodle, zipped
from serving import Server, until
from support import held_in, prose


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("people") / "w", "--jobs", 1) as running:
        yield running


@pytest.fixture
def api(server):
    return server.client


def sent(server, path, files, **fields):
    return server.ended(server.client.post(path, files=[("files", f) for f in files], data=fields))


def a_class(platform, essays):
    return "a.zip", zipped("a.zip", export(platform, 1, essays)).read_bytes()


def test_an_erasure_spares_others_files_of_the_same_name_also_after_a_restart(server, api):
    api.put("/api/documents/essay.txt", json={"text": prose("ann"), "author": "Ann Lee"})
    bobs = sent(server, "/api/checks", [("essay.txt", prose("bob"))])["id"]
    review = {"query": "essay.txt", "revision": 0, "off": [], "minWords": 0, "quotations": True}
    api.put(f"/api/checks/{bobs}/review", json=review | {"dismissed": [], "remarks": "Like Ann's."})
    (mention,) = api.post("/api/erase", json={"author": "Ann Lee"}).json()["mentions"]
    assert mention == "A remark on essay.txt in Check: Like Ann's."
    page = server.ended(api.post("/api/clusters", json={}))["id"]
    server.kill(), server.start()
    api = server.client
    assert len(api.get(f"/api/checks/{bobs}").json()) == 1 and api.get(f"/pages/{page}").is_success
    assert api.put("/api/documents/essay.txt", json={"text": prose("carl")}).status_code == 200


def test_a_refusal_changes_nothing_and_namesakes_are_offered(server, api):
    essays = {Student("Di Fox", n): prose(n) for n in (301, 302)} | {Student("Ed Orr", 303): "Hi"}
    job = sent(server, "/api/checks", [a_class(canvas, essays)])["id"]
    before = api.get("/api/jobs").json(), api.get("/api/erasures").json()
    assert api.post("/api/erase", json={"author": "Di Fax"}).status_code == 404
    refusal = api.post("/api/erase", json={"author": "foxdi"})
    assert refusal.status_code == 409
    chosen = {"author": refusal.json()["choices"][1]["author"]}
    assert api.post("/api/erase", json=chosen | {"dry_run": True}).json()["plan"]["findings"]
    assert (api.get("/api/jobs").json(), api.get("/api/erasures").json()) == before
    api.post("/api/erase", json=chosen).raise_for_status()
    assert [one["hand_in"]["id"] for one in api.get(f"/api/checks/{job}").json()] == ["301", "303"]


def test_an_erased_persons_upload_is_turned_away_with_the_reason(server, api):
    essays = {Student("Fay Gull", 1): f"Faysword {prose(1)}", Student("Gus Hill", 2): prose(2)}
    upload = a_class(moodle, essays)
    sent(server, "/api/documents", [upload])
    api.post("/api/erase", json={"author": "Fay Gull"}).raise_for_status()
    for path in ("/api/documents", "/api/checks"):
        assert sent(server, path, [upload])["result"]["erased"] == 1
    alone = sent(server, "/api/checks", [("x.txt", f"Faysword {prose(1)}")])
    assert "who was erased" in alone["error"]
    until(
        lambda: not [j for j in api.get("/api/jobs").json() if j["state"] in ("waiting", "running")]
    )
    assert "fay" not in held_in(server.root)
    assert len(api.post("/api/erasures/lift", json={"author": "Fay Gull"}).json()) == 1
    assert sent(server, "/api/documents", [upload])["result"]["added"] == 1


def test_a_page_goes_only_with_someone_whom_it_shows(server, api):
    for name, text in {
        "Hal Ito": prose("twice"),
        "Ivy Jay": prose("twice"),
        "Kai Low": "Hi",
    }.items():
        api.put(f"/api/documents/{name[0]}", json={"text": text, "author": name})
    page = f"/pages/{server.ended(api.post('/api/clusters', json={}))['id']}"
    for name, status in (("Kai Low", 200), ("Hal Ito", 404)):
        api.post("/api/erase", json={"author": name}).raise_for_status()
        assert api.get(page).status_code == status
        assert api.get(page.replace("/pages", "/api/clusters")).status_code == status
    assert prose("twice")[:40].lower().encode() not in (server.root / "server.sqlite").read_bytes()


def test_students_work_stays_theirs_when_it_is_replaced(server, api):
    sent(server, "/api/documents", [("Tara Quinn.txt", prose("tara"))], submissions=True)
    api.patch("/api/documents/Tara Quinn.txt", json={"author": "Tara Quinn"})
    sent(server, "/api/documents", [("Tara Quinn.txt", prose("tara 2"))], replace=True)
    api.put("/api/documents/Tara Quinn.txt", json={"text": prose("tara 3")})
    stored = api.get("/api/documents/Tara Quinn.txt").json()
    assert (stored["author"], stored["metadata"]) == ("Tara Quinn", {"submission": "yes"})
    pupil = server.using(server.token("pupil", "search"))
    asked = ({"text": prose("tara 3"), "author": name} for name in ("Tara Quinn", "Tina Quinn"))
    right, wrong = (pupil.post("/api/check", json=one).json() | {"author": None} for one in asked)
    assert right == wrong and right["similarity"] == 1 and "Quinn" not in str(right)


def test_a_search_token_sees_no_word_of_a_source_that_it_did_not_send(server, api):
    words = prose("secret", 600).split()
    api.put("/api/documents/secret", json={"text": " ".join(words)})
    known = [word for at in range(0, 240, 20) for word in (*words[at : at + 15], " " * 2000)]
    reader = server.using(server.token("reader", "search"))
    (passage,) = reader.post("/api/check", json={"text": " ".join(known)}).json()["passages"]
    shown = passage["source_text"].split()
    assert {word.strip(".") for word in shown} <= {"…", *(word.strip(".") for word in known)}
    assert len(shown) > 150


def test_a_full_disk_fails_the_job_with_its_cause_and_the_next_runs(store, monkeypatch):
    database, connect, is_full = Database(state_file(store.root)), Database._connect, []

    def on_a_full_disk(self):
        if is_full and is_full.pop():
            raise sqlite3.OperationalError("database or disk is full")
        return connect(self)

    monkeypatch.setattr(Database, "_connect", on_a_full_disk)
    fillings = iter([[True, True], []])  # its result cannot be noted, and nor can that failure
    with closing(
        Jobs(database, store.root, Limits(), None, lambda: is_full.extend(next(fillings)), None)
    ) as jobs:
        for name in ("first", "second"):
            jobs.submit("compact", name, "Tutor")
        jobs.start()
        until(lambda: next(connect(database).execute("SELECT max(state = 'done') FROM jobs"))[0])
        second, first = jobs.listed()
    assert (second["state"], first["state"]) == ("done", "failed") and "disk is full" in first[
        "error"
    ]
