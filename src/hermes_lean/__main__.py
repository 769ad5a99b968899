"""`python -m hermes_lean`, which is the same as `hermes-lean`."""

import sys

from .cli import main

sys.exit(main())
