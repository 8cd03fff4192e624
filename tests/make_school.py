"""Version 0.2.0 wrote the warehouse `format-2-school` with this: classes, and some erasures.

It was run as `python make_school.py FOLDER`. A released fixture is never made anew.
"""

import shutil
import sys
from pathlib import Path

import echoline
from platforms import zipped
from serving import Server
from support import prose, write

HIDDEN = prose("hidden", 30)
# By name, as they should be read: `author`, `authors` and the platform's id.
PEOPLE = [
    ("alee", ["alee"], "alee"),
    ("Katılımcı 101", [], None),
    ("Katılımcı 102", [], None),
    ("Cy Kim", ["Cy Kim"], None),
    (None, [], None),
    (None, [], None),
    ("Eve Orr and Fay Orr", ["Eve Orr", "Fay Orr"], None),
]
_MOODLE = "{}_assignsubmission_file/{}".format


def make(folder):
    members = [
        "1/Essay_draft_alee_attempt_2024-03-01-10-22-31_a.txt",
        *(_MOODLE(f"2/Katılımcı_{number}", "a.txt") for number in (101, 102)),
        "4/hist_101_2024_ann.txt",
    ]
    teams = "3/Submitted files/Cy Kim/Essay/Version 1/a.txt"
    with echoline.open(root := folder / "warehouse", create=True) as made:
        made.add({"id": name, "text": prose(name, 20)} for name in members)
        made.add([{"id": teams, "text": prose(1, 20), "author": "Version 1"}])
        made.add([{"id": "5", "text": HIDDEN.replace(" ", "\u200b")}])
        made.add([{"id": "6", "text": prose(2, 20), "author": "Eve Orr and Fay Orr"}])
        made.add([{"id": "7", "text": prose(3, 20), "author": "Ministry of Health and Sport"}])
        dee = write(folder / "dee", {"essay.txt": prose(4, 20)})
        made.index(dee, prefix="dee", labels=echoline.Labels(author="Dee Fox"))
        made.remove(author=["Dee Fox", "Ministry of Health and Sport"])
    essays = {
        _MOODLE("Ann Lee_1", "a.txt"): f"Annsword {prose(5, 30)}",
        _MOODLE("Ann Lee_1", "b.pdf"): "%PDF-",
        _MOODLE("Bo Ray_2", "a.txt"): prose(5, 30),
    }
    content = zipped(folder / "class.zip", essays).read_bytes()
    with Server(root, "--jobs", 1) as server:
        server.ended(server.client.post("/api/checks", files={"files": ("class.zip", content)}))
    fixture = Path(__file__).parent / "warehouse/format-2-school"
    shutil.copytree(root, fixture, ignore=shutil.ignore_patterns("*.lock"))


if __name__ == "__main__":
    make(Path(sys.argv[1]))
