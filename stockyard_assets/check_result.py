"""What a check found."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class CheckResult:
    passed: bool
    detail: str
    rows: list[dict[str, Any]] | None = None
    """A table to show beside the detail."""

    @classmethod
    def of(cls, problems: list[str], otherwise: str) -> CheckResult:
        return cls(not problems, "; ".join(problems) or otherwise)
