"""All that a running server holds. The routes reach it through their request."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request, Security
from fastapi.security import HTTPBearer

from .. import api
from ..api.erasure import reach_server
from ..api.state.database import Database, state_file
from ..core.executors import threads
from ..warehouse.erasure import Erased
from ..warehouse.manifest import Manifest
from ..warehouse.snapshot import Snapshot
from .access.audit import Audit
from .access.courses import Courses
from .access.provider import Provider
from .access.retention import Retention
from .access.sessions import Sessions
from .access.sight import STRANGER, Sight
from .lanes import Lane
from .library import Library
from .limits import Limits
from .tokens import ADMINISTRATOR, Role, Tokens, User
from .work.jobs import Jobs
from .work.queries import Queries
from .work.searches import Searches


class Service:
    def __init__(self, warehouse: api.Warehouse, limits: Limits, jobs: int | None = None) -> None:
        self.limits, self.warehouse, cores = limits, warehouse, threads(jobs)
        warehouse.wait = limits.write_wait
        self.database = Database(state_file(warehouse.root))
        self.tokens, self.library = Tokens(self.database), Library(warehouse, self._changed)
        self.courses, self.audit = Courses(self.database), Audit(self.database, warehouse)
        self.jobs = Jobs(
            self.database, warehouse.root, limits, self.audit, self.library.follow, self._sight_of
        )
        self.sessions = Sessions(self.database, self.tokens, limits.session_seconds)
        self.provider: Provider | None = None
        self.retention = Retention(
            self.database, self.library, self.courses, self.audit, self._sweep
        )
        self.searches = Searches(warehouse, cores, limits.light_queue)
        self.heavy = Lane(max(1, cores - 1), limits.heavy_queue)
        self.pages = Lane(4, limits.light_queue)  # reports, which wait for no search
        self.writes = Lane(64, limits.light_queue)
        self.queries = Queries(warehouse.root, limits)
        self._erased: Erased | None = None

    def start(self) -> None:
        # The kernels are compiled once, here, before any worker would compile them too.
        self.library.start()
        with ThreadPoolExecutor() as pool:
            sql = pool.submit(self.queries.start)
            list(pool.map(self.searches.follow, self.searches.workers))
            sql.result()
        self.jobs.start()
        self.retention.start()

    def close(self) -> None:
        for lane in (self.heavy, self.pages, self.writes, self.queries):
            lane.close()
        self.retention.close()
        self.jobs.close()
        self.library.close()
        self.searches.close()

    def sight(self, user: User) -> Sight:
        return self.courses.sight(user)

    def library_of(self, user: User) -> api.Warehouse:
        """The warehouse without the submissions of other people's courses."""
        return self.sight(user).library(self.warehouse)

    def _sight_of(self, owner: str) -> Sight:
        user = self.tokens.named(owner)
        return self.sight(user) if user else STRANGER

    def erase(self, author: str, dry_run: bool) -> api.ErasureReport:
        report = self.library.change(lambda warehouse: warehouse.erase(author, dry_run=dry_run))
        self.library.follow()
        return report

    def _changed(self, manifest: Manifest) -> bool:
        """Whether every worker has moved on too."""
        is_erasure = False
        if manifest.erased != self._erased:
            # One that was made on another machine, or was cut off, has not reached our database.
            with Snapshot(self.warehouse.root) as snapshot:
                reach_server(snapshot.contents)
            if self._erased is None:
                is_erasure = any(one.rewritten is None for one in manifest.erased)
            else:
                is_erasure = bool({e.id for e in manifest.erased} - {e.id for e in self._erased})
            self._erased = manifest.erased
        is_busy = any(one.is_busy for one in (*self.queries.workers, *self.searches.workers))
        for worker in (one for one in self.searches.workers if one.is_idle):
            self.searches.follow(worker)
        for worker in (one for one in self.queries.workers if one.is_idle):
            self.queries.follow(worker)
        if is_erasure:  # our own snapshots may have kept the eraser from deleting the old files
            self._sweep()
        return not is_busy

    def _sweep(self) -> None:
        with suppress(HTTPException):
            self.jobs.submit("compact", "Erasing from the disk", ADMINISTRATOR)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


class _Admitted(HTTPBearer):
    """The guard has read the token. This puts each route's role into the OpenAPI description."""

    async def __call__(self, request: Request) -> Any:  # type: ignore[override]
        return request.scope["user"]


def _needs(role: Role) -> Any:
    async def user(found: Annotated[User, Depends(_Admitted(scheme_name="token"))]) -> User:
        if not found.may(role):
            raise HTTPException(
                403, f"This needs the role {role}, and your token has {found.role}."
            )
        return found

    return Security(user, scopes=[role])


Served = Annotated[Service, Depends(_service)]
Searcher = Annotated[User, _needs("search")]
Reviewer = Annotated[User, _needs("review")]
Administrator = Annotated[User, _needs("admin")]
