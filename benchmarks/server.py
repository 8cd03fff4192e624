"""What a request costs beside the Python call, under load, and over a soak. It needs `wrk`."""

import http.client
import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from threading import Event, Thread

import psutil

import echoline as api
from harness import ECHOLINE, echoline, parser, print_table, workspace
from nightly import pieces
from peers import excerpts

TOKEN, SECONDS = "benchmark", 8
HEADERS = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
SCRIPT = """
local bodies, at = {}, 0
for line in io.lines(os.getenv("BODIES")) do bodies[#bodies + 1] = line end
request = function()
    at = at % #bodies + 1
    return wrk.format("POST", nil, nil, bodies[at])
end
"""


def latency(root: Path, port: int, texts: list[str]) -> Iterator[list[object]]:
    connection, taken = http.client.HTTPConnection("127.0.0.1", port), ([], [])
    with api.open(root) as warehouse:
        for text in texts * 3:
            body, started = json.dumps({"text": text}).encode(), time.perf_counter()
            connection.request("POST", "/api/sources", body, HEADERS)
            answer, middle = json.load(connection.getresponse()), time.perf_counter()
            found = warehouse.sources(text)
            taken[0].append(middle - started)
            taken[1].append(time.perf_counter() - middle)
            assert [one["source"] for one in answer] == [one.source for one in found]
    for name, seconds in zip(("A request", "The Python call"), taken, strict=True):
        yield [f"{name}, median ms", 1000 * median(seconds[len(texts) :])]


def load(folder: Path, port: int, clients: int, seconds: int = SECONDS) -> tuple[int, int]:
    """The requests that were answered, and how many failed."""
    command = ["wrk", "-t1", f"-c{clients}", f"-d{seconds}", "-s", str(folder / "script.lua")]
    command += [part for name, value in HEADERS.items() for part in ("-H", f"{name}: {value}")]
    said = subprocess.check_output(
        [*command, "--timeout", "30", f"http://127.0.0.1:{port}/api/sources"],
        env=os.environ | {"BODIES": str(folder / "bodies")},
        text=True,
    )
    errors = re.findall(r"(?:responses:|connect|read|write|timeout) (\d+)", said)
    return int(re.findall(r"(\d+) requests in", said)[0]), sum(map(int, errors))


def throughput(folder: Path, port: int, setting: str) -> Iterator[list[object]]:
    (one, _), (many, _) = runs = [load(folder, port, clients) for clients in (1, 16)]
    yield [f"Requests a second {setting}: 1 client, 16", f"{one // SECONDS}, {many // SECONDS}"]
    yield ["Their ratio, and errors", f"{many / one:.2f}, {sum(errors for _, errors in runs)}"]


def beside_a_writer(data: Path, folder: Path, port: int) -> Iterator[list[object]]:
    done, texts, commits = Event(), pieces(data / "pan09-dev/susp"), []

    def nights() -> None:
        while not done.is_set():
            rows = (
                json.dumps({"id": f"{len(commits)}-{n}", "text": next(texts)}) for n in range(99)
            )
            (folder / "night.jsonl").write_text("\n".join(rows), "utf-8")
            commits.append(echoline("index", "-w", folder / "w", folder / "night.jsonl"))
            echoline("compact", "-w", folder / "w", "--jobs", 1)

    (writer := Thread(target=nights)).start()
    yield from throughput(folder, port, "beside a writer")
    done.set()
    writer.join()
    yield ["Its runs of `index` and `compact`", len(commits)]


def soak(folder: Path, port: int, server: psutil.Process, most: int) -> Iterator[list[object]]:
    requests = errors = 0
    sizes = []
    while requests < most:
        answered, failed = load(folder, port, 16, 5)
        requests, errors, used = requests + answered, errors + failed, server.memory_info()
        sizes.append(round((used.rss - used.shared) / 1e6))
    yield ["A soak: requests, errors", f"{requests:,}, {errors}"]
    yield ["Its own MB: first, most, last", f"{sizes[0]}, {max(sizes)}, {sizes[-1]}"]


def measured(data: Path, folder: Path, requests: int) -> Iterator[list[object]]:
    echoline("index", "-w", folder / "w", data / "pan09-dev/src")
    texts, _ = excerpts(data / "pan09-dev")
    (folder / "script.lua").write_text(SCRIPT)
    (folder / "bodies").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    with subprocess.Popen(
        [*ECHOLINE, "serve", "-w", folder / "w", "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=(folder / "log").open("w"),
        env=os.environ | {"ECHOLINE_TOKEN": TOKEN},
        text=True,
    ) as server:
        try:
            port = int(re.findall(r":(\d+)/", server.stdout.readline())[0])
            yield from latency(folder / "w", port, texts)
            yield from throughput(folder, port, "alone")
            yield from beside_a_writer(data, folder, port)
            yield from soak(folder, port, psutil.Process(server.pid), requests)
        finally:
            server.terminate()


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--soak", type=int, default=50_000, help="requests")
    given = arguments.parse_args()
    with workspace() as scratch:
        print_table(
            ["`sources`, 1,000 words", ""], measured(given.data.resolve(), scratch, given.soak)
        )
