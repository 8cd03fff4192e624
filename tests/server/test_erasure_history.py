"""Any history of people, checks, erasures and kills, held to a plain model.

Each text has a word of its own, and each person a name that no other word contains.
"""

import io
import shutil
import zipfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from unittest.mock import patch

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import echoline
from echoline.api.erasure import reach_server
from echoline.api.state import checks
from echoline.api.state.database import Database, state_file
from echoline.server.access.sight import EVERYTHING
from echoline.server.limits import Limits
from echoline.server.work.jobs import Jobs
from echoline.warehouse.snapshot import Snapshot
from echoline.warehouse.storage.folder import Folder
from support import fingerprint, held_in, prose

# What erases each. The two on Canvas are namesakes.
ASKED = {
    "Annis Leeward": "Annis Leeward",
    "Boris Rayner": "Boris Rayner",
    "Ministry of Health and Sport": "Ministry of Health and Sport",
    "Department of Culture and Sport": "Department of Culture and Sport",
    "kimcyrus_7101": "canvas:7101",
    "kimcyrus_7102": "canvas:7102",
}
NAMED, ON_CANVAS = list(ASKED)[:4], list(ASKED)[4:]
SHARED = prose("shared", 30)  # so that every finding quotes the others
bylines = st.lists(st.sampled_from(NAMED), max_size=2, unique=True)
_numbers = count(10_000)


def new_text():
    word = f"own{next(_numbers)}word"
    return word, f"{prose(word, 20)} {SHARED[:120]} {word}{SHARED[120:]}"


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def moodle(people, is_in_groups):
    """Its files, and each one's word with its authors. A group's members each have a copy."""
    files, words = {}, {}
    for person in people:
        word, text = new_text()
        folder = f"Group {len(files) + 1}" if is_in_groups else person
        files[f"{folder}_{next(_numbers)}_assignsubmission_file/essay.txt"] = text
        words[word] = set() if is_in_groups else {person}
    return files, words


def canvas():
    made = {person: new_text() for person in ON_CANVAS}
    files = {f"{who}_{next(_numbers)}_essay.txt": text for who, (_, text) in made.items()}
    return files, {word: {who} for who, (word, _) in made.items()}


exports = st.one_of(st.just(canvas), st.booleans().map(lambda g: lambda: moodle(NAMED[:2], g)))


class Killed(BaseException):
    pass


class History(RuleBasedStateMachine):
    worker = None  # one process runs the jobs of all histories

    def __init__(self):
        super().__init__()
        self.root = Path(mkdtemp(dir=".")).absolute() / "w"
        echoline.open(self.root, create=True)
        self.erased, self.gone = set(), set()  # people; words
        self.authors = {}  # by word
        self.stored = {}  # each document's word, by name
        self.checks, self.queued = {}, {}  # the words of each, by job
        self.start()

    def start(self):
        self.database = Database(state_file(self.root))
        self.jobs = Jobs(
            self.database, self.root, Limits(), None, lambda: None, lambda _: EVERYTHING
        )
        self.jobs._worker = History.worker = History.worker or self.jobs._worker

    def admitted(self, words):
        self.authors |= words
        self.gone |= {word for word, who in words.items() if who & self.erased}
        return set(words) - self.gone

    @rule(name=st.sampled_from(["essay.txt", "1", "2"]), authors=bylines)
    def add(self, name, authors):
        word, text = new_text()
        with echoline.open(self.root) as store:
            store.add([{"id": name, "text": text, "authors": authors or None}])
        if self.admitted({word: set(authors)}):
            self.stored[name] = word

    @rule(make=exports)
    def index(self, make):
        (files, words), name = make(), f"{next(_numbers)}.zip"
        with echoline.open(self.root) as store:
            store.add(echoline.read_uploads([(name, zipped(files))]))
        kept = self.admitted(words)
        self.stored |= {
            f"{name}/{file}": w for file, w in zip(files, words, strict=True) if w in kept
        }

    @precondition(lambda self: len(self.queued) < 3)
    @rule(make=exports, runs=st.booleans())
    def check(self, make, runs):
        files, words = make()
        job = self.jobs.submit("check", "Check", "Tutor", [("a.zip", zipped(files))], peers=True)
        self.queued[job["id"]] = self.admitted(words)
        if runs or set(words) & self.gone:  # an upload is whole until its job has read it
            self.run_jobs()

    @precondition(lambda self: self.queued)
    @rule()
    def run_jobs(self):
        while self.jobs.listed("state = 'waiting'"):
            self.jobs._run_next()
        self.checks, self.queued = self.checks | self.queued, {}

    @rule(author=st.sampled_from([None, *NAMED]))
    def check_a_plain_file_and_keep_it(self, author):
        word, text = new_text()
        job = self.jobs.submit("check", "C", "Tutor", [("essay.txt", text.encode())], peers=False)[
            "id"
        ]
        self.jobs.submit("keep", "K", "Tutor", check=job, prefix=checks.kept_prefix(job, "C"))
        self.run_jobs()
        name = f"{checks.kept_prefix(job, 'C')}/essay.txt"
        author = None if author in self.erased else author
        with echoline.open(self.root) as store:
            store.label(name, author=author, metadata={"submission": "yes"})
        self.checks[job], self.stored[name] = self.admitted({word: {author} - {None}}), word

    @rule(name=st.sampled_from(["kimcyrus", "Annis", "Sport"]))
    def ask_in_vain(self, name):
        if name == "kimcyrus" and not set(ON_CANVAS) <= self.known():
            return
        before = fingerprint(self.root)
        with echoline.open(self.root) as store:
            assert store.remove(author=name).failures
        assert fingerprint(self.root) == before

    def known(self):
        words = {*self.stored.values()}.union(*self.checks.values(), *self.queued.values())
        return {person for word in words for person in self.authors[word]}

    @precondition(known)
    @rule(data=st.data(), steps=st.one_of(st.none(), st.integers(0, 30)), asks_again=st.booleans())
    def erase(self, data, steps, asks_again):
        person = data.draw(st.sampled_from(sorted(self.known())))
        with echoline.open(self.root) as store:
            earlier = len(store.erasures())
            planned = store.erase(ASKED[person], dry_run=True).documents
            assert planned == sorted(n for n, w in self.stored.items() if person in self.authors[w])
            with self.killed_after(steps):
                store.erase(ASKED[person])
        with echoline.open(self.root) as store:
            if asks_again:
                store.erase(ASKED[person])
            else:
                self.restart()
                store.add([])
            if len(store.erasures()) == earlier:
                return  # the kill came before it had begun
        self.erased.add(person)
        self.gone |= {word for word, who in self.authors.items() if person in who}
        self.stored = {name: word for name, word in self.stored.items() if word not in self.gone}
        for words in (*self.checks.values(), *self.queued.values()):
            words -= self.gone

    @rule()
    def restart(self):
        self.start()
        with Snapshot(self.root) as snapshot:
            reach_server(snapshot.contents)

    @contextmanager
    def killed_after(self, steps):
        """The disk is put back as it was before that step, with no clean-up."""
        left, image = count(steps or 0, -1), self.root.with_name("image")

        def counted(step):
            def counting(*given):
                if steps is not None and not next(left):
                    shutil.copytree(self.root, image)
                    raise Killed
                return step(*given)

            return counting

        with (
            suppress(Killed),
            patch.multiple(Folder, **{n: counted(getattr(Folder, n)) for n in _STEPS}),
            patch.object(Database, "transaction", counted(Database.transaction)),
        ):
            yield
        if image.exists():
            shutil.rmtree(self.root)
            image.rename(self.root)

    @invariant()
    def all_of_the_erased_is_gone_and_nothing_else(self):
        held = held_in(self.root)
        assert not [one for one in (*self.gone, *self.erased) if one.lower() in held]
        with echoline.open(self.root) as store, store.searchers.acquire() as searcher:
            assert {one.name: word_in(one.text) for one in searcher} == self.stored
        for job, words in self.checks.items():
            assert {word_in(one.text) for one in checks.findings(self.database, job)} == words

    def teardown(self):
        self.run_jobs()
        self.all_of_the_erased_is_gone_and_nothing_else()
        shutil.rmtree(self.root.parent)


_STEPS = "publish", "create", "erase", "sweep"


def word_in(text):
    return next(word for word in text.split() if word.startswith("own"))[:12]


def test_after_any_history_only_the_erased_are_gone():
    History.TestCase.settings = settings(max_examples=12, stateful_step_count=10)
    try:
        History.TestCase().runTest()
    finally:
        History.worker.close()
