"""Print the benchmarks as Markdown tables."""

import argparse
import os
import platform
from importlib import import_module
from importlib.metadata import version

SECTIONS = ("fitting", "predicting", "scaling", "clicking")

parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
parser.add_argument("sections", nargs="*", choices=SECTIONS, help="all of them by default")
parser.add_argument("--match", default="", help="only the fit workloads whose names hold this text")
options = parser.parse_args()

packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "pandas", "scikit-learn", "lightgbm"))
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {packages}")
for section in options.sections or SECTIONS:
    import_module(f"benchmarks.{section}").run(*([options.match] if section == "fitting" else []))
