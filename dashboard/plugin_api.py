"""Gives Hermes' dashboard the routes of `hermes_lean.dashboard.api`.

Hermes loads this file outside any package. The folder above it, a clone or the loader that `setup` wrote, is one that
leads to ours.
"""

import importlib
import sys
from importlib import util
from pathlib import Path

_spec = util.spec_from_file_location("hermes_lean_tab", Path(__file__).parents[1] / "__init__.py")
_folder = sys.modules[_spec.name] = util.module_from_spec(_spec)
_spec.loader.exec_module(_folder)

router = importlib.import_module("..dashboard.api", _folder.register.__module__).router
