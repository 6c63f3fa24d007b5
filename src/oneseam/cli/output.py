"""What every command prints with: lines, colours, errors and the JSON document."""

import os
import re
from typing import Any

import click

from oneseam.project.errors import OneseamError, Stopped

JSON_VERSION = 1
# The user's text must not move the cursor or set a title. Our own colours are the only escapes left.
_CONTROL = re.compile(r"\x1b(?!\[[0-9;]*m)|[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f\x7f-\x9f]")


def say(text: str = "", *, err: bool = False) -> None:
    """Print a line. Colours from `click.style` show on terminals only, and never under NO_COLOR."""
    safe = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
    click.echo(safe, err=err, color=False if os.environ.get("NO_COLOR") else None)


def bold(text: str) -> str:
    return click.style(text, bold=True)


def dim(text: str) -> str:
    return click.style(text, dim=True)


def verdict_word(verdict: str) -> str:
    return click.style(verdict.upper(), fg=verdict, bold=True)


def say_diff(diff: str) -> None:
    colours = {"+": "green", "-": "red", "@": "cyan"}
    for line in diff.removesuffix("\n").split("\n"):
        say(click.style(line.removesuffix("\r"), fg=colours.get(line[:1])))


def json_document(result: object) -> str:
    """A workflow's result, or a dict, as the one versioned document."""
    import json

    import msgspec

    fields: dict[str, Any] = msgspec.to_builtins(result, enc_hook=str)
    return json.dumps({"version": JSON_VERSION, **fields})


def say_json(result: object) -> None:
    click.echo(json_document(result))


def show_error(error: OneseamError, *, as_json: bool) -> None:
    if as_json:
        say_json(
            {"error": {"code": error.code, "message": error.message, "hint": error.hint}} | error.details
        )
        return
    label, colour = ("Stopped", "yellow") if isinstance(error, Stopped) else ("Error", "red")
    say(f"{click.style(label + ':', fg=colour, bold=True)} {error.message}", err=True)
    say(f"{bold('Next:')} {error.hint}", err=True)
