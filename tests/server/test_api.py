"""One server answers all of these, so each test has documents of its own."""

import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from hands import works, written
from papers import article, section

import echoline
from echoline.warehouse.writer import writing
from serving import TOKEN, Server, until
from support import EXAMPLES, ROOT, A, moodle, prose, records, run, write


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    root = tmp_path_factory.mktemp("served") / "w"
    with echoline.open(root, create=True) as warehouse:
        warehouse.index(EXAMPLES / "library", prefix="library")
        warehouse.index(
            EXAMPLES / "shelf", prefix="shelf", labels=echoline.Labels(author_from_folder=True)
        )
    limits = {"json_bytes": 300_000, "sql_seconds": 3, "sql_rows": 500, "sql_memory": 900_000_000}
    with Server(
        root, "--jobs", 2, "--rate", 30, "--url", "https://echoline.example", **limits
    ) as running:
        yield running


@pytest.fixture
def api(server):
    return server.client


def top(api, text):
    return [one["source"] for one in api.post("/api/sources", json={"text": text, "k": 1}).json()]


def on_disk(root, word):
    try:
        return any(
            word in str(pq.read_table(one)["text"].to_pylist())
            for one in root.rglob("texts.parquet")
        )
    except (OSError, ValueError):  # a writer is at work
        return True


def test_answers_have_the_commands_records(server, api):
    essay = EXAMPLES / "essay.txt"
    text, where = essay.read_text("utf-8"), ("-w", server.root)
    assert api.get("/api/status").json() == records("status", *where)[0]
    ranked = api.post("/api/sources", json={"text": text, "k": 3}).json()
    assert ranked == [
        one | {"query": "query"} for one in records("sources", essay, "-k", 3, *where)
    ]
    assert api.post("/api/sources/batch", json={"texts": [text, ""]}).json()[1] == []
    (expected,) = records("check", essay, *where)
    for given in (
        {"json": {"text": text}},
        {"files": {"file": ("e.txt", text.encode("utf-16"))}},
        {"content": text, "headers": {"Content-Type": "text/plain"}},
    ):
        found = api.post("/api/check", **given).json()
        assert found.keys() == expected.keys() and found["passages"] == expected["passages"]
    both = api.post("/api/check/batch", json={"texts": [prose(1)] * 2, "peers": True}).json()
    assert [one["similarity"] for one in both] == [1, 1]


def test_a_document_is_found_at_once_and_many_share_segments(api):
    def put(number):
        answer = api.put(f"/api/documents/many/é {number}", json={"text": prose(f"m{number}")})
        return answer.json()["added"], top(api, prose(f"m{number}"))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(put, range(40))) == [(1, [f"many/é {n}"]) for n in range(40)]
    assert api.get("/api/status").json()["segments"] < 8
    assert api.put("/api/documents/many/é 0", json={"text": prose("m0")}).json()["unchanged"] == 1
    assert api.delete("/api/documents/many/é 0").json()["removed"] == 1
    assert top(api, prose("m0")) != ["many/é 0"]
    assert api.delete("/api/documents/many").json()["removed"] == 39
    assert api.delete("/api/documents/many").status_code == 404


def test_files_are_put_labelled_and_listed(api):
    content = (ROOT / "tests/indexer/saved/essay.docx").read_bytes()
    assert (
        api.put("/api/documents/word", files={"file": ("../../a.docx", content)}).json()["added"]
        == 1
    )
    labels = {"author": "Zelda", "metadata": {"year": "1902"}}
    assert api.patch("/api/documents/word", json=labels).status_code == 204
    assert api.get("/api/documents/word").json().items() >= labels.items()
    listed = api.get("/api/documents", params={"search": "zeld"}).json()
    assert (listed["total"], listed["documents"][0]["name"]) == (1, "word")
    refused = api.put("/api/documents/bad", files={"file": ("a.pdf", b"%PDF-1.4 nothing")})
    assert refused.status_code == 422 and refused.json()["detail"].startswith("bad: ")


def test_uploads_stay_data_and_replace_nothing_unasked(server, api, tmp_path):
    write(".", {"secret.tex": "Secretword"})
    latex = rf"\documentclass{{a}}\begin{{document}}Own \input{{{tmp_path}/secret}}"
    sent = {"../up/.a.txt": A, "b.tex": latex, "c.pdf": "%PDF-1.4", "library/tides.txt": "Other."}
    job = server.ended(api.post("/api/documents", files=[("files", one) for one in sent.items()]))
    assert (job["result"]["added"], job["result"]["failed"]) == (2, 2)
    assert api.get("/api/documents/up/_a.txt").json()["text"] == A
    assert "Secretword" not in api.get("/api/documents/b.tex").text
    assert {"c.pdf", "library/tides.txt"} <= {
        one["name"] for one in api.get("/api/problems").json()
    }
    assert "Other." not in api.get("/api/documents/library/tides.txt").text


def test_it_follows_another_writer_and_pins_no_old_files(server, api):
    api.post("/api/sql", json={"query": "FROM documents"})
    run("index", "-w", server.root, write("night", {"n.txt": prose("night")}), "--as", "night")
    until(lambda: top(api, prose("night")) == ["night/n.txt"])
    asked = {
        "query": "SELECT count(*) FROM documents WHERE name = $n",
        "params": {"n": "night/n.txt"},
    }
    assert api.post("/api/sql", json=asked).json()["rows"] == [[1]]
    run("remove", "-w", server.root, "night")
    until(lambda: not records("compact", "-w", server.root)[0]["pinned_files"])


def test_nothing_but_health_and_signing_in_answers_without_a_token(server):
    paths = [*server.client.get("/openapi.json").json()["paths"], "/openapi.json", "/", "/x"]
    for client in (server.using(None), server.using("wrong")):
        assert {path for path in paths if client.get(path).status_code != 401} == {
            "/health",
            "/sign-in",
            "/sign-in/callback",
        }


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "echoline.example", "Origin": "https://echoline.example"}, 200),
    ],
)
def test_other_sites_are_refused(api, headers, status):
    assert api.post("/api/sources", json={"text": A}, headers=headers).status_code == status
    assert api.get("/api/status", headers=headers).status_code == status


def test_each_role_is_refused_what_it_may_not_do(server, api):
    clients = {role: server.using(server.token(f"a {role}", role)) for role in ("search", "review")}
    least = {
        ("POST", "/api/sql"): "review",
        ("GET", "/api/documents"): "review",
        ("GET", "/api/documents/library/tides.txt"): "review",
        ("POST", "/api/clusters"): "review",
        ("PUT", "/api/checks/x/review"): "review",
        ("GET", "/api/checks/x/reports.zip"): "review",
        ("GET", "/explore"): "review",
        ("POST", "/api/checks/x/keep"): "review",
        **dict.fromkeys(((m, "/api/documents/x") for m in ("PUT", "PATCH", "DELETE")), "admin"),
        **dict.fromkeys(
            (("POST", f"/api/{p}") for p in ("documents", "tokens", "erase", "meaning")),
            "admin",
        ),
    }
    for (method, path), role in least.items():
        assert clients["search"].request(method, path, json={}).status_code == 403
        refused = clients["review"].request(method, path, json={"x": 1}).status_code == 403
        assert refused == (role == "admin"), path
    theirs = server.ended(api.post("/api/checks", data={"text": A}))["id"]
    own = server.ended(clients["search"].post("/api/checks", data={"text": A}))["id"]
    assert [one["id"] for one in clients["search"].get("/api/jobs").json()] == [own]
    for path in (f"/api/checks/{theirs}", f"/checks/{theirs}", f"/api/jobs/{theirs}"):
        assert [one.get(path).status_code for one in clients.values()] == [404, 404]
    assert clients["review"].delete(f"/api/jobs/{theirs}").status_code == 404
    assert api.delete("/api/tokens/a search").status_code == 204
    assert clients["search"].get("/api/status").status_code == 401
    assert server.using(server.token("a search", "search")).get("/api/jobs").json() == []


def test_who_may_only_search_sees_excerpts(server, api):
    story = prose("story", 600).split()
    api.put("/api/documents/story", json={"text": " ".join(story)})
    summary = " ".join(word for at in range(10, 600, 50) for word in story[at : at + 8])
    student, late = server.using(server.token("student", "search")), " ".join(story[420:426])
    assert late in api.post("/api/check", json={"text": summary}).text
    assert late not in student.post("/api/check", json={"text": summary}).text
    job = server.ended(student.post("/api/checks", data={"text": summary}))["id"]
    assert late in api.get(f"/checks/{job}").text and late not in student.get(f"/checks/{job}").text


def test_quotations_are_checked_and_cut_for_who_may_only_search(server, api):
    log = "The keeper climbed the tower at dusk, and the harbour lay silent for eleven days."
    api.put("/api/documents/log", json={"text": log})
    asked = {"text": "We read that “the harbour lay silent for six days”."}
    (one,) = api.post("/api/quotations", json=asked).json()
    assert (one["status"], one["differences"][0]["source_text"]) == ("altered", "eleven")
    cut = server.using(server.token("quoter", "search")).post("/api/quotations", json=asked)
    assert cut.json()[0]["source"] == "log" and "eleven" not in cut.text
    api.delete("/api/documents/log")


@pytest.mark.parametrize(
    "query",
    [
        "FROM read_text('{file}')",
        "FROM '{file}'",
        "DESCRIBE '{file}'",
        "FROM glob('{folder}/*')",
        "FROM query('FROM read_' || 'text(''{file}'')')",
        "COPY (SELECT 1) TO '{folder}/out.csv'",
        "ATTACH '{root}/server.sqlite'",
        "SET threads = 4",
        "INSTALL httpfs",
        "CREATE TABLE t AS SELECT 1",
        "SELECT 1; SELECT 2",
        "WITH x AS (DELETE FROM _help RETURNING *) FROM x",
        "FROM system.main.enable_logging(storage := 'stdout')",
        "FROM _stored_texts",
        "SELECT _scan(_searcher(), 'texts')",
        "SELECT dice('a b', 'a c', synonyms := '{file}')",
        "FROM unit_scores('the moon pulls', stop_words := '{file}')",
        "FROM sources('the moon', method := 'match-length', synonyms := '{file}')",
        "FROM comparison('a', 'b', meaning := true, model := '{folder}')",
        "FROM pairs(scheduler := 'tcp://127.0.0.1:1')",
    ],
)
def test_sql_reaches_nothing_else(server, api, tmp_path, query):
    write(".", {"a.csv": "secret,word"})
    given = query.format(file=tmp_path / "a.csv", folder=tmp_path, root=server.root)
    answer = api.post("/api/sql", json={"query": given})
    assert answer.status_code == 422 and "secret," not in answer.text
    assert [one.name for one in tmp_path.iterdir()] == ["a.csv"]


def test_sql_has_limits_and_goes_on(api):
    def ask(query, **params):
        return api.post("/api/sql", json={"query": query}, params=params)

    assert "3 seconds" in ask("SELECT sum(hash(range)) FROM range(1000000000000)").json()["detail"]
    assert ask("SELECT list(range::VARCHAR) FROM range(500000000)").status_code == 422
    found = ask("FROM range(1000000000000)").json()
    assert (len(found["rows"]), found["truncated"]) == (500, True)
    assert ask("SELECT '=1' AS a, 2 AS b", format="csv").text.split() == ["a,b", "'=1,2"]


def test_the_consoles_questions_run(api):
    page = api.get("/explore").text
    recipes = json.loads(page.partition('id="data">')[2].partition("</script>")[0])["recipes"]
    failed = [
        title for title, query in recipes if api.post("/api/sql", json={"query": query}).is_error
    ]
    assert len(recipes) > 15 and failed == []


def test_size_and_rate_have_limits(server, api):
    large = json.dumps({"text": "word " * 70_000}).encode()
    for content in (large, iter([large])):
        answer = api.post(
            "/api/sources", content=content, headers={"Content-Type": "application/json"}
        )
        assert answer.status_code == 413
    hasty = server.using(server.token("hasty", "search"))
    assert any(hasty.get("/api/nothing").status_code == 429 for _ in range(2000))
    assert api.get("/api/status").status_code == 200


def test_a_job_is_cancelled_and_the_next_one_runs(server, api):
    with writing(server.root):
        stuck = api.post("/api/documents", files={"files": ("stuck.txt", prose("stuck"))}).json()[
            "id"
        ]
        until(lambda: api.get(f"/api/jobs/{stuck}").json()["state"] == "running")
        assert top(api, (EXAMPLES / "library/tides.txt").read_text("utf-8")) == [
            "library/tides.txt"
        ]
        assert api.post(f"/api/jobs/{stuck}/cancel").json()["state"] == "cancelled"
        assert server.ended(api.post("/api/checks", data={"text": A}))["state"] == "done"
    assert api.get("/api/documents/stuck.txt").status_code == 404


def test_a_review_keeps_who_made_it_and_overwrites_nobodys(server, api):
    tutor = server.using(server.token("Tutor", "review"))
    job = server.ended(tutor.post("/api/checks", data={"text": A}))["id"]
    one, two = ({"first": n, "words": 5, "reason": "Set text"} for n in (0, 5))
    review = {
        "query": "Pasted text.txt",
        "revision": 0,
        "off": [],
        "minWords": 10,
        "quotations": True,
        "dismissed": [one],
        "remarks": "Fine",
    }
    path = f"/api/checks/{job}/review"
    assert tutor.put(path, json=review).status_code == 200
    assert api.put(path, json=review).status_code == 409
    kept = api.put(path, json=review | {"revision": 1, "dismissed": [one, two]}).json()
    assert [kept["remarksBy"], *(d["by"] for d in kept["dismissed"])] == [
        "Tutor",
        "Tutor",
        "administrator",
    ]


@pytest.mark.parametrize("how", ["http", "command", "python"])
def test_erasing_a_person_erases_them_from_kept_checks(server, api, how):
    shared, name = prose(how, 60), f"Ann {how.title()}"
    essays = {
        f"{name}/a.txt": f"Secret{how} {shared}",
        "Bo Ray/a.txt": shared.replace(" ", " very ", 1),
    }
    content = Path(moodle("class.zip", essays)).read_bytes()
    job = server.ended(api.post("/api/checks", files={"files": ("class.zip", content)}))["id"]
    assert server.ended(api.post(f"/api/checks/{job}/keep"))["result"]["added"] == 2
    if how == "http":
        assert api.post("/api/erase", json={"author": name}).json() == {
            "documents": 1,
            "findings": 1,
        }
    elif how == "command":
        run("remove", "-w", server.root, "--author", name)
    else:
        with echoline.open(server.root) as warehouse:
            warehouse.remove(author=name)
    until(lambda: len(api.get(f"/api/checks/{job}").json()) == 1)
    (left,) = api.get(f"/api/checks/{job}").json()
    assert left["similarity"] > 0.9 and left["sources"][0]["source"] == "an erased document"
    until(lambda: not on_disk(server.root, f"Secret{how}"), 30)
    stored = (server.root / "server.sqlite").read_bytes()
    assert f"Secret{how}".encode() not in stored and name.encode() not in stored
    with zipfile.ZipFile(io.BytesIO(api.get(f"/api/checks/{job}/reports.zip").content)) as archive:
        assert archive.namelist() == ["Bo Ray - a.txt.html"]


def test_fields_beside_a_file_count_and_a_patch_keeps_the_rest(api):
    file = {"file": ("a.txt", prose("fields"))}
    api.put("/api/documents/fields", files=file, data={"author": "Ada"})
    api.patch("/api/documents/fields", json={"metadata": {"year": "1"}})
    assert api.get("/api/documents/fields").json()["author"] == "Ada"
    given = ({}, {"data": {"min_words": 500}}, {"params": {"min_words": 500}})
    shares = [api.post("/api/check", files=file, **one).json()["similarity"] for one in given]
    assert shares == [1, 0, 0]
    assert api.post("/api/check", files=file, data={"typo": 1}).status_code == 422


def test_kept_submissions_are_unnamed_and_known_again(server, api):
    files = [("files", ("Ivy.txt", prose("ivy")))] * 2
    job = server.ended(api.post("/api/checks", files=files))["id"]
    found = api.get(f"/api/checks/{job}").json()
    assert sorted((one["query"], one["similarity"]) for one in found) == [
        ("Ivy (2).txt", 1),
        ("Ivy.txt", 1),
    ]
    server.ended(api.post(f"/api/checks/{job}/keep"))
    pupil, asked = server.using(server.token("pupil", "search")), {"text": prose("ivy")}
    for path in ("/api/sources", "/api/check", "/api/parallels"):
        assert "Ivy" in api.post(path, json=asked).text
        assert "Ivy" not in pupil.post(path, json=asked).text
    job = server.ended(api.post("/api/checks", files=files[:1]))["id"]
    assert api.get(f"/api/checks/{job}").json()[0]["warnings"][0]["kind"] == "same-file"


def test_who_may_only_search_reads_no_word_of_a_source_beyond_the_query(server, api):
    text = "Seven herons waded secretly through brackish shallows at daybreak."
    api.put("/api/documents/herons", json={"text": text}).raise_for_status()
    asked = {"text": "Seven herons waded through brackish shallows", "k": 1}
    pupil = server.using(server.token("birder", "search"))
    batch = {"texts": [asked["text"]], "k": 1}
    for path, body in {"sources": asked, "parallels": asked, "sources/batch": batch}.items():
        assert "secretly" in api.post(f"/api/{path}", json=body).text
        cut = pupil.post(f"/api/{path}", json=body).text
        assert "brackish" in cut and "secretly" not in cut and "daybreak" not in cut
    assert api.post("/api/parallels", json={"text": "a " * 2000, "k": 1000}).status_code == 422


def test_a_claim_is_judged_at_once_or_as_a_page_and_only_for_reviewers(server, api):
    for name, text in works(Ada=3, Bo=3, Cy=3, Di=3).items():
        labels = {"text": text, "author": name.partition("/")[0]}
        assert api.put(f"/api/documents/hands/{name}", json=labels).is_success
    query = {"text": written("Ada", "new", 600), "claimed": "Ada"}
    assert api.post("/api/attribute", json=query).json()["claim"] == "supported"
    files = {"files": ("essay.txt", query["text"].encode())}
    job = server.ended(api.post("/api/attributions", files=files, data={"claimed": "Ada"}))
    assert job["result"] == {"claims": {"supported": 1}, "failures": []}
    assert "That Ada wrote it is supported" in api.get(f"/pages/{job['id']}").text
    pupil = server.using(server.token("claimant", "search"))
    assert pupil.post("/api/attribute", json=query).status_code == 403
    styled = api.post("/api/check", json={"text": query["text"], "style": True}).json()
    assert styled["style_changes"] == [] and styled["style_note"].startswith("No change")


def test_what_it_keeps_and_logs_is_private(server, api):
    token = server.token("logged", "search")
    server.using(None).get(f"/?token={token}")
    api.put("/api/documents/privatename", json={"text": "Privateword"})
    metrics = api.get("/metrics").text
    assert 'route="/api/documents/{name:path}",status="200"' in metrics
    log, stored = server.log.read_text(), server.root / "server.sqlite"
    assert "PUT /api/documents/{name:path} 200" in log
    assert not any(one in log + metrics for one in (token, TOKEN, "privatename", "Privateword"))
    assert token.encode() not in stored.read_bytes() and not stored.stat().st_mode & 0o077
    assert records("verify", "-w", server.root)[0]["sound"]


def test_a_paper_is_checked_by_sections_and_without_its_versions(api):
    method, result = prose("method", 60), prose("result", 60)
    paper = article(section("Methods", f"<p>{method}</p>") + section("Results", f"<p>{result}</p>"))
    api.put("/api/documents/papers/first.xml", files={"file": ("first.xml", paper)})
    other = {"text": result, "title": "Moths", "url": "https://example.org/m", "date": "2001"}
    api.put("/api/documents/papers/other", json=other)
    assert api.get("/api/documents?search=moths").json()["documents"][0]["url"] == other["url"]
    form = {"skip_sections": ["Methods", "Abstract"], "exclude_versions": "true"}
    at_once = api.post("/api/check", data=form, files={"file": ("p.xml", paper)}).json()
    job = api.post("/api/checks", data=form, files={"files": ("p.xml", paper)}).json()
    until(lambda: api.get(f"/api/jobs/{job['id']}").json()["state"] == "done")
    for finding in (at_once, *api.get(f"/api/checks/{job['id']}").json()):
        assert [one["title"] for one in finding["sections"] if one["skipped"]] == [
            "Abstract",
            "Methods",
        ]
        assert [one["title"] for one in finding["sources"]] == ["Moths"]
        assert [one["title"] for one in finding["excluded_versions"]] == ["Herons in winter"]


def test_a_filter_narrows_searches_and_their_batches(api):
    text = prose(7301, 60)
    for year in ("1999", "2021"):
        given = {"text": f"{text} {year}", "metadata": {"year": year}}
        assert api.put(f"/api/documents/filtered/{year}", json=given).status_code == 200
    new, old = {"year": {"gte": 2020}}, {"year": [1999]}

    def post(path, **body):
        return api.post(f"/api/{path}", json=body).json()

    def years(sources):
        return [one["source"].removeprefix("filtered/") for one in sources]

    assert years(post("sources", text=text, filter=new)) == ["2021"]
    assert years(post("check", text=text, filter=old)["sources"]) == ["1999"]
    assert years(post("check/batch", texts=[text], filter=new)[0]["sources"]) == ["2021"]
    each = post("sources/batch", texts=[text, text], filters=[old, new])
    assert list(map(years, each)) == [["1999"], ["2021"]]
    sent = api.post("/api/check", files={"file": ("a.txt", text)}, data={"filter": json.dumps(old)})
    assert years(sent.json()["sources"]) == ["1999"]
    for wrong in ("year > 2000", {"year": {"above": 1}}):
        assert api.post("/api/sources", json={"text": text, "filter": wrong}).status_code in (
            400,
            422,
        )


def test_a_corrected_table_updates_its_rows_and_a_repeated_id_is_named(server, api):
    def sent(*rows):
        files = {"files": ("table.csv", "\n".join(["id,text,author,desk", *rows]))}
        return server.ended(api.post("/api/documents", files=files))["result"]

    (warning,) = sent("1,Elk.,Ann,sport", "2,Newt.,Bo,art", "2,Wolf.,Bo,art")["warnings"]
    assert warning["name"] == "table.csv" and "one of '2'" in warning["message"]
    assert sent("1,Elk.,Cy,", "2,Wolf.,Bo,art")["relabelled"] == 1
    assert api.get("/api/documents/table.csv%231").json()["metadata"] == {"author": "Cy"}
    assert sent("1,Elks.,Cy,", "2,Wolf.,Bo,art")["changed"] == 1
    assert sent(*(f"{n},Ant {n}.,," for n in range(1, 7)))["added"] == 4
    assert sent(*(f"{n},Bee {n}.,," for n in range(1, 7)))["failed"] == 6  # another table
    commit = api.get("/api/status").json()["commit"]
    assert f"echoline_commit {commit}.0" in api.get("/metrics").text
    assert api.delete("/api/documents/table.csv").json()["removed"] == 6


def test_a_document_is_put_and_got_with_its_fields(api):
    fields = {"wordCount": 3, "code": "12", "geo": {"city": "Graz"}}
    address, text = "/api/documents/typed", prose(77)
    api.put(address, json={"text": text, "fields": fields, "metadata": {"year": "1902"}})
    assert (got := api.get(address).json())["fields"] == fields | {"year": 1902}
    assert api.put(address, json=got).json()["unchanged"] == 1
    api.put(address, json={"text": f"{text} More.", "fields": {"wordCount": 4}})
    api.patch(address, json={"author": "Di"})
    assert api.get(address).json()["fields"] == fields | {"year": 1902, "wordCount": 4}
    found = api.post("/api/sources", json={"text": text, "filter": {"geo.city": "Graz"}})
    assert '"typed"' in found.text
    assert api.put(address, json={"text": text, "fields": {"n": 10**50}}).status_code == 200
    api.delete(address)
