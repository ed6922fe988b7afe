"""What the last `training_plan` decided, and whether the gate has answered it yet."""

from pathlib import Path

from pydantic import BaseModel

from stockyard_assets.errors import StockyardError
from stockyard_assets.models.plan import Plan
from stockyard_assets.registry.verdicts import Verdict, read_verdicts
from stockyard_assets.store.folder import Store


class TrainingDecision(BaseModel):
    reason: str
    plan: Plan | None = None
    """The candidate to train, if there is one."""
    verdicts_before: int = 0
    """How many verdicts there were when it was decided. Only a later one answers it."""

    @staticmethod
    def path(store: Store) -> Path:
        return store.models / "plan.json"

    @classmethod
    def load(cls, store: Store) -> "TrainingDecision":
        try:
            return cls.model_validate_json(cls.path(store).read_bytes())
        except (FileNotFoundError, ValueError):
            return cls(reason="Nothing has been planned.")

    def verdict(self, store: Store) -> Verdict | None:
        later = read_verdicts(store)[self.verdicts_before :]
        return next((verdict for verdict in later if self.plan and verdict.candidate == self.plan.id), None)


def pending_candidate(store: Store) -> Plan | None:
    """The plan that waits for a verdict. A candidate is judged once for each time that it is asked for."""
    decision = TrainingDecision.load(store)
    if decision.plan is None or decision.verdict(store):
        return None
    if Plan.of(store, decision.plan.recipe, decision.plan.seasons) != decision.plan:
        raise StockyardError("The pitches or the code have changed since training_plan ran. Materialize it again.")
    return decision.plan
