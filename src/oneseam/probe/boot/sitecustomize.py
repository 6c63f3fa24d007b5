"""Python imports this at start-up, because its folder leads PYTHONPATH.

It starts the probe and then steps aside for any other sitecustomize. Any Python that the smoke starts
reads it, so it keeps to syntax that all of them know.
"""

import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
PACKAGE = "_oneseam_probe"
OLDEST_PYTHON = (3, 9)

sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]
key, _, plan_file = os.environ.get("ONESEAM_PLAN", "").partition(":")
if os.path.exists(plan_file) and sys.version_info[:2] >= OLDEST_PYTHON:
    modules_before = set(sys.modules)
    # Under a name of its own, so that it needs neither oneseam nor a place on sys.path.
    sys.modules[PACKAGE] = type(sys)(PACKAGE)
    sys.modules[PACKAGE].__path__ = [os.path.dirname(HERE)]
    # Compiling the probe afresh in every process would cost more than a short smoke does.
    smokes_choice, sys.dont_write_bytecode = sys.dont_write_bytecode, False
    try:
        __import__(PACKAGE + ".start", fromlist=["start"]).start(plan_file, key, modules_before)
    finally:
        sys.dont_write_bytecode = smokes_choice

this_module = sys.modules.pop("sitecustomize")
try:
    __import__("sitecustomize")
except ImportError as error:
    if getattr(error, "name", "sitecustomize") != "sitecustomize":
        raise
finally:
    sys.modules.setdefault("sitecustomize", this_module)
