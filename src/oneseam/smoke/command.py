"""Which smoke to run, and its spelling for a tape, which must work in any checkout."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence

import msgspec

from oneseam.probe.values.secrecy import environment_secrets
from oneseam.project.atomic import write_atomically
from oneseam.project.errors import Stopped
from oneseam.project.root import STATE_FOLDER, Project
from oneseam.tape.scrub import scrub_message

ROOT, PYTHON = "{root}", "{python}"
_PYTHON_PROGRAM = re.compile(r"(python|pypy)[0-9.]*t?(\.exe)?", re.IGNORECASE)
_SHELL_SYNTAX = re.compile(r"[|&;<>$`*\n]")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=.*", re.DOTALL)


class _Memory(msgspec.Struct):
    """Smokes that passed on this machine, oldest first, with only the root as a placeholder."""

    smokes: list[list[str]] = []


def choose_smoke(project: Project, given: Sequence[str] | str | None = None) -> list[str] | None:
    """The one given, else the setting, else the last one that passed here."""
    smoke = given or project.settings.smoke
    if not smoke:
        remembered = _recall(project).smokes
        return _with_root(project, remembered[-1]) if remembered else None
    words = [smoke] if isinstance(smoke, str) else list(smoke)
    if len(words) == 1 and not (project.root / words[0][:200]).exists():
        return _split_line(words[0])
    return words


def require_smoke(project: Project, given: Sequence[str] | str | None = None) -> list[str]:
    if smoke := choose_smoke(project, given):
        return smoke
    raise Stopped(
        "there is no smoke: the command that exercises the code",
        hint="add it after `--`, as in `-- python -m pytest -q`, or set `smoke` in [tool.oneseam]",
        code="no-smoke",
    )


def remember(project: Project, argv: Sequence[str]) -> None:
    """Keep a smoke that passed, for later commands, unless that would put a secret in a file."""
    if holds_secret(argv):
        return
    spelt = _without_root(project, argv)
    others = [smoke for smoke in _recall(project).smokes if smoke != spelt]
    memory = _Memory([*others[-20:], spelt])
    write_atomically(project.state() / "smokes.json", msgspec.json.encode(memory), durable=False)


def holds_secret(argv: Sequence[str]) -> bool:
    words = " ".join(argv)
    assigned = dict(word.split("=", 1) for word in argv if _ASSIGNMENT.fullmatch(word))
    return scrub_message(words, environment_secrets(assigned)) != words


def portable(project: Project, argv: Sequence[str]) -> list[str]:
    """The smoke with no path of this machine: the root, the interpreter and the program's folder go."""
    words = _without_root(project, argv)
    program = program_index(words)
    for index, word in enumerate(words):
        folder, name = os.path.split(word)
        if folder and _PYTHON_PROGRAM.fullmatch(name) and (index == program or os.path.isabs(argv[index])):
            words[index] = PYTHON if index == program or os.path.isfile(argv[index]) else word
        elif index == program and os.path.isabs(word):
            words[index] = name
    return words


def localize(project: Project, words: Sequence[str]) -> list[str]:
    """Undo `portable`: with the programs that ran it here before, or else with those on the PATH."""
    for smoke in reversed(_recall(project).smokes):
        argv = _with_root(project, smoke)
        program = argv[program_index(argv)]
        if portable(project, argv) == list(words) and (
            not os.path.dirname(program) or (project.root / program).exists()
        ):
            return argv
    path = search_path(project)
    python = next((name for name in ("python", "python3") if shutil.which(name, path=path)), sys.executable)
    return [python if word == PYTHON else word for word in _with_root(project, words)]


def program_index(argv: Sequence[str]) -> int:
    """Where the program is, after any leading `env` and `NAME=value` words."""
    start = int(len(argv) > 2 and argv[0] == "env" and bool(_ASSIGNMENT.fullmatch(argv[1])))
    return next((i for i in range(start, len(argv)) if not _ASSIGNMENT.fullmatch(argv[i])), 0)


def search_path(project: Project) -> str:
    """PATH for the smoke: the active environment goes first or, with none, the root's .venv."""
    entries = os.environ.get("PATH", os.defpath).split(os.pathsep)
    programs = "Scripts" if os.name == "nt" else "bin"
    active = os.environ.get("VIRTUAL_ENV")
    if active and os.environ.get("PRE_COMMIT") and os.path.realpath(active) == os.path.realpath(sys.prefix):
        # pre-commit activated the environment that it made for oneseam, which is not the project's.
        entries = [entry for entry in entries if entry != os.path.join(active, programs)]
        active = None
    if not active and os.environ.get("CONDA_DEFAULT_ENV", "base") != "base":
        return os.pathsep.join(entries)
    # First even if it is on the PATH already, since uvx puts oneseam's own Python before it.
    first = os.path.join(active or project.root / ".venv", programs)
    return os.pathsep.join([first, *entries] if os.path.isdir(first) else entries)


def _split_line(line: str) -> list[str]:
    if os.name == "nt":
        return ["cmd", "/c", line]
    try:
        words = [] if _SHELL_SYNTAX.search(line) else shlex.split(line)
    except ValueError:  # the shell says what is wrong with the quotes
        words = []
    return words or ["sh", "-c", line]


def _without_root(project: Project, argv: Sequence[str]) -> list[str]:
    root = re.compile(r"(?<![\w./-])" + re.escape(str(project.root)) + r"(?![\w.-])")
    return [root.sub(ROOT, word) for word in argv]


def _with_root(project: Project, words: Sequence[str]) -> list[str]:
    return [word.replace(ROOT, str(project.root)) for word in words]


def _recall(project: Project) -> _Memory:
    try:
        return msgspec.json.decode((project.root / STATE_FOLDER / "smokes.json").read_bytes(), type=_Memory)
    except (OSError, msgspec.DecodeError):
        return _Memory()
