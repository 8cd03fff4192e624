"""The command line: a thin skin on the public API."""

import click

from . import (
    authorship,
    corpus,
    duplicates,
    information,
    intrinsic,
    maintenance,
    pairs,
    quotations,
    removing,
    searching,
    serving,
    sql,
)
from .group import Commands


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="echoline")
def main() -> None:
    """Where did this text come from?

    Index your sources once, then check any text against them:

    \b
      echoline index library/
      echoline check essay.txt
    """


for module in (
    maintenance,
    removing,
    pairs,
    corpus,
    duplicates,
    searching,
    quotations,
    serving,
    sql,
    authorship,
    intrinsic,
    information,
):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            main.add_command(command)
