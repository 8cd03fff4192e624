"""Every view and macro that a user can call, with a script for each family of methods."""

import re
from functools import cache
from importlib import resources

# Each script, and those whose macros or functions it uses.
SCRIPTS: dict[str, tuple[str, ...]] = {
    "views": (),
    "measures": (),
    "exact": (),
    "concordance": (),
    "units": (),
    "retrieval": ("units",),
    "passages": (),
    "pairs": ("passages",),
    "clusters": (),
    "duplicates": (),
    "authorship": (),
    "intrinsic": (),
    "information": (),
}


def text(script: str) -> str:
    return (resources.files(__name__) / f"{script}.sql").read_text("utf-8")


@cache
def script_of(macro: str) -> str:
    return next(name for name in SCRIPTS if re.search(rf"(?m)^CREATE MACRO {macro}\(", text(name)))
