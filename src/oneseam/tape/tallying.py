"""Which of each test's checksums can be relied on, and how its calls are to be matched."""

from collections.abc import Sequence

from oneseam.probe.calls.tally import UNORDERED
from oneseam.probe.paths import values_at
from oneseam.probe.shapes import meanings
from oneseam.tape.model import Choices, Tally
from oneseam.tape.observation import SUMS, Observation
from oneseam.tape.scrub import Scrubber
from oneseam.tape.trees import spell
from oneseam.tape.volatility import is_widespread


class Tallying:
    def __init__(
        self, survey: Observation, runs: Sequence[Observation], choices: Choices, scrubber: Scrubber
    ) -> None:
        self._survey, self._runs = survey, runs
        self._tests = sorted({test for run in (survey, *runs) for test in run.tallies})
        self._with_secrets = _with_secrets(runs[0], scrubber)
        self._distrusted = _loosened_by_choice(runs[0], choices)
        #: Each is a test and one of its checksums.
        self.varying = {(test, part) for test in self._tests for part in SUMS if not self._steady(test, part)}
        counted = [test for test in self._tests if self._is_counted(test)]
        for part in SUMS:
            varying = sum((test, part) in self.varying for test in counted)
            if is_widespread(varying, len(counted), racy=runs[0].is_racy):
                self._distrusted.add(part)

    def tallies(self) -> dict[str, Tally]:
        return {test: self._tally(test) for test in self._tests}

    def overflows(self, test: str) -> bool:
        """How far a test gets before a RecursionError depends on every frame, a new helper's too."""
        return any(run.count(test, "overflows") for run in (self._survey, *self._runs))

    def _is_counted(self, test: str) -> bool:
        return bool(self._steady(test, "calls")) and not self.overflows(test)

    def _tally(self, test: str) -> Tally:
        if not self._is_counted(test):
            return Tally(None, keyed=self._is_usable(test, "inputs"))
        inputs = None if self._needs_no_key(test) else self._checksum(test, "inputs")
        results = self._checksum(test, "paired" if inputs else "results")
        return Tally(self._survey.calls(test), inputs, results, self._checksum(test, "effects"), bool(inputs))

    def _needs_no_key(self, test: str) -> bool:
        """Racing calls' keys can agree by luck. If all of them are taken, likeness pairs them better."""
        capture = self._runs[0]
        taken = sum(each.place.test == test for each in capture.taken)
        return test == UNORDERED and capture.is_racy and taken == self._survey.calls(test)

    def _checksum(self, test: str, part: str) -> str | None:
        return self._steady(test, part) if self._is_usable(test, part) else None

    def _is_usable(self, test: str, part: str) -> bool:
        name = "results" if part == "paired" else part
        return name not in self._distrusted and (test, name) not in self._with_secrets

    def _steady(self, test: str, part: str) -> str | None:
        # A survey looks at no outcome.
        runs = [self._survey, *self._runs] if part in ("calls", "inputs") else self._runs
        sums = {run.checksum(test, part) for run in runs}
        return sums.pop() if len(sums) == 1 else None


def _with_secrets(capture: Observation, scrubber: Scrubber) -> set[tuple[str, str]]:
    found = {name for name, texts in capture.sketched.items() if scrubber.finds("\0".join(texts))}
    # A short secret, or a number, is known only by where it is.
    for taken in capture.taken if capture.secrets else ():
        for section, tree in taken.seen.items():
            if '"$redacted"' in spell(tree):
                parts = ("inputs" if section == "args" else "results", "effects")
                found.update((taken.place.test, part) for part in parts)
    return found


def _loosened_by_choice(capture: Observation, choices: Choices) -> set[str]:
    """The probe applies the user's choices to outcomes. The other checksums know no paths."""
    paths = [path for text in choices.volatile for path in meanings(text)]
    sections = {path[0] for path in paths for each in capture.taken if values_at(each.seen, path)}
    loosened = {"effects"} if choices.shape_only or sections - {"result", "yields", "raised"} else set()
    return loosened | {"inputs"} if "args" in sections else loosened
