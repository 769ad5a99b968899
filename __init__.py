"""The entry for `hermes plugins install`, which loads this folder as a package."""

from .src.hermes_lean.plugin import register

__all__ = ["register"]
