"""A report is made to be passed around, so the source that it quotes has its secrets taken out."""

import functools
import os

from oneseam.probe.values.secrecy import environment_secrets, shaped_secrets
from oneseam.seam.source import Source
from oneseam.tape.scrub import Scrubber


def quoted(source: Source, text: str) -> str:
    """Some text of this file. Line by line, so that a key of many lines leaves the numbering as it was."""
    return "\n".join(map(_scrubber(source).text, text.split("\n")))


@functools.lru_cache(maxsize=8)
def _scrubber(source: Source) -> Scrubber:
    """A literal shows as a secret only beside its name, so the whole file is searched."""
    return Scrubber({*shaped_secrets([source.text]), *environment_secrets(os.environ)})
