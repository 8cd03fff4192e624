"""Changes of style within one text."""

import click

COMMANDS: tuple[click.Command, ...] = ()
