"""What every page of the app has around it: the navigation, who is signed in, and the jobs."""

from collections.abc import Mapping

from ..reports.page import render
from .service import Service
from .tokens import Role, User

NAVIGATION: list[tuple[str, str, Role]] = [
    ("Check", "./", "search"),
    ("Library", "library", "review"),
    ("Explore", "explore", "review"),
    ("Courses", "courses", "review"),
    ("Access", "access", "admin"),
    ("Audit", "audit", "admin"),
]


def page(
    name: str,
    title: str,
    service: Service,
    user: User,
    data: Mapping[str, object] | None = None,
    **values: object,
) -> str:
    """`name` is that of its template and its script, which finds `data` in `DATA`."""
    limits = service.limits
    shared = {
        "user": user.name,
        "reviews": user.may("review"),
        "administers": user.may("admin"),
        "limits": {"files": limits.files, "bytes": limits.upload_bytes},
    }
    return render(
        f"{name}.html",
        title=title,
        kind="echoline",
        package=str(__package__),
        is_served=True,
        page=name,
        user=user,
        courses=service.courses.of(user),
        status=service.warehouse.status(),
        navigation=[(label, address) for label, address, role in NAVIGATION if user.may(role)],
        data={**shared, **(data or {})},
        **values,
    ).html
