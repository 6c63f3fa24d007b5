"""A process that turns sources into facts, so that a parser crash costs one file and not the scan."""

import faulthandler
import gc
import signal
import sys
from typing import IO

import msgspec

from oneseam.graph.facts import FileFacts, Unreadable

SECONDS_PER_FILE = 60
#: A line of its own, after anything that the start of Python printed.
READY = b"oneseam parser ready\n"
_LENGTH_BYTES = 4
_PUNCTUATION = (
    *("SimpleWhitespace", "ParenthesizedWhitespace", "TrailingWhitespace", "Newline", "EmptyLine", "Comment"),
    *("Comma", "Dot", "AssignEqual", "LeftParen", "RightParen", "LeftSquareBracket", "RightSquareBracket"),
)


def send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(_LENGTH_BYTES) + message)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes | None:
    """The next message, or None if the other side has gone."""
    header = stream.read(_LENGTH_BYTES)
    message = stream.read(length := int.from_bytes(header))
    return message if len(header) == _LENGTH_BYTES and len(message) == length else None


def read_source(source: bytes) -> FileFacts | Unreadable:
    import libcst

    from oneseam.graph.reader.statements import read_module

    if b"\0" in source:
        return Unreadable("it is binary: there are null bytes in it")
    try:
        return read_module(libcst.parse_module(source))
    except libcst.ParserSyntaxError as error:
        return Unreadable(f"it is not Python 3 that LibCST can parse, near line {error.raw_line}")
    except (UnicodeError, LookupError, SyntaxError) as error:
        return Unreadable(f"it cannot be parsed: {error}")
    except RecursionError:
        return Unreadable("it is nested too deeply")


def _lighten_parser() -> None:
    """A third of LibCST's time goes into checks and punctuation that only a rewrite needs.

    Its parser looks each node's class up as it goes, and this process has no other use for them.
    """
    import libcst

    libcst.CSTNode.__post_init__ = lambda self: None  # type: ignore[method-assign]
    for name in _PUNCTUATION:
        setattr(libcst, name, dict)


def serve() -> None:
    # An interrupt is for the parent to act on: dying of it would look like a crash on this file.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000)
    _lighten_parser()
    sys.setrecursionlimit(20_000)
    read_source(b"")  # fails now, if it is going to fail on every file
    sys.stdout.flush()
    sys.stdout.buffer.write(b"\n" + READY)
    sys.stdout.buffer.flush()
    while (source := receive(sys.stdin.buffer)) is not None:
        # The only watchdog that can end a parser which is busy in native code.
        faulthandler.dump_traceback_later(SECONDS_PER_FILE, exit=True)
        send(sys.stdout.buffer, msgspec.msgpack.encode(read_source(source)))
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    serve()
