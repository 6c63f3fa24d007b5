"""`[tool.oneseam]` in pyproject.toml."""

import difflib
import tomllib
from typing import Annotated, Any

import msgspec

from oneseam.project.errors import BadInput

Count = Annotated[int, msgspec.Meta(ge=0)]


class Settings(msgspec.Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    smoke: tuple[str, ...] | str = ()
    timeout: Annotated[float, msgspec.Meta(gt=0)] = 1800
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    min_lines: Count = 20
    min_complexity: Count = 8
    tie_margin: Annotated[float, msgspec.Meta(ge=0, lt=1)] = 0.05
    redact: tuple[str, ...] = ()
    adapters: dict[str, str] = {}
    max_changed_lines: Count = 40


def parse_pyproject(data: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise BadInput(
            f"pyproject.toml cannot be read: {error}", hint="mend it, and save it as UTF-8 TOML"
        ) from None


def settings_table(pyproject: dict[str, Any]) -> object:
    """The raw table, or None where there is none."""
    tool = pyproject.get("tool")
    return tool.get("oneseam") if isinstance(tool, dict) else None


def settings_from(pyproject: dict[str, Any]) -> Settings:
    table = settings_table(pyproject)
    known = Settings.__struct_encode_fields__
    for key in table if isinstance(table, dict) else ():
        if key not in known:
            close = difflib.get_close_matches(key, known, n=1)
            hint = f"did you mean {close[0]!r}?" if close else f"the settings are: {', '.join(known)}"
            raise BadInput(f"[tool.oneseam] in pyproject.toml has no setting {key!r}", hint=hint)
    try:
        return msgspec.convert({} if table is None else table, Settings)
    except msgspec.ValidationError as error:
        raise BadInput(
            f"[tool.oneseam] in pyproject.toml: {error}",
            hint="give that setting a value of the expected type",
        ) from None
