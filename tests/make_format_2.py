"""It wrote the warehouse `format-2`, with pages and a server's database, and what both answered.

It was run as `python make_format_2.py FOLDER`. A released fixture is never made anew.
"""

import json
import shutil
import sys
import time
from pathlib import Path
from unittest.mock import patch

import echoline
from echoline.api.state import database
from echoline.server import tokens
from echoline.warehouse import contents
from echoline.warehouse.merge_policy import MergePolicy
from mixed_library import FIRST, QUERY, TEXTS, answers, write_files
from serving import Server

ANSWERS = Path(__file__).parent / "warehouse/format-2.json"
TUTOR = "the-tutors-token"
REMARK = "Ask about the beekeeper."


def served(server):
    """What a reviewer's token of the stored database is shown."""
    client = server.using(TUTOR)
    (job,) = client.get("/api/jobs").json()
    kept = {"job": job, "findings": client.get(f"/api/checks/{job['id']}").json()}
    return kept | {"tokens": server.client.get("/api/tokens").json()}


def make(folder):
    write_files(files := folder / "library")
    time.sleep(2.1)  # for the files' times to count
    contents.MOST_LOOSE, contents.PAGE_SEGMENTS, contents._MOST_DOCUMENTS = 2, 3, 1
    with echoline.open(root := folder / "warehouse", create=True) as made:
        made.policy = MergePolicy(segment_chars=1600, fan_in=99)
        made.add([{"id": "erased", "text": FIRST, "author": "Dee"}], noisy=True)
        made.remove(author="Dee")
        made.index(files, prefix="lib", ignore=["tuesday.*", "it.txt"])
        made.index(files, prefix="lib", labels=echoline.Labels(metadata={"year": "2021"}))
        made.remove("lib/de.txt")
        expected = {"warehouse": answers(made)}
    with patch("secrets.token_urlsafe", lambda _: TUTOR):
        tokens.Tokens(database.Database(database.state_file(root))).make("Tutor", "review")
    with Server(root, "--jobs", 1) as server:
        client = server.using(TUTOR)
        essays = [("a.txt", QUERY), ("b.txt", f"“{TEXTS['en']}”"), ("c.pdf", "%PDF-")]
        job = server.ended(client.post("/api/checks", files=[("files", one) for one in essays]))
        review = {"query": "a.txt", "revision": 0, "off": [], "minWords": 0, "quotations": True}
        review |= {"dismissed": [{"first": 0, "words": 5, "reason": "Set text"}], "remarks": REMARK}
        client.put(f"/api/checks/{job['id']}/review", json=review).raise_for_status()
        expected["server"] = served(server)
    shutil.copytree(root, ANSWERS.with_suffix(""), ignore=shutil.ignore_patterns("*.lock"))
    ANSWERS.write_text(json.dumps(expected, ensure_ascii=False), "utf-8")
    shutil.rmtree(files), shutil.rmtree(root), server.log.unlink()


if __name__ == "__main__":
    make(Path(sys.argv[1]))
