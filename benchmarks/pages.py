"""How long each page takes in Chromium with a large library and many checks, and with ten of each.

The documents are invented, and have ten words each. Both servers run side by side and take turns.
"""

import argparse
import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import httpx
import numpy as np
from playwright.sync_api import Page, sync_playwright

from harness import ECHOLINE, echoline, print_table, workspace

TOKEN, FEW, TURNS, WORDS = "benchmark", 10, 5, 10
SYLLABLES = [consonant + vowel for consonant in "bcdfghklmnprstvw" for vowel in "aeiou"]
SOURCE = "The keeper carried oil up the tower every afternoon and trimmed the wicks at dusk."
# Each with who opens it, its address, and what shows that it is ready. None: its load.
PAGES = {
    "Check": ("teacher", "/", "#kept-list bdi"),
    "A report": ("teacher", "/checks/{check}", "#view mark"),
    "Library": ("teacher", "/library", "#entries a"),
    "Library, for an administrator": ("admin", "/library", "#entries a"),
    "The largest folder": ("teacher", "/library?folder=news%23", "#entries a"),
    "A search of names and labels": ("teacher", "/library?search=year:+1907", "#entries a"),
    "A search of words": ("teacher", "/library?words=trimmed+the+wicks", "#entries mark"),
    "The reader": ("teacher", "/read?name=news%237&start=0&end=2", "mark"),
    "Explore": ("teacher", "/explore", None),
    "Courses": ("teacher", "/courses", "#courses .members li"),
    "Access": ("admin", "/access", "#tokens li bdi"),
    "Audit": ("admin", "/audit", "#audit li bdi"),
}


class School(NamedTuple):
    address: str
    tokens: dict[str, str]
    check: str


@contextmanager
def served(root: Path) -> Iterator[httpx.Client]:
    command = [*ECHOLINE, "serve", "-w", str(root), "--port", "0", "--jobs", "1", "--rate", "9999"]
    environment = os.environ | {"ECHOLINE_TOKEN": TOKEN}
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment, text=True, **quiet) as process:
        try:
            address = process.stdout.readline().split()[-1].partition("/?")[0]
            yield httpx.Client(base_url=address, headers=bearer(TOKEN), trust_env=False, timeout=60)
        finally:
            process.terminate()


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


def ended(client: httpx.Client, started: httpx.Response) -> str:
    job = started.raise_for_status().json()["id"]
    while (state := client.get(f"/api/jobs/{job}").json()["state"]) in ("waiting", "running"):
        time.sleep(0.02)
    assert state == "done"
    return job


def write_news(file: Path, documents: int) -> None:
    random = np.random.default_rng(0)
    words = ["".join(random.choice(SYLLABLES, n)) for n in random.integers(1, 5, 50_000)]
    with file.open("w", encoding="utf-8") as out:
        for key in range(documents):
            ranks = (len(words) ** random.random(WORDS)).astype(int) - 1
            text = " ".join(map(words.__getitem__, ranks.tolist()))
            print(json.dumps({"id": key, "text": text, "year": 1900 + key % 100}), file=out)


def build(root: Path, documents: int, checks: int) -> tuple[str, str]:
    """The token of a teacher, and one of their checks."""
    with served(root) as client:
        client.put("/api/documents/keeper", json={"text": SOURCE})
        token = client.post("/api/tokens", json={"name": "Teacher", "role": "review"}).json()[
            "token"
        ]
        for number in range(checks):
            form = {"text": f"Essay {number}. {SOURCE}", "name": f"Class {number}"}
            check = ended(client, client.post("/api/checks", data=form, headers=bearer(token)))
        ended(client, client.post(f"/api/checks/{check}/keep", headers=bearer(token)))
    write_news(file := root.with_suffix(".jsonl"), documents - 2)
    echoline("index", "-w", root, file, "--as", "news", "--language", "en")
    return token, check


def seconds(page: Page, address: str, ready: str | None) -> float:
    """By the browser's clock, from the start of the navigation."""
    page.goto("about:blank")
    assert page.goto(address).ok
    script = "(ready) => (!ready || document.querySelector(ready)) && performance.now()"
    return page.wait_for_function(script, arg=ready, polling=2).json_value() / 1000


def compared(schools: list[School]) -> Iterator[list[object]]:
    with sync_playwright() as playwright:
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser, tabs = playwright.chromium.launch(executable_path=program), {}
        for school in schools:
            for role, token in school.tokens.items():
                tabs[school.address, role] = tab = browser.new_page()
                tab.goto(f"{school.address}/?token={token}")
        for name, (role, path, ready) in PAGES.items():
            visits = [
                (tabs[s.address, role], s.address + path.format(check=s.check)) for s in schools
            ]
            turns = [[seconds(*visit, ready) for visit in visits] for _ in range(TURNS + 1)]
            few, many = map(median, zip(*turns[1:], strict=True))
            times = (f"{1000 * one:,.0f}" for one in (few, many, turns[0][1]))
            yield [name, *times, f"{many / few:.1f}"]


def main(folder: Path, documents: int, checks: int) -> None:
    schools = []
    with ExitStack() as stack:
        for name, sizes in {"few": (FEW, FEW), "many": (documents, checks)}.items():
            token, check = build(folder / name, *sizes)
            address = str(stack.enter_context(served(folder / name)).base_url)
            schools.append(School(address, {"teacher": token, "admin": TOKEN}, check))
        print_table(["page", "ten, ms", "many, ms", "its first visit", "ratio"], compared(schools))


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--documents", type=int, default=1_000_000)
    options.add_argument("--checks", type=int, default=1000)
    with workspace() as scratch:
        main(scratch, **vars(options.parse_args()))
