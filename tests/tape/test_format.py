"""The tape's file, the path syntax and the drift report, with no smoke."""

import contextlib
import hashlib
import json
import random
from decimal import Decimal

import pytest

from oneseam.probe.paths import parse_path, spell_path
from oneseam.probe.values.encoder import Encoder
from oneseam.probe.values.vocabulary import Vocabulary
from oneseam.project.errors import BadInput, DamagedTape
from oneseam.tape.calls import stored
from oneseam.tape.changes import tape_changes
from oneseam.tape.compare import compare
from oneseam.tape.drifts import drift_of
from oneseam.tape.matching import wanted_by
from oneseam.tape.model import FORMAT, Call, Tally, Tape
from oneseam.tape.observation import Observation
from oneseam.tape.showing import describe_call
from oneseam.tape.store import MAX_TAPE_BYTES, parse_tape, spell_tape
from oneseam.tape.trees import differences, shrink

TAPE = Tape(
    format=FORMAT,
    target="shop.py::f",
    signature="def f(n)",
    smoke=("{python}", "smoke.py"),
    python="3.11",
    source_digest="0" * 16,
    calls=12,
    reach=10,
    tallies={"t.py::a[x::y]": Tally(10, "0000000a", None, "0000000b"), "t.T.b": Tally(None, keyed=False)},
    sample=[
        Call("t.py::a[x::y]", "0000002a", 0, {"args": {"n": "é\u2028"}, "result": [1, 1.0, {"$tuple": []}]}),
        Call("t.T.b", "", 1, {"args": {"n": []}, "after": {"n": [1]}, "result": None}, {"result": "type"}),
    ],
    readings={"t.T.b": {"time": [10**18, 10**18 + 5]}},
)
DATA = spell_tape(TAPE)


def encode(value):
    return Encoder(Vocabulary("/project/root", {}, [])).encode(value, "result")


def sealed(lines):
    body = b"".join(json.dumps(line).encode() + b"\n" for line in lines)
    return body + b'{"end":"%s"}\n' % hashlib.sha256(body).hexdigest().encode()


@pytest.mark.parametrize("data", [DATA, DATA.replace(b"\n", b"\r\n"), b"\xef\xbb\xbf" + DATA, DATA.rstrip()])
def test_a_tape_reads_back_whatever_a_checkout_did_to_its_line_ends(data):
    assert spell_tape(parse_tape(data, "tape")) == DATA
    assert parse_tape(data, "tape") == TAPE


def test_any_cut_or_edit_is_damage():
    chance = random.Random(1)
    lines = DATA.splitlines(keepends=True)
    damaged = [DATA[:length] for length in range(len(DATA) - 1)]
    damaged += [b"".join(lines[:n] + lines[n + 1 :]) for n in range(len(lines))]
    damaged += [DATA + DATA, b"[" * 100_000, b" " * (MAX_TAPE_BYTES + 1)]
    damaged += [
        DATA[:n] + bytes([DATA[n] ^ chance.randrange(1, 256)]) + DATA[n + 1 :] for n in range(len(DATA))
    ]
    for data in damaged:
        with pytest.raises(DamagedTape, match="tape is damaged"):
            parse_tape(data, "tape")


def test_a_forged_tape_is_refused_or_else_is_usable_and_never_green_on_nothing():
    chance = random.Random(2)
    junk = [None, -1, 10**30, "", "x", "../a::b", "\ud800", [], {}, [[]], {"$large": 1}, {"a": {}}, 1.5, True]

    def mutated(tree):
        if not isinstance(tree, dict | list) or not tree or chance.random() < 0.15:
            return chance.choice(junk)
        step = chance.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
        copy = tree.copy()
        copy[step] = mutated(tree[step])
        return copy

    read = 0
    for _ in range(1500):
        lines = mutated([json.loads(line) for line in DATA.split(b"\n")[:-2]])
        with contextlib.suppress(BadInput):
            tape = parse_tape(sealed(lines if isinstance(lines, list) else [lines]), "tape")
            read += 1
            assert compare(tape, Observation()).drifts
            wanted_by(tape.sample, tape.tallies), tape_changes(TAPE, tape), tape_changes(tape, TAPE)
            assert all(describe_call("f", call, 80) for call in tape.sample)
    assert read > 100


def test_a_later_format_is_not_taken_for_damage():
    with pytest.raises(BadInput, match="format 99"):
        parse_tape(sealed([{"format": 99}]), "tape")


def test_paths_read_back_and_other_text_is_refused():
    chance = random.Random(3)
    for _ in range(2000):
        text = "".join(chance.choices('ab.[]*"\\0 1é\n', k=chance.randrange(8)))
        steps = (text, chance.randrange(99), None, text[::-1])
        assert parse_path(spell_path(steps)) == steps
        with contextlib.suppress(ValueError):
            assert parse_path(spell_path(parse_path(text))) == parse_path(text) != ()


def test_values_differ_exactly_when_their_encodings_do_even_when_shrunk():
    chance = random.Random(5)
    atoms = [0, 1, 1.0, True, None, -0.0, 0.0, "", "1", b"1", "$tuple", 2**70, Decimal("1.0"), Decimal("1")]

    def value(depth):
        items = [value(depth - 1) for _ in range(chance.randrange(3))] if depth else []
        containers = [items, tuple(items), dict(zip(chance.sample(atoms, 2), items, strict=False))]
        return chance.choice(containers if depth and chance.random() < 0.7 else atoms)

    for _ in range(2000):
        first, second = value(2), value(2)
        old = shrink(encode(first), chance.choice([10, 400]))
        assert bool(list(differences(old, encode(second)))) == (repr(first) != repr(second))
        assert not list(differences(old, encode(first)))


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (Decimal("2.35"), Decimal("2.34"), "value at result: Decimal('2.35') → Decimal('2.34') (rounding)"),
        (0.1 + 0.2, 0.3, "value at result: 0.30000000000000004 → 0.3 (rounding)"),
        (3.0, 9.5, "value at result: 3.0 → 9.5 in"),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}, "order at result: ['a', 'b'] → ['b', 'a'] (key order)"),
        ([1, 2], [2, 1], "order at result: [1, 2] → [2, 1] (item order)"),
        ({"n": None}, {"n": {}}, "shape at result.n: None → {} (None versus empty)"),
        ((1,), [1], "shape at result: (1,) → [1] (tuple versus list)"),
        (["a\n"], ["a"], "value at result[0]: 'a\\n' → 'a' (a trailing newline)"),
        ({"a.b": 1}, {}, 'shape at result["a.b"]: 1 → nothing'),
        ({1: 5, 2: 6}, {1: 5, 2: 8}, "value at result[1][1]: 6 → 8"),
    ],
)
def test_a_drift_says_what_kind_where_and_why(old, new, told):
    call = Call("test_it", "", 0, stored({"args": {"n": 1}, "result": encode(old)}, 400))
    assert drift_of(call, {"args": {"n": 1}, "result": encode(new)}, "f").line.startswith(f"test_it: {told}")


def test_a_raise_in_place_of_a_return_is_an_exception():
    call = Call("test_it", "", 0, {"args": {}, "result": 1})
    drift = drift_of(call, {"args": {}, "raised": encode(KeyError("k"))}, "f")
    assert (drift.kind, drift.new) == ("exception", "KeyError(args=('k',))")
