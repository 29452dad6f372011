"""`python -m benchmarks [NAME...]` runs the named groups, or all of them."""

import compileall
import sys
from importlib import import_module

GROUPS = (
    "counting",
    "resampling",
    "classes",
    "checks",
    "commands",
    "dragging",
    "dashboard",
    "answers",
    "features",
    "lake",
)

# An installed package is compiled, as the peers are.
compileall.compile_dir("core", quiet=1)
compileall.compile_dir("pages", quiet=1)

for name in sys.argv[1:] or GROUPS:
    print(f"\n{name}")
    import_module(f"benchmarks.{name}").run()
