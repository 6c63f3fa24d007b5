"""The project's Python files."""

from pathlib import PurePosixPath

from oneseam.project.root import Project


def source_files(project: Project) -> list[str]:
    """Paths relative to the root, with forward slashes, sorted."""
    found = (path.relative_to(project.root) for path in project.root.rglob("*.py"))
    return sorted(path.as_posix() for path in found if not any(p.startswith(".") for p in path.parts))


def is_test(path: str) -> bool:
    file = PurePosixPath(path)
    return (
        not {"test", "tests"}.isdisjoint(file.parts[:-1])
        or file.stem in ("conftest", "test", "tests")
        or file.stem.startswith("test_")
        or file.stem.endswith("_test")
    )
