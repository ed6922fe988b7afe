"""Shortening the start of a command that takes a second or two."""

import sys
from importlib import import_module


def import_xgboost_alone() -> None:
    """XGBoost imports scikit-learn if it can, for classes that we never use. That takes longer than grading a start."""
    if "sklearn" not in sys.modules:
        sys.modules["sklearn"] = None  # type: ignore[assignment]
        import_module("xgboost")
        del sys.modules["sklearn"]
