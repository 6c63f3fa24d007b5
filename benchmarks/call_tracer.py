"""A pytest plugin that notes which functions of one package really call which. Used by edges.py."""

import json
import os
import sys
import threading

PACKAGE = os.environ["TRACED_PACKAGE"] + os.sep
PARENT = os.path.dirname(PACKAGE.rstrip(os.sep)) + os.sep
pairs = set()


def on_call(frame, event, argument):
    if frame.f_code.co_filename.startswith(PACKAGE) and frame.f_back:
        pairs.add((place(frame.f_back.f_code), place(frame.f_code)))


def place(code):
    # Not the code object itself: two of them are equal if only their files and classes differ.
    return code.co_filename, code.co_qualname


def target(file, qualname):
    """A lambda or a comprehension belongs to the function around it."""
    names = [name for name in qualname.split(".") if not name.startswith("<")]
    return f"{file.removeprefix(PARENT)}::{'.'.join(names)}"


def pytest_runtest_setup():
    threading.settrace(on_call)
    sys.settrace(on_call)


def pytest_sessionfinish():
    sys.settrace(None)
    calls = {
        (target(*caller), target(*callee))
        for caller, callee in pairs
        if caller[0].startswith(PACKAGE) and not callee[1].endswith((">", "__"))
    }
    with open(os.environ["TRACED_CALLS"], "w") as file:
        json.dump(sorted(calls), file)
