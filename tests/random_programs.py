"""Small random functions whose only effect is a log, and a way to watch them run."""

import contextlib
import warnings

VARIABLES = ["a", "b", "c", "d"]


class Writer:
    def __init__(self, random):
        self.random = random
        self.flavour = random.choice(["plain", "plain", "plain", "method", "generator", "coroutine"])

    def module(self):
        """Returns the source and the function's qualified name."""
        start = [f"{name} = {index}" for index, name in enumerate("cd") if self.random.random() < 0.75]
        body = ["global G", *start, *self.suite(3, False, self.random.randint(3, 6))]
        body += [f"return {self.variable()}, {self.variable()}"] * (self.random.random() < 0.8)
        if self.flavour == "method":
            lines = [
                "class C:",
                "    step = 1",
                "    def f(self, a, b):",
                *indented(indented(body)),
                "f = C().f",
            ]
        else:
            lines = [f"{'async ' * (self.flavour == 'coroutine')}def f(a, b):", *indented(body)]
        return "\n".join(["G = 0", *lines, ""]), "C.f" if self.flavour == "method" else "f"

    def variable(self):
        return self.random.choice(VARIABLES)

    def expression(self, depth=2):
        if not depth or self.random.random() < 0.3:
            return self.random.choice([*VARIABLES, *VARIABLES, "0", "1", "2", "G"])
        x, y, z = (self.expression(depth - 1) for _ in range(3))
        forms = [f"t({x})", f"t({x})", f"({x} + {y})", f"({x} < {y})", f"({x} and {y})", f"({x} or {y})"]
        forms += [f"({x} if {y} else {z})", f"({self.variable()} := {x})", f"(not {x})", "call_closures()"]
        v, w = self.variable(), self.variable()
        forms += [f"sum([t({v}) + {w} for {v} in range(2)])", f"sum({v} + t({w}) for {v} in range(2))"]
        own = {"method": "self.step", "generator": f"((yield {x}) or 1)", "coroutine": f"(await pause({x}))"}
        return self.random.choice([*forms, *[own.get(self.flavour, x)] * 2])

    def suite(self, depth, in_loop, length=None):
        count = length or self.random.randint(1, 3)
        return [line for _ in range(count) for line in self.statement(depth, in_loop)]

    def statement(self, depth, in_loop):
        if depth and self.random.random() < 0.42:
            return self.compound(depth - 1, in_loop)
        v, w, e = self.variable(), self.variable(), self.expression()
        common = [f"{v} = {e}", f"{v} = {e}", f"{v} += {e}", f"t({e})", f"{v}, {w} = {e}, {self.variable()}"]
        rare = [f"del {v}", f"G = {e}", f"closures.append(lambda: {v})", f"{v}: int", f"assert {e}"]
        rare += [f"def bump():\n    nonlocal a\n    a += 1\n    return {v}\nclosures.append(bump)"]
        jumps = [
            f"return {e}",
            "return",
            "return 7",
            "return (a, 1)",
            "raise KeyError",
            *["break", "continue"] * 3 * in_loop,
        ]
        jump = self.random.choice(jumps)
        kinds = [common, rare, [jump], [f"if {e}:\n    {jump}"]]
        return self.random.choice(self.random.choices(kinds, [14, 2, 1, 3])[0]).split("\n")

    def compound(self, depth, in_loop):
        def arm(header, looping=in_loop, chance=1.0):
            return [header, *indented(self.suite(depth, looping))] if self.random.random() < chance else []

        v, e = self.variable(), self.expression()
        match self.random.choice(
            ["if", "if", "for", "for", "while", "try", "try", "finally", "with", "match"]
        ):
            case "if":
                return (
                    arm(f"if {e}:") + arm(f"elif {self.expression()}:", chance=0.2) + arm("else:", chance=0.5)
                )
            case "for":
                return arm(f"for {v} in range({self.variable()} % 3):", True) + arm("else:", chance=0.2)
            case "while":
                return arm(f"while fuel() and {e}:", True) + arm("else:", chance=0.2)
            case "try":
                handler = self.random.choice(["KeyError", "Exception", f"KeyError as {v}"])
                return (
                    arm("try:")
                    + arm(f"except {handler}:")
                    + arm("else:", chance=0.3)
                    + arm("finally:", chance=0.2)
                )
            case "finally":
                return arm("try:") + arm("finally:")
            case "with":
                return arm(self.random.choice(["with suppress(KeyError):", f"with closing({e}) as {v}:"]))
        cases = arm("case 0:") + arm(f"case int({v}) if {self.expression()}:") + arm("case _:", chance=0.5)
        return [f"match {e}:", *indented(cases)]


def indented(lines):
    return ["    " + line for line in lines]


class World:
    """What a random function can call. The `failing`th call of `t` raises."""

    def __init__(self, failing):
        self.log, self.closures, self.failing, self.rounds = [], [], failing, 0

    def t(self, value):
        self.log.append(repr(value))
        if len(self.log) == self.failing:
            raise KeyError(len(self.log))
        return value

    def call_closures(self):
        return sum(self.t(closure()) for closure in list(self.closures))

    def fuel(self):
        self.rounds += 1
        return self.rounds < 9 and self.rounds % 3

    @contextlib.contextmanager
    def closing(self, value):
        try:
            yield value
        finally:
            self.t("closed")

    def pause(self, value):
        class Pause:
            def __await__(self):
                return (yield value) or 1

        return Pause()

    def attempt(self, action):
        try:
            return repr(action())
        except Exception as error:
            return "NameError" if isinstance(error, NameError) else type(error).__name__

    def finish(self, made):
        """Drive a generator or coroutine: send to it, throw into it, and close it."""
        if not hasattr(made, "send"):
            return made
        try:
            for step in range(1 + self.failing):
                self.log.append(repr(made.throw(KeyError) if step == 2 else made.send(step or None)))
        except StopIteration as stop:
            return stop.value
        for _ in range(50):
            if self.attempt(made.close) != "RuntimeError":
                break
        return "closed"


def behaviour(source):
    """Results, exceptions and the order of effects, over several arguments and points of failure."""
    with warnings.catch_warnings(action="ignore"):
        code = compile(source, "<random>", "exec")
    return [
        _one_run(code, a, b, failing)
        for a, b in [(0, 0), (1, 2), (2, 0), (5, 1)]
        for failing in (1, 2, 3, 5, 60)
    ]


def _one_run(code, a, b, failing):
    world = World(failing)
    names = {
        name: getattr(world, name) for name in ("t", "closures", "call_closures", "fuel", "closing", "pause")
    }
    names["suppress"] = contextlib.suppress
    exec(code, names)
    outcome = world.attempt(lambda: world.finish(names["f"](a, b)))
    return outcome, world.attempt(world.call_closures), repr(names["G"]), world.log
