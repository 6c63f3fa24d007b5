"""What a function's text shows of the world outside it: what will make it hard to tape."""

import ast
import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from oneseam.graph.model import Graph, in_tests
from oneseam.project.errors import BadInput
from oneseam.project.root import Project
from oneseam.project.target import Function, Target, definitions
from oneseam.report.quoting import quoted
from oneseam.report.wording import brief
from oneseam.seam.source import Source, read
from oneseam.seam.syntax import last_name, names_spelt, parameters, root_name, walk

HazardKind = Literal[
    "clock", "randomness", "files", "deletes", "network", "database", "processes", "threads", "global state"
]

#: What each means for a tape.
ADVICE: dict[HazardKind, str] = {
    "clock": "Readings are taped and served back at verify.",
    "randomness": "`random` is seeded and uuids are served back; anything else is compared by shape.",
    "files": "The net change to files is taped; what is read must be the same at verify.",
    "deletes": "A deletion is taped as a change to files; `strength` refuses such a target.",
    "network": "A blind spot: mock it in the smoke.",
    "database": "A blind spot: what is written there is not compared.",
    "processes": "A child process's work is a blind spot.",
    "threads": "Calls off the main thread are compared without their order.",
    "global state": "Changes are taped, but a call may depend on the tests that ran before it.",
}
#: A fault could do lasting harm through these, even in a copy of the project.
HARMFUL: tuple[HazardKind, ...] = ("deletes", "network", "processes")

# By the dotted name of what is called, with imports undone. The first match decides.
_CALLS: dict[HazardKind, str] = {
    "clock": r"time\.(time|monotonic|perf_counter|process_time)(_ns)?|time\.(localtime|gmtime|ctime)"
    r"|.*\b(datetime|date|timezone|arrow|pendulum)\.(now|utcnow|today)",
    "randomness": r"(numpy\.)?random\..+|secrets\..+|uuid\.uuid[14678]|os\.urandom",
    "deletes": r"os\.(remove|removedirs)|shutil\.rmtree|.*\.(unlink|rmdir)",
    "files": r"((io|os|codecs|gzip|bz2|lzma|tarfile)\.)?open|(tempfile|glob)\..+|shutil\.(copy\w*|move)"
    r"|os\.(listdir|scandir|walk|stat|mkdir|makedirs|rename|replace|chmod)|os\.path\.(exists|is(file|dir)|get\w+)"
    r"|.*\.((read|write)_(text|bytes)|iterdir|rglob|mkdir|touch|to_csv|read_csv)",
    "network": r"socket\.(socket|create_\w+|get\w+by\w+|getaddrinfo)|urllib\.request\.(url\w+|build_opener)"
    r"|(requests|httpx|aiohttp|urllib3)\.(get|post|put|patch|delete|head|request|\w*(Session|Client|Manager))"
    r"|http\.client\.\w+Connection|(smtplib|ftplib|imaplib|poplib|boto3|paramiko)\..+|asyncio\.open_connection",
    "database": r"(sqlite3|psycopg2?|pymysql|MySQLdb|asyncpg)\.connect|.*\.(cursor|executemany|executescript)"
    r"|.*\b(cursor|conn|connection|session|db)\.(execute|commit)|.*\.objects\.\w+",
    "processes": r"subprocess\.(run|call|check_\w+|Popen|get\w*output)|os\.(system|popen|fork|kill\w*)"
    r"|os\.(posix_)?(exec|spawn)\w*|multiprocessing\.(Process|Pool)|.*\bProcessPoolExecutor"
    r"|asyncio\.create_subprocess_\w+",
    "threads": r"threading\.(Thread|Timer)|.*\bThreadPoolExecutor|asyncio\.to_thread",
    "global state": r"os\.(getenv|putenv|chdir)|os\.environ\.\w+|locale\.setlocale",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _CALLS.items()}
_MUTATORS = re.compile(r"append|extend|insert|add|update|setdefault|pop|popitem|remove|discard|clear|sort")


@dataclass(frozen=True)
class Hazard:
    kind: HazardKind
    #: The function that has it: the target, or one that the target leads to.
    target: str
    line: int
    code: str


def hazards_near(project: Project, graph: Graph, target: Target) -> list[Hazard]:
    """Those of the target, then of the functions that it calls, and of those that they call."""
    direct = _callees(graph, {target})
    near = list(dict.fromkeys([target, *direct, *_callees(graph, {*direct})]))
    found = {}
    # File by file, since only the last few that were read stay parsed.
    for function in sorted(near):
        with contextlib.suppress(BadInput):  # its syntax is newer than this Python
            found[function] = hazards_in(read(project.read(function.path)), function)
    return [hazard for function in near for hazard in found.get(function, ())]


def hazards_in(source: Source, target: Target) -> list[Hazard]:
    found = [
        Hazard(kind, target, node.lineno, brief(quoted(source, ast.unparse(node))))
        for function in definitions(source.tree, target.qualname)
        for kind, node in _hazards_of(source, function)
    ]
    return list(dict.fromkeys(found))


def _callees(graph: Graph, callers: set[Target]) -> list[Target]:
    return [
        Target(callee)
        for callee, uses in graph.uses.items()
        if any(not uses[caller].guessed for caller in uses.keys() & callers) and not in_tests(callee)
    ]


def _hazards_of(source: Source, function: Function) -> Iterator[tuple[HazardKind, ast.expr | ast.stmt]]:
    variables = _variables(function)

    def is_global(node: ast.expr) -> bool:
        name = root_name(node)
        return name in source.bindings and name not in variables

    for node in walk(function.body):
        match node:
            case ast.Global():
                yield "global state", node
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del()):
                if is_global(node):
                    yield "global state", node
            case ast.Subscript() if source.dotted(node.value) == "os.environ":
                yield "global state", node
            case ast.Call(func=called):
                # A variable called `random` or `requests` is not the module.
                name = ("." if root_name(called) in variables else "") + source.dotted(called)
                if kind := next((kind for kind, calls in _PATTERNS.items() if calls.fullmatch(name)), None):
                    yield kind, called
                elif _is_mutator(source, called) and is_global(called):
                    yield "global state", called


def _is_mutator(source: Source, called: ast.expr) -> bool:
    """`CACHE.update`, but not `numpy.append`: an imported name counts only if it is spelt as a constant."""
    owner = root_name(called)
    is_data = owner not in source.imports or owner.isupper()
    return isinstance(called, ast.Attribute) and is_data and bool(_MUTATORS.fullmatch(last_name(called)))


def _variables(function: Function) -> set[str]:
    stored = (node for node in walk(function.body) if isinstance(getattr(node, "ctx", None), ast.Store))
    return {name for node in (*parameters(function), *stored) for name in names_spelt(node)}
