"""The proof on patches that people write: honest ones hold, and each kind of slip is caught."""

import pytest

from oneseam.seam import codemod, rewrite
from oneseam.seam.block import Block
from oneseam.seam.extract import extract
from oneseam.seam.model import Edit, RefusalCode, Selection, Surroundings
from oneseam.seam.proof import prove

BEFORE = """\
from decimal import Decimal

LIMIT = 3


def quote(order, zone):
    parcels = order["parcels"]
    grams = 0
    for parcel in parcels:
        grams += parcel
    if zone == "far":
        rate = 3
    else:
        rate = 1
    for parcel in parcels:
        if parcel > LIMIT:
            break
        if not parcel:
            return None
    return (grams * rate).quantize(Decimal("0.01"))
"""
WEIGH = "    grams = 0\n    for parcel in parcels:\n        grams += parcel\n"
RATE = '    if zone == "far":\n        rate = 3\n    else:\n        rate = 1\n'
BREAK = "        if parcel > LIMIT:\n            break\n"
CENTS = '(grams * rate).quantize(Decimal("0.01"))'


def weighed(call="grams = _h(parcels)", header="def _h(parcels):", body=WEIGH, end="return grams"):
    return BEFORE.replace(WEIGH, f"    {call}\n") + f"\n\n{header}\n{body}    {end}\n"


def replaced(old, call, helper):
    assert old in BEFORE
    return BEFORE.replace(old, call) + "\n\n" + helper


def jumping(call, answer="True", otherwise="False"):
    helper = f"def _h(parcel):\n    if parcel > LIMIT:\n        return {answer}\n    return {otherwise}\n"
    return replaced(BREAK, f"        {call}\n", helper)


def rounded(call, header, value):
    return replaced(CENTS, call, f"def _h({header}):\n    return {value}\n")


HONEST = {
    "as it was": weighed(),
    "documented and annotated": weighed(header='def _h(parcels: list[int]) -> Decimal:\n    """Weigh."""'),
    "renamed throughout": weighed(
        header="def _h(items):",
        body=WEIGH.replace("parcels", "items").replace("parcel", "item").replace("grams", "n"),
        end="return n",
    ),
    "by keyword": weighed(call="grams = _h(parcels=parcels)", header="def _h(*, parcels):"),
    "annotated result": weighed(call="grams: int = _h(parcels)"),
    "a constant as a default": weighed(header="def _h(parcels, start=0):", body=WEIGH.replace("0", "start")),
    "returns folded into the branches": replaced(
        RATE, "    rate = _h(zone)\n", "def _h(zone):\n" + RATE.replace("rate =", "return")
    ),
    "a flag": jumping("if _h(parcel): break"),
    "a negated flag": jumping("if not _h(parcel): break", "False", "True"),
    "a flag in a variable": jumping("over = _h(parcel)\n        if over: break"),
    "an operand": rounded("_h(grams * rate)", "amount", 'amount.quantize(Decimal("0.01"))'),
    "an operand and a constant": rounded('_h(grams * rate, "0.01")', "a, b", "a.quantize(Decimal(b))"),
}
SLIPS = {
    "a changed constant": weighed(body=WEIGH.replace("0", "1")),
    "a constant of another type": weighed(body=WEIGH.replace("0", "0.0")),
    "a changed operator": weighed(body=WEIGH.replace("+=", "-=")),
    "a stray statement": weighed(body=WEIGH + "    print(grams)\n"),
    "a dropped statement": weighed(body="    grams = 0\n"),
    "a dropped result": weighed(call="_h(parcels)", end="pass"),
    "a result that is never returned": weighed(end="return None"),
    "the wrong result": weighed(end="return parcel"),
    "the wrong variable assigned": weighed(call="rate = _h(parcels)"),
    "the wrong argument": weighed(call="grams = _h(order)"),
    "a missing input": weighed(call="grams = _h()", header="def _h():"),
    "an argument too many": weighed(call="grams = _h(parcels, zone)"),
    "an argument with an effect": weighed(
        call="grams = _h(parcels, order.pop())", header="def _h(parcels, x):"
    ),
    "an unbound argument": weighed(call="grams = _h(parcels, rate)", header="def _h(parcels, rate):"),
    "a starred argument": weighed(call="grams = _h(*parcels)"),
    "a decorator": weighed(header="@cache\ndef _h(parcels):"),
    "a default that runs code": weighed(header="def _h(parcels, x=print()):"),
    "an annotation that runs code": weighed(header="def _h(parcels: print()):"),
    "an annotation that is not defined": weighed(header="def _h(parcels: Missing):"),
    "an async helper": weighed(header="async def _h(parcels):"),
    "a generator helper": weighed(end="return grams\n    yield"),
    "a local made global": weighed(header="def _h(parcels):\n    global grams"),
    "a global in the caller": weighed(call="global grams\n    grams = _h(parcels)"),
    "a call before the definition": weighed(header="FIRST = quote({}, '')\n\n\ndef _h(parcels):"),
    "a conditional definition": BEFORE.replace(WEIGH, "    grams = _h(parcels)\n")
    + "if LIMIT:\n def _h(parcels):\n"
    + WEIGH
    + "    return grams\n",
    "a change elsewhere": weighed().replace("LIMIT = 3", "LIMIT = 4"),
    "a changed signature": weighed().replace("(order, zone)", "(order, zone=None)"),
    "a new docstring": weighed().replace("zone):\n", 'zone):\n    """Quote."""\n'),
    "a helper that is not called": BEFORE.replace("= 0", "= 1") + "def _h():\n    return 1\n",
    "a call on some object": weighed(call="grams = order._h(parcels)"),
    "a shadowed global": jumping("if _h(parcel): break").replace("_h(parcel):\n ", "_h(parcel, LIMIT=4):\n "),
    "a flag that overwrites a global": jumping("global quote; quote = _h(parcel)\n        if quote: break"),
    "a flag that hides the helper": jumping("_h = _h(parcel)\n        if _h: break"),
    "an inverted flag": jumping("if not _h(parcel): break"),
    "the wrong jump": jumping("if _h(parcel): continue"),
    "a flag that is always raised": jumping("if _h(parcel): break", otherwise="True"),
    "a flag that is ignored": jumping("_h(parcel)"),
    "a flag in a variable that is in use": jumping("rate = _h(parcel)\n        if rate: break"),
    "an operand evaluated early": rounded(
        '_h(grams, rate, Decimal("0.01"))', "a, b, c", "(a * b).quantize(c)"
    ),
    "swapped arguments": rounded("_h(rate, grams)", "a, b", '(a * b).quantize(Decimal("0.01"))'),
    "text that does not parse": weighed(end="return ("),
}


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_extract_is_proved(name):
    assert prove(BEFORE.encode(), HONEST[name].encode(), "quote", "_h") is None


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_not_proved(name):
    assert prove(BEFORE.encode(), SLIPS[name].encode(), "quote", "_h") is not None


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        (
            "def f(x):\n    try:\n        x = 1\n        g()\n    finally:\n        print(x)\n",
            "def f(x):\n    try:\n        x = _h()\n    finally:\n        print(x)\n"
            "def _h():\n    x = 1\n    g()\n    return x\n",
            "seen-after-exception",
        ),
        (
            "def f(x):\n    return len(x)\n",
            "def f(x):\n    return len(x) + 0\ndef _h(x):\n    return x\n",
            "not-proved",
        ),
        (
            "def f(x):\n    return x.pop() + x.pop()\n",
            "def f(x):\n    return _h(x.pop())\ndef _h(a):\n    return a + a\n",
            "not-proved",
        ),
        (
            "def f(x):\n    return x and g()\n",
            "def f(x):\n    return _h(x, g())\ndef _h(a, b):\n    return a and b\n",
            "not-proved",
        ),
        (
            "def f(x):\n    return N + bump()\n",
            "def f(x):\n    return _h(bump())\ndef _h(a):\n    return N + a\n",
            "not-proved",
        ),
        (
            "def f(x):\n    for a in x:\n        for b in a:\n"
            "            if b:\n                continue\n            g(b)\n",
            "def f(x):\n    for a in x:\n        _h(a)\n"
            "def _h(a):\n    for b in a:\n        if b:\n            return\n        g(b)\n",
            "not-proved",
        ),
        (
            "def f(x):\n    if x:\n        return\n    g()\n    g()\n",
            "def f(x):\n    _h(x)\n    g()\ndef _h(x):\n    if x:\n        return\n    g()\n",
            "not-proved",
        ),
        (
            "def f(x):\n    if x:\n        return 1\n    g()\n",
            "def f(x):\n    return _h(x)\n    g()\ndef _h(x):\n    if x:\n        return 1\n",
            "not-proved",
        ),
    ],
)
def test_text_that_inlines_back_is_not_enough(before, after, code):
    assert prove(before.encode(), after.encode(), "f", "_h").code == code


def test_a_helper_may_not_shadow_a_builtin_that_the_module_uses():
    before = b"def f(x):\n    return x + 1\ndef g(x):\n    return max(x)\n"
    after = before.replace(b"x + 1", b"max(x)") + b"def max(x):\n    return x + 1\n"
    assert prove(before, after, "f", "max").code is RefusalCode.NAME_TAKEN


METHOD = "class A:\n    __size = 1\n    def f(self):\n        return self.__size + 1\n"


def test_a_method_helper_needs_a_name_that_the_family_does_not_have():
    after = (
        METHOD.replace("self.__size + 1", "self._h()") + "    def _h(self):\n        return self.__size + 1\n"
    )
    assert prove(METHOD.encode(), after.encode(), "A.f", "_h") is None
    taken = Surroundings(family_names=frozenset(["_h"]))
    assert prove(METHOD.encode(), after.encode(), "A.f", "_h", taken).code is RefusalCode.NAME_TAKEN


def test_a_mangled_name_may_not_leave_its_class():
    after = METHOD.replace("self.__size + 1", "_h(self)") + "def _h(self):\n    return self.__size + 1\n"
    assert "outside its class" in prove(METHOD.encode(), after.encode(), "A.f", "_h").reason


def test_a_helper_may_be_a_sibling_in_the_enclosing_function():
    before = "def outer(k):\n    def f(x):\n        return x * k + 1\n    return f\n"
    after = before.replace("x * k", "_h(x)").replace(
        "    def f", "    def _h(x):\n        return x * k\n    def f"
    )
    assert prove(before.encode(), after.encode(), "outer.f", "_h") is None


def altering(function, old, new):
    return lambda *arguments, **options: function(*arguments, **options).replace(old, new)


SABOTAGE = {
    "a moved line is altered": (codemod, "helper_body", altering(codemod.helper_body, "+=", "-=")),
    "the result is dropped": (codemod, "helper_body", altering(codemod.helper_body, "return grams", "pass")),
    "a parameter is misnamed": (
        rewrite.Rewrite,
        "_header",
        altering(rewrite.Rewrite._header, "parcels", "order"),
    ),
    "the helper does not parse": (rewrite.Rewrite, "_header", altering(rewrite.Rewrite._header, ":", "")),
    "the inputs are lost": (Block, "inputs", ()),
    "the outputs are lost": (Block, "outputs", ()),
}


@pytest.mark.parametrize("name", SABOTAGE)
def test_a_sabotaged_codemod_yields_no_edit(name, monkeypatch):
    # With another binding of `grams`, only the proof can tell that the result was lost.
    source = BEFORE.replace(
        '    parcels = order["parcels"]', '    parcels = grams = order["parcels"]'
    ).encode()
    assert isinstance(extract(source, "quote", Selection((8, 10)), "_h"), Edit)
    monkeypatch.setattr(*SABOTAGE[name])
    assert extract(source, "quote", Selection((8, 10)), "_h").code is RefusalCode.NOT_PROVED
