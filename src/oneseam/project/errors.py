"""The one error family. The command line renders it in one place; library users catch it."""


class OneseamError(Exception):
    """Something that the user can mend. `details` joins the `--json` document."""

    exit_code = 2

    def __init__(self, message: str, *, hint: str, code: str = "bad-input", **details: object) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.code = code
        self.details = details


class BadInput(OneseamError):
    """Wrong usage, or a file that cannot be used."""


class DamagedTape(BadInput):
    """A tape that was cut or edited. It is evidence, so it is never repaired or half read."""


class Stopped(OneseamError):
    """The method says not to go on: a tie, too few calls, a failing smoke, a refusal."""

    exit_code = 3
