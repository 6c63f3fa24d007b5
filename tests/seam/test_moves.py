"""Moving a function to another module, and the proof of such a move."""

import pytest

from oneseam.seam.model import Refused
from oneseam.seam.modules import File
from oneseam.seam.move import move
from oneseam.seam.promote import Moved, prove_move
from oneseam.seam.source import read

ORIGIN = '''\
"""Totals."""

import os
from decimal import ROUND_HALF_UP, Decimal

from .rates import STEP


def total(x):
    return _cents(Decimal(x)), os.sep


# Half up, as the tax office wants.
def _cents(x):
    return abs(x).quantize(Decimal(STEP), ROUND_HALF_UP)
'''
HELPER = ORIGIN[ORIGIN.index("# Half") :]


def moved(origin=ORIGIN, destination="", path="shop/money.py", exported=()):
    files = File("shop/totals.py", read(origin.encode())), File(path, read(destination.encode()))
    after = move(files[0], "_cents", files[1], "/" + path.removesuffix(".py"), exported.__contains__)
    before = {"shop/totals.py": origin.encode(), path: destination.encode() or None}
    return before, after


def test_a_move_takes_the_imports_that_it_needs_and_leaves_one_behind():
    before, after = moved()
    assert after["shop/money.py"].decode() == (
        "from decimal import ROUND_HALF_UP\nfrom decimal import Decimal\nfrom .rates import STEP\n\n\n"
        + HELPER
    )
    assert after["shop/totals.py"].decode() == (
        '"""Totals."""\n\nimport os\nfrom decimal import Decimal\n\nfrom .money import _cents\n\n\n'
        "def total(x):\n    return _cents(Decimal(x)), os.sep\n"
    )
    assert prove_move(before, after) == Moved(
        "_cents", "shop/totals.py", "shop/money.py", ("ROUND_HALF_UP", "STEP")
    )


def test_an_existing_module_keeps_its_text_and_line_ends():
    before, after = moved(
        destination='"""Money."""\r\nfrom decimal import Decimal\r\nONE = 1\r\n', path="shop/util/money.py"
    )
    text = after["shop/util/money.py"].decode()
    assert (
        text.count("import Decimal") == 1 and "from ..rates import STEP\r\nONE = 1\r\n\r\n\r\n# Half" in text
    )
    assert text.count("\n") == text.count("\r\n")
    assert isinstance(prove_move(before, after), Moved)


def test_an_import_that_another_file_uses_stays():
    assert b"import STEP" in moved(exported=["STEP"])[1]["shop/totals.py"]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("from .rates import STEP", "STEP = '0.01'", "module-state"),
        ("from .rates import STEP", "from .rates import *", "module-state"),
        (
            "from .rates import STEP",
            "try:\n    from .rates import STEP\nexcept ImportError:\n    pass",
            "module-state",
        ),
        ("abs(x)", "total(x)", "module-state"),
        ("abs(x)", "__name__", "module-state"),
        ("abs(x)", "globals()", "module-state"),
        ("    return abs", "    global seen\n    return abs", "module-state"),
        ("def _cents", "@register\ndef _cents", "not-movable"),
        ("import os", "import os\n_cents = None", "not-movable"),
    ],
)
def test_a_helper_tied_to_its_module_is_refused(old, new, code):
    with pytest.raises(Refused) as refused:
        moved(ORIGIN.replace(old, new))
    assert refused.value.refusal.code == code


@pytest.mark.parametrize(
    ("destination", "code"),
    [
        ("from .totals import total\n", "import-cycle"),
        ("from . import totals\n", "import-cycle"),
        ("import shop.totals\n", "import-cycle"),
        ("def abs(x):\n    return x\n", "name-taken"),
        ("from fractions import Fraction as Decimal\n", "name-taken"),
        ("STEP = 1\n", "name-taken"),
        ("_cents = 1\n", "name-taken"),
        ("from math import *\n", "name-taken"),
    ],
)
def test_a_destination_that_would_change_its_meaning_is_refused(destination, code):
    assert prove_move(*moved(destination=destination)).code == code


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("shop/money.py", "abs(x)", "x"),
        ("shop/money.py", "import ROUND_HALF_UP", "import ROUND_DOWN as ROUND_HALF_UP"),
        ("shop/money.py", "from .rates import STEP\n", ""),
        ("shop/money.py", "from .rates", "from ..rates"),
        ("shop/money.py", "# Half", "print()\n# Half"),
        ("shop/money.py", "# Half", "import this\n# Half"),
        ("shop/totals.py", "from .money", "from .other"),
        ("shop/totals.py", "import _cents", "import STEP as _cents"),
        ("shop/totals.py", "from .money import _cents\n", ""),
        ("shop/totals.py", "import os\n", ""),
        ("shop/totals.py", "from decimal import Decimal\n", ""),
        ("shop/totals.py", "os.sep", "os.pathsep"),
    ],
)
def test_a_move_with_any_other_change_is_not_proved(path, old, new):
    before, after = moved()
    assert old.encode() in after[path]
    after[path] = after[path].replace(old.encode(), new.encode())
    assert not isinstance(prove_move(before, after), Moved)
