import sqlite3
from contextlib import closing
from operator import methodcaller

import pytest

import echoline
from echoline.api.state import checks, database
from echoline.warehouse.writer import writing
from serving import Server, until
from support import A, prose, run


def test_a_kill_loses_nothing_and_a_job_goes_on(store):
    with Server(store.root, "--jobs", 1) as server:
        token = server.token("Tutor", "review")
        assert "Another server" in run("serve", "--port", 0, status=1).stderr
        server.client.put("/api/documents/a", json={"text": A})
        with writing(store.root):
            started = server.client.post("/api/documents", files={"files": ("b.txt", prose(1))})
            until(lambda: server.client.get("/api/jobs").json()[0]["state"] == "running")
            server.kill()
            server.start()
        assert server.ended(started)["result"]["added"] == 1
        assert server.using(token).get("/api/documents").json()["total"] == 2


def test_a_finding_comes_back_whole(tmp_path):
    kept, finding = (
        database.Database(tmp_path / "s"),
        echoline.compare(f"“{A}” {prose(1)}", prose(1)),
    )
    with kept.transaction() as connection:
        connection.execute("INSERT INTO jobs (id) VALUES ('j')")
        checks.save(connection, "j", [finding])
    assert list(map(vars, checks.findings(kept, "j"))) == [vars(finding)]


def test_it_is_migrated_and_a_later_version_is_refused(tmp_path, monkeypatch):
    database.Database(path := tmp_path / "s").rows("INSERT INTO jobs (id) VALUES ('j')")
    later = methodcaller("execute", "ALTER TABLE jobs ADD more")
    with monkeypatch.context() as patch:
        patch.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, later])
        assert database.Database(path).rows("SELECT id, more FROM jobs") == [
            {"id": "j", "more": None}
        ]
    with pytest.raises(echoline.WarehouseError, match="later echoline"):
        database.Database(path)
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("SELECT count(*) FROM jobs").fetchone() == (1,)
