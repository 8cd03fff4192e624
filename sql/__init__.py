"""Every view and macro that a user can call, with a script for each family of methods."""

import re
from functools import cache
from importlib import resources

# By the folder of `queries/` in which each script's functions are.
GROUPS = {
    "corpus": ("views", "exact", "concordance", "pairs", "clusters", "duplicates"),
    "reuse": ("measures", "units", "places", "passages"),
    "style": ("authorship", "intrinsic", "information"),
}
NEEDS = {"places": ("units",), "pairs": ("passages",)}  # whose macros a script uses
# Each script's group. Those that others need come first.
SCRIPTS = {script: group for group in ("reuse", "corpus", "style") for script in GROUPS[group]}


def text(script: str) -> str:
    return (resources.files(__name__) / f"{script}.sql").read_text("utf-8")


@cache
def script_of(macro: str) -> str:
    return next(name for name in SCRIPTS if re.search(rf"(?m)^CREATE MACRO {macro}\(", text(name)))
