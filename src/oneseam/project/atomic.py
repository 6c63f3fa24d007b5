"""Writing a file so that a crash leaves either all of the old bytes or all of the new."""

import os
import stat
from pathlib import Path

from oneseam.project.errors import BadInput, Stopped


def write_atomically(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Write through any symlink, keeping the mode. A cache can skip the wait for the disk."""
    real = Path(os.path.realpath(path))
    # The same name each time, so that the next write clears up after a kill. A cache is written with no lock.
    sibling = real.with_name(f".{real.name}.{'oneseam' if durable else os.getpid()}.tmp")
    try:
        sibling.unlink(missing_ok=True)
        with sibling.open("xb") as stream:
            if real.exists():
                sibling.chmod(stat.S_IMODE(real.stat().st_mode))
            stream.write(data)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        sibling.replace(real)
    except OSError as error:
        raise BadInput(
            f"cannot write {path}: {error.strerror}",
            hint="nothing was changed; check the free space and the folder's permissions",
            code="system",
        ) from None
    finally:
        sibling.unlink(missing_ok=True)


def require_writable(path: Path) -> None:
    """A rename would get round a read-only mode, which somebody set on purpose."""
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise BadInput(f"{path} is read-only", hint="make it writable, and run the command again")


def replace_source(path: Path, *, was: bytes | None, becomes: bytes) -> None:
    """Replace a source file only if it still holds what was verified. `was=None` makes a new file."""
    require_writable(path)
    if (path.read_bytes() if path.exists() else None) != was:
        raise Stopped(
            f"{path.name} changed while oneseam was at work, so it was left as it is",
            hint="run the command again",
            code="changed-meanwhile",
        )
    write_atomically(path, becomes)
