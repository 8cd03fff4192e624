"""Every route against every role and course. All names are invented."""

import io
import pkgutil
import re
import shutil
import zipfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from typing import get_args

import pytest
from fastapi.routing import APIRoute
from hands import works, written

import echoline
from echoline.api.state.database import Database, state_file
from echoline.server import routes
from echoline.server.limits import Limits
from echoline.server.service import Service
from echoline.server.tokens import Role, Tokens, User
from platforms import Student, export, moodle, zipped
from serving import Server
from support import ROOT, held_in, prose

# Each course has one student, and a word that stands in her essay and in no query.
STUDENTS = {"history": "Hesper Quill", "biology": "Bramwell Thorn", "general": "Gideon Marsh"}
SHARED = {course: prose(course, 80) for course in STUDENTS}
QUERY = " ".join(SHARED.values()) + f" She wrote “{' '.join(SHARED['history'].split()[36:45])}”."
ROLES = [None, *get_args(Role)]
_CHOICES = {"names", "folder", "folders", "words"}  # not required, but they say what is wanted


def essay_of(course):
    words = SHARED[course].split()
    return " ".join([f"Unshared{course}", *words[:40], f"unshared{course}", *words[40:]])


def secrets_of(course):
    return [*STUDENTS[course].lower().split(), f"unshared{course}", f"title{course}"]


def upload_of(course):
    files = export(moodle, 1, {Student(STUDENTS[course], 1): essay_of(course)})
    return {"files": (f"{course}.zip", zipped(f"{course}.zip", files).read_bytes())}


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    folder = tmp_path_factory.mktemp("school")
    with (
        pytest.MonkeyPatch.context() as patch,
        Server(folder / "w", "--jobs", 2, "--rate", 10_000) as server,
    ):
        patch.chdir(folder)
        admin, clients, held = server.client, {}, {}
        admin.put("/api/documents/reading", json={"text": prose("reading")})
        for course in ("history", "biology"):
            client = clients[course] = server.using(server.token(f"Teacher of {course}", "review"))
            made = client.post("/api/courses", json={"name": course.title()}).json()["id"]
            form = {"course": made, "name": f"Title{course}"}
            check = server.ended(client.post("/api/checks", files=upload_of(course), data=form))
            server.ended(client.post(f"/api/checks/{check['id']}/keep"))
            clusters = server.ended(client.post("/api/clusters", json={}))
            held[course] = {"course": made, "id": check["id"], "clusters": clusters["id"]}
        server.ended(admin.post("/api/documents", files=upload_of("general")))
        for course, names in held.items():
            (stored,) = admin.get(f"/api/documents?search={STUDENTS[course]}").json()["documents"]
            names["name"] = stored["name"]
        # It merges their segments, so that one file holds what each may and may not see.
        with echoline.open(server.root, wait=60) as warehouse:
            warehouse.compact(jobs=1)
        clients["pupil"] = server.using(server.token("Pia Pupil", "search"))
        yield SimpleNamespace(server=server, admin=admin, held=held, **clients)


def said(answer):
    if answer.headers.get("content-type") == "application/zip":
        with zipfile.ZipFile(io.BytesIO(answer.content)) as archive:
            return str([(name, archive.read(name)) for name in archive.namelist()]).lower()
    return f"{answer.text} {answer.headers}".lower()


def leaks(answer, *courses):
    return [word for course in courses for word in secrets_of(course) if word in said(answer)]


class Operation:
    """One of the description's, with values for all that it requires or chooses by."""

    def __init__(self, description, method, path):
        self._description, self.method, self.path = description, method, path
        self._own = description["paths"][path][method]
        self.role = next((one["token"][0] for one in self._own["security"]), None)

    def call(self, client, names):
        known = {"text": QUERY, "texts": [QUERY], "person": "Teacher of history", **names}
        known |= {"query": "FROM documents JOIN texts USING (doc_id)", "author": "Nobody"}
        known |= {"pattern": SHARED["history"].split()[41], "files": QUERY}
        folder = names["name"].rpartition("/")[0] + "/"
        known |= {"names": [names["name"]], "folders": [folder], "folder": folder}
        known |= {"words": "unsharedhistory"}
        if self.path in ("/api/clusters/{id}", "/pages/{id}"):
            known["id"] = names["clusters"]
        parameters = self._own.get("parameters", ())
        asked = [one for one in parameters if one.get("required") or one["name"] in _CHOICES]
        values = {one["name"]: self._value(one["name"], one["schema"], known) for one in asked}
        given = {
            "params": {one["name"]: values[one["name"]] for one in asked if one["in"] == "query"}
        }
        for kind, body in list(self._own.get("requestBody", {}).get("content", {}).items())[:1]:
            if kind == "application/json":
                given["json"] = self._value("", body["schema"], known | {"name": "A name"})
            else:
                given["files"] = {"files": ("sent.txt", QUERY)}
        return client.request(self.method, self.path.format(**values), **given)

    def _value(self, name, schema, known):
        schema = schema.get("oneOf", [schema])[0]
        if reference := schema.get("$ref"):
            schema = self._description["components"]["schemas"][reference.rpartition("/")[2]]
        if name in known:
            return known[name]
        if schema.get("type") == "object":
            fields = schema.get("properties", {})
            sent = {*schema.get("required", ()), *_CHOICES.intersection(fields)}
            return {key: self._value(key, fields[key], known) for key in sent}
        if "const" in schema:
            return schema["const"]
        simple = {"integer": int(schema.get("minimum", 1)), "boolean": True, "array": []}
        return schema["enum"][0] if "enum" in schema else simple.get(schema.get("type"), "x")


def operations(school):
    description = school.admin.get("/openapi.json").json()
    return [
        Operation(description, method, path)
        for path, methods in description["paths"].items()
        for method in methods
    ]


def test_no_route_is_missing_from_the_description():
    for found in pkgutil.iter_modules(routes.__path__, f"{routes.__name__}."):
        router = getattr(pkgutil.resolve_name(found.name), "router", None)
        for route in router.routes if router else ():
            assert isinstance(route, APIRoute) and route.include_in_schema, route.path


def test_every_route_against_every_role_and_course(school):
    """Each asks for History's things. Only its teacher and the administrator get any."""
    names, every = school.held["history"], operations(school)
    assert {(one.method, one.path) for one in every if not one.role} == {
        ("get", "/health"),
        ("post", "/api/session"),
        ("get", "/sign-in"),
        ("get", "/sign-in/callback"),
    }
    outsiders = [
        (None, school.server.using(None), STUDENTS),
        ("search", school.pupil, STUDENTS),
        ("review", school.biology, ("history", "general")),
    ]
    faults, before = [], school.admin.get(f"/api/checks/{names['id']}").json()
    for operation in every:
        for role, client, hidden in outsiders:
            answer = operation.call(client, names)
            if ROLES.index(role) < ROLES.index(operation.role):
                expected = {403 if role else 401}
            elif re.search("{(id|course|name)}", operation.path):
                expected = {403, 404}
            else:
                expected = {200, 201, 202, 204, 404, 422} if operation.role else {200, 401, 404}
            if answer.status_code == 202:
                job = school.server.ended(answer, client)
                pages = (
                    f"/{kind}/{job['id']}"
                    for kind in ("api/jobs", "api/clusters", "checks", "pages")
                )
                faults += [
                    (page, role, found)
                    for page in pages
                    if (found := leaks(client.get(page), *hidden))
                ]
            if answer.status_code not in expected or leaks(answer, *hidden):
                fault = answer.status_code, leaks(answer, *hidden)
                faults.append((operation.method, operation.path, role, *fault))
        # Who may have it gets it, so those refusals were no accident.
        for role, client, hidden in (
            ("review", school.history, ("biology", "general")),
            ("admin", school.admin, ()),
        ):
            is_allowed = ROLES.index(role) >= ROLES.index(operation.role)
            if operation.method == "get" and operation.role and is_allowed:
                answer = operation.call(client, names)
                if answer.status_code != 200 or leaks(answer, *hidden):
                    faults.append(
                        (operation.path, role, answer.status_code, leaks(answer, *hidden))
                    )
    assert faults == []
    assert school.history.get(f"/api/checks/{names['id']}").json() == before
    assert school.history.get(f"/api/documents/{names['name']}").is_success


def test_explore_and_the_reader_have_only_ones_own_courses(school):
    word, name = "unsharedhistory", school.held["history"]["name"]
    hers = [{"field": "author", "test": "has", "value": "Hesper"}]
    for client, is_seen in ((school.history, True), (school.biology, False)):
        lines = client.post("/api/tables", json={"kind": "concordance", "pattern": word})
        words = client.post("/api/tables?format=csv", json={"kind": "frequencies", "by": "author"})
        guess = client.post("/api/tables", json={"kind": "keyness", "among": hers})
        assert bool(lines.json()["total"]) == bool(leaks(words, "history")) == is_seen
        assert guess.is_success == is_seen
        for path in ("/read", "/api/reading", "/api/reading/find"):
            assert client.get(path, params={"name": name, "words": word}).is_success == is_seen


def test_a_match_with_another_course_has_the_shared_words_and_whom_to_ask(school):
    found = school.biology.post("/api/check", json={"text": QUERY}).json()
    whole = school.admin.post("/api/check", json={"text": QUERY}).json()
    label = "a submission in History (ask Teacher of history)"
    assert found["similarity"] == whole["similarity"] > 0.9
    assert {one["source"] for one in found["sources"]} == {
        label,
        "a submission in General (ask an administrator)",
        school.held["biology"]["name"],
    }
    passage = next(one for one in found["passages"] if one["source"] == label)
    assert SHARED["history"].split()[50] in passage["source_text"] and passage["doc_id"] is None
    assert "unsharedhistory" in str(whole).lower() and "unsharedbiology" in str(found).lower()


def test_no_guess_tells_whose_it_is(school):
    def asked(path, **more):
        found = school.biology.post(path, json={"text": essay_of("history"), **more}).json()
        return [found[key] for key in ("sources", "warnings")] if "check" in path else found

    right, wrong = STUDENTS["history"], "Hester Quall"
    assert asked("/api/check", author=right) == asked("/api/check", author=wrong)
    for path in ("/api/check", "/api/sources"):
        assert asked(path, filter={"author": right}) == asked(path, filter={"author": wrong})
    own = school.history.post("/api/check", json={"text": essay_of("history"), "author": right})
    assert own.json()["similarity"] == 0
    again = school.server.ended(school.biology.post("/api/checks", files=upload_of("history")))
    assert school.biology.get(f"/api/checks/{again['id']}").json()[0]["similarity"] == 1
    school.biology.delete(f"/api/jobs/{again['id']}")


def test_sql_has_no_other_course_not_even_in_an_error(school):
    def ask(query):
        return school.biology.post("/api/sql", json={"query": query})

    views = [name for (name,) in ask("SELECT name FROM help WHERE kind = 'view'").json()["rows"]]
    ((hidden,),) = school.history.post(
        "/api/sql", json={"query": "SELECT doc_id FROM documents WHERE author NOT NULL"}
    ).json()["rows"]
    for view in views:
        answer = ask(f"FROM {view}")
        assert answer.is_success and not leaks(answer, "history", "general"), view
        assert str(hidden) not in answer.text
    for view, column in (("texts", "text"), ("documents", "name"), ("changes", "name")):
        seen = f"{column} ILIKE '%quill%' OR {column} ILIKE '%unsharedh%'"
        assert ask(f"FROM {view} WHERE if({seen}, error({column}), false)").json()["rows"] == []
        assert ask(f"FROM {view} WHERE if({seen}, {column}, '0')::INT = 1").json()["rows"] == []
    word = SHARED["history"].split()[41]
    for query in (
        f"FROM occurrences('{word}')",
        f"FROM passages($${QUERY}$$)",
        f"FROM sources($${QUERY}$$, among := [{hidden}])",
        "FROM frequencies(by := 'author')",
    ):
        assert not leaks(ask(query), "history", "general"), query
    assert leaks(ask("FROM texts"), "biology")
    gaps = ask("SELECT max(suffix_rank) + 1 - count(*) FROM suffixes GROUP BY segment")
    assert {gap for (gap,) in gaps.json()["rows"]} == {0}


def test_a_source_that_is_switched_off_is_the_same_for_whoever_looks(school):
    check = school.server.ended(school.biology.post("/api/checks", data={"text": QUERY}))["id"]

    def switched_off(client):
        names = sorted(
            one["source"] for one in client.get(f"/api/checks/{check}").json()[0]["sources"]
        )
        (number,) = re.findall(r'"off":\[(\d)\]', client.get(f"/checks/{check}").text)
        return names[int(number)]

    review = {"query": "Pasted text.txt", "revision": 0, "minWords": 0, "quotations": True}
    review |= {"dismissed": [], "remarks": "", "off": [1]}
    school.biology.put(f"/api/checks/{check}/review", json=review).raise_for_status()
    assert switched_off(school.biology).startswith("a submission in History")
    assert switched_off(school.admin) == school.held["history"]["name"]


def test_sight_follows_the_members_and_the_folders(school):
    server, names = school.server, school.held["history"]
    guest, member = server.using(server.token("Guest", "review")), "members/Guest"
    paths = f"/checks/{names['id']}", f"/api/documents/{names['name']}"
    for method, status in (("PUT", 200), ("DELETE", 404)):
        school.history.request(
            method, f"/api/courses/{names['course']}/{member}"
        ).raise_for_status()
        assert [guest.get(path).status_code for path in paths] == [status] * 2
    course = guest.post("/api/courses", json={"name": "Old"}).json()["id"]
    school.admin.put(f"/api/courses/{course}/folders/general.zip").raise_for_status()
    assert leaks(guest.get("/api/documents"), "general")
    assert guest.delete(f"/api/courses/{course}").status_code == 409
    school.admin.put("/api/courses/general/folders/general.zip").raise_for_status()
    assert guest.delete(f"/api/courses/{course}").status_code == 204
    check = server.ended(guest.post("/api/checks", data={"text": prose("guest")}))["id"]
    server.ended(guest.post(f"/api/checks/{check}/keep"))
    stored = f"/api/documents/submissions/Check {check[:6]}/Pasted text.txt"
    school.admin.patch(stored, json={"metadata": {"year": "1"}}).raise_for_status()
    assert [one.get(stored).status_code for one in (guest, school.biology)] == [200, 404]
    for name in ("submissions", "reading"):
        assert guest.delete(f"/api/documents/{name}").status_code == 403
    assert guest.delete(f"/api/documents/submissions/Check {check[:6]}").json()["removed"] == 1


def test_the_audit_and_the_log_outlast_an_erasure_and_name_no_student(school):
    server, teacher = school.server, school.history
    for name, text in works(Ada=3, Bo=3, Cy=3, Di=3).items():
        labels = {"text": text, "author": name.partition("/")[0] + " Wexcombe"}
        labels["text"] = text[: 100 if name.startswith("Di") else None]  # too short to judge by
        school.admin.put(f"/api/documents/hands/{name}", json=labels)
    given = {"text": written("Ada", "new", 600), "claimed": "Ada Wexcombe"}
    teacher.post("/api/attribute", json=given)
    files = export(moodle, 2, {Student("Xenia Yarrow", 9): prose("xenia")})
    files = {"files": ("x.zip", zipped("x.zip", files).read_bytes())}
    server.ended(teacher.post("/api/attributions", files=files))
    check = server.ended(teacher.post("/api/checks", files=files, data={"name": "Yarrow"}))["id"]
    server.ended(teacher.post(f"/api/checks/{check}/keep"))
    (stored,) = teacher.get("/api/documents?search=Yarrow").json()["documents"]
    teacher.get(f"/api/documents/{stored['name']}"), teacher.get(f"/api/checks/{check}/reports.zip")
    school.pupil.get("/api/status")

    def audit(**params):
        return school.admin.get("/api/audit", params=params).json()["entries"]

    assert audit(action="opened")[1]["document"] == stored["name"]
    (exported,) = audit(action="exported", search="yarrow")
    assert (exported["person"], exported["job"]) == ("Teacher of history", check)
    school.admin.post("/api/erase", json={"author": "Xenia Yarrow"}).raise_for_status()
    assert "a person, with 1 document" in audit(action="erased")[0]["what"]
    assert audit(action="exported")[0] == exported | {"title": None}
    told = f"{audit(limit=1000)} {server.log.read_text()}".lower()
    assert "…" in server.log.read_text()  # a warning that has lost its names
    assert [name for name in ("yarrow", "wexcombe", "pupil") if name in told] == []


def test_what_is_older_than_its_course_keeps_goes_from_everywhere(school, tmp_path):
    other = school.server.ended(school.biology.post("/api/checks", data={"text": QUERY}))["id"]
    course, root = school.held["history"]["course"], tmp_path / "w"
    school.history.patch(f"/api/courses/{course}", json={"keep_days": 30}).raise_for_status()
    going = school.history.get(f"/api/courses/{course}/expired?keep_days=30").json()
    assert going == {"checks": 0, "documents": 0}
    shutil.copytree(school.server.root, root)
    with echoline.open(root) as warehouse, closing(Service(warehouse, Limits(), 1)) as copy:
        erasures = warehouse.erasures()
        for days, is_kept in ((29, True), (31, False)):
            copy.retention.carry_out(datetime.now(UTC) + timedelta(days))
            held = held_in(root)
            assert [word in held for word in secrets_of("history")] == [is_kept] * 4
        assert all(word in held for word in secrets_of("biology") + secrets_of("general")[:3])
        assert copy.jobs.listed("id = ?", other) and len(warehouse.erasures()) == len(erasures)
        assert copy.audit.listed("erased", "(retention)", 0, 9)[0] == 2
        assert warehouse.add([echoline.Document("new", "Hi", author=STUDENTS["history"])]).added


def test_another_courses_class_changes_no_list_count_or_cluster(school):
    server, client, word = school.server, school.biology, SHARED["biology"].split()[5]
    tables = [{"kind": "distribution", "pattern": word, "by": by} for by in ("author", "tutor")]
    tables += [{"kind": "frequencies", "unit": unit} for unit in ("cased", "stem")]
    tables += [{"kind": "concordance", "pattern": word}, {"kind": "collocates", "word": word}]
    tables += [{"kind": "keyness", "among": [{"field": "name", "value": "reading"}]}]
    lists = "folders?folder=submissions/", "documents?search=tutor", f"documents?words={word}"

    def answers():
        found = [client.post("/api/tables?format=csv", json=one) for one in tables]
        found += [client.get(f"/api/{one}") for one in lists]
        clusters = server.ended(client.post("/api/clusters", json={}))["id"]
        return [one.text for one in (*found, client.get(f"/api/clusters/{clusters}"))]

    before, copied = answers(), {"text": f"{prose('late', 50)} {essay_of('biology')}"}
    check = server.ended(school.history.post("/api/checks", data=copied))["id"]
    server.ended(school.history.post(f"/api/checks/{check}/keep"))
    labels = {"folders": [f"submissions/Check {check[:6]}/"], "labels": {"tutor": "Ann"}}
    assert server.ended(school.admin.post("/api/labels", json=labels))["result"] == {"labelled": 1}
    assert answers() == before
    assert [one for one in before if "detail" in one] == [before[1]]  # no field is called tutor


def test_what_was_kept_before_courses_is_seen_by_those_who_saw_it(tmp_path):
    root = shutil.copytree(ROOT / "tests/warehouse/format-2", tmp_path / "w")
    tokens = Tokens(Database(state_file(root)))
    known = tokens.renew("Tutor")
    with Server(root, "--jobs", 1) as server:
        old, new = server.using(known), server.using(server.token("Newcomer", "review"))
        (check,) = old.get("/api/jobs?kind=check").json()
        assert "Ask about the beekeeper." in old.get(f"/checks/{check['id']}").text
        path = f"/api/checks/{check['id']}"
        assert old.get(path).json() == server.client.get(path).json()
        listed = [one.get("/api/documents").json()["documents"] for one in (old, server.client)]
        assert [one | {"removable": True} for one in listed[0]] == listed[1]
        assert new.get("/api/jobs").json() == [] and tokens.user(known) == User("Tutor", "review")
        assert server.ended(old.post("/api/checks", data={"text": "Hi"}))["course"] != "general"
