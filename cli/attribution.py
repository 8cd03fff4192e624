"""Who wrote a text."""

import click

COMMANDS: tuple[click.Command, ...] = ()
