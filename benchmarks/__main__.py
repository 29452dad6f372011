"""`python -m benchmarks [NAME...]` runs the named groups, or all of them."""

import sys
from importlib import import_module

GROUPS = ("counting", "resampling", "dragging")

for name in sys.argv[1:] or GROUPS:
    print(f"\n{name}")
    import_module(f"benchmarks.{name}").run()
