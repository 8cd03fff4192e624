"""The most that the server takes. docs/server.md lists them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    json_bytes: int = 20_000_000
    upload_bytes: int = 200_000_000
    files: int = 1000  # of an upload. A ZIP may hold more
    batch: int = 1000  # texts
    rate: int = 200  # requests a second, for each token that is not an administrator's
    parallels_chars: int = 2_000_000  # of a text, times the places that are asked for each line
    light_chars: int = 30_000  # of a search that does not wait for the heavy ones
    light_queue: int = 256
    heavy_queue: int = 16
    session_seconds: float = 12 * 3600
    jobs: int = 20  # that wait
    write_wait: float = 20  # seconds, for another writer's lock
    sql_seconds: float = 30
    sql_memory: int = 2_000_000_000
    sql_rows: int = 10_000
    sheet_rows: int = 200_000  # of a download from Explore
    sql_bytes: int = 50_000_000
