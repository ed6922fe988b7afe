"""The gate's decisions, kept for good."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict

from stockyard_assets.baseball.vocabulary import GRADE_LABELS
from stockyard_assets.store.damage import reading
from stockyard_assets.store.files import write_bytes
from stockyard_assets.store.folder import Store

METRIC_LABELS = {
    "r_pitcher": "r by pitcher",
    "r_pitch_type": "r by pitch type",
    "r_fip": "r with FIP",
    "log_loss": "log loss",
}


def measure_label(metric: str, grade: str) -> str:
    return f"{GRADE_LABELS.get(grade, grade)} {METRIC_LABELS[metric]}"


class Comparison(BaseModel):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    measure: str
    before: float
    after: float
    low: float
    high: float
    """With `low`, the interval of the change."""
    worse: bool


class Verdict(BaseModel):
    candidate: str
    champion: str | None
    kind: str
    seasons: tuple[int, ...]
    data: str
    feature_version: int = 1
    decided: str
    passed: bool
    reasons: list[str]
    comparisons: list[Comparison]

    def headline(self) -> str:
        return f"{'PROMOTED' if self.passed else 'REJECTED'}: {self.kind} {self.candidate}. {' '.join(self.reasons)}"

    def rows(self) -> list[dict[str, str]]:
        return [
            {
                "measure": c.measure,
                "champion": f"{c.before:.4f}",
                "candidate": f"{c.after:.4f}",
                "change": f"{c.after - c.before:+.4f}",
                "interval": f"{c.low:+.4f} to {c.high:+.4f}",
                "worse": "WORSE" if c.worse else "",
            }
            for c in self.comparisons
        ]


def verdict_files(store: Store) -> list[Path]:
    return sorted((store.models / "verdicts").glob("[0-9]*.json"))


def read_verdicts(store: Store) -> list[Verdict]:
    return list(map(read_verdict, verdict_files(store)))


def read_verdict(path: Path) -> Verdict:
    with reading(path):
        return Verdict.model_validate_json(path.read_bytes())


def save_verdict(store: Store, verdict: Verdict) -> None:
    number = max((int(path.name.partition("-")[0]) for path in verdict_files(store)), default=0) + 1
    write_verdict(store.models / "verdicts" / f"{number:04d}-{verdict.candidate}.json", verdict)


def write_verdict(path: Path, verdict: Verdict) -> None:
    write_bytes(path, verdict.model_dump_json(indent=1).encode())
