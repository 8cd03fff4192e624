"""Entropy, keywords and concepts."""

import click

COMMANDS: tuple[click.Command, ...] = ()
