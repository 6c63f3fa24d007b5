"""Times every command and its library function, on a small and a large real project."""

import sys
from collections.abc import Callable, Iterator

import corpus
from corpus import forget, restore
from timing import ONESEAM, in_process, table, timed

import oneseam

SMALL, LARGE = "polib", "python-dateutil"
RUNS = 3


def measure(name: str) -> Iterator[tuple[str, float, float | None]]:
    root = corpus.checkout(name)
    smoke, project = corpus.PROJECTS[name].smoke_in(root), oneseam.open_project(root)

    def both(label, words, call, before=lambda: restore(root)):
        command = timed([ONESEAM, *words], root, RUNS, before, statuses=(0, 3)).wall
        return label, command, in_process(lambda: allowing_stops(call), before)

    def cold() -> None:
        forget(root)

    yield "the plain smoke", timed(smoke, root, RUNS + 2).wall, None
    yield both("`scan`, cold, no heat", ["scan"], lambda: oneseam.scan(project), cold)
    yield both(
        "`scan`, cold, with heat", ["scan", "--", *smoke], lambda: oneseam.scan(project, smoke=smoke), cold
    )
    yield both("`scan` again", ["scan"], lambda: oneseam.scan(project))
    target = oneseam.scan(project).candidates[0].target
    yield both("`report`", ["report", "--format=json"], lambda: oneseam.report(project))
    yield both(
        "`run`, cold, named target",
        ["run", "--target", target, "--", *smoke],
        lambda: oneseam.run(project, target, smoke=smoke),
        cold,
    )
    yield both("`record`", ["record", target], lambda: oneseam.record(project, target))
    corpus.commit(root)
    yield both("`verify`", ["verify"], lambda: oneseam.verify(project))
    yield both("`verify --quick`", ["verify", "--quick"], lambda: oneseam.verify(project, quick=True))
    for command in ("show", "export", "seams", "brief", "extract"):
        yield both(f"`{command}`", [command], lambda command=command: getattr(oneseam, command)(project))
    yield both("`gate`", ["gate"], lambda: oneseam.gate(project), lambda: None)


def measure_on_the_sample() -> Iterator[tuple[str, float, float]]:
    """These need a module-level helper, or a smoke that is quick enough to run once for each fault."""
    folder = corpus.scratch()
    yield "`demo`", timed([ONESEAM, "demo"], folder, RUNS).wall, in_process(oneseam.demo, lambda: None)
    root = folder / "billing"
    helper = oneseam.demo(root).helper
    corpus.start_repository(root)
    project = oneseam.open_project(root)
    for words, call in [
        (["promote", helper, "--to", "discounts"], lambda: oneseam.promote(project, helper, to="discounts")),
        (["strength"], lambda: oneseam.strength(project)),
    ]:
        command = timed([ONESEAM, *words], root, RUNS, lambda: restore(root)).wall
        yield f"`{words[0]}`", command, in_process(call, lambda: restore(root))


def allowing_stops(call: Callable[[], object]) -> None:
    try:
        call()
    except oneseam.Stopped as stop:
        if stop.code != "too-few-calls":
            raise


def seconds(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def main() -> None:
    folder = corpus.scratch()
    floor = timed([sys.executable, "-c", "import click"], folder, 21).wall
    ours = timed([ONESEAM, "--help"], folder, 21).wall
    row = [f"{floor * 1000:.0f} ms", f"{ours * 1000:.0f} ms", f"{ours / floor:.1f}×"]
    table(["Python importing click", "`oneseam --help`", "Ratio"], [row])
    header = [f"{name}: {way}" for name in (SMALL, LARGE) for way in ("command", "library")]
    rows = [
        [small[0], *map(seconds, (*small[1:], *large[1:]))]
        for small, large in zip(measure(SMALL), measure(LARGE), strict=True)
    ]
    table(["Seconds", *header], rows)
    rows = [[label, *map(seconds, times)] for label, *times in measure_on_the_sample()]
    table(["Seconds, on sample_repo", "command", "library"], rows)


if __name__ == "__main__":
    main()
