"""What to train, on which pitches, and whether to train at all. Training is deliberate."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, ConfigDict

from stockyard_assets.baseball.vocabulary import PITCH_GROUPS
from stockyard_assets.models.recipe import Recipe
from stockyard_assets.store.files import read_json
from stockyard_assets.store.fingerprints import code_version, digest
from stockyard_assets.store.folder import Store

if TYPE_CHECKING:
    import pandas as pd

MIN_TRAINING_PITCHES = 50_000


@dataclass(frozen=True)
class Part:
    """One of the eight sub-models. A location sub-model sees one pitch group against one side."""

    name: str
    model: str
    group: int | None = None
    stand: str | None = None

    def sees(self, pitches: "pd.DataFrame") -> "pd.Series | bool":
        return self.group is None or (pitches["group"] == self.group) & (pitches["stand"] == self.stand)


LOCATION_PARTS = tuple(
    Part(f"location_{name}_vs_{stand.lower()}hb", "location", group, stand)
    for group, name in enumerate(PITCH_GROUPS)
    for stand in "RL"
)
STUFF, PITCHING = Part("stuff_model", "stuff"), Part("pitching_model", "pitching")
PARTS = (*LOCATION_PARTS, STUFF, PITCHING)


@dataclass(frozen=True)
class Split:
    """Trains on `seasons` less any held-out fold of pitchers, and is judged on `held_out_season`."""

    seasons: tuple[int, ...]
    held_out_season: int | None = None
    held_out_fold: int | None = None


class Plan(BaseModel):
    model_config = ConfigDict(frozen=True)

    recipe: Recipe
    seasons: tuple[int, ...]
    data: str
    """A digest of the training seasons' pitches."""
    code: str
    """A digest of the code that turns them into a model."""

    @classmethod
    def of(cls, recipe: Recipe, seasons: tuple[int, ...], data: str) -> "Plan":
        return cls(
            recipe=recipe, seasons=seasons, data=data, code=code_version("baseball", "pitches", "features", "models")
        )

    @property
    def id(self) -> str:
        return digest(self.model_dump())

    @property
    def final_split(self) -> Split:
        return Split(self.seasons)

    @property
    def held_out_splits(self) -> list[Split]:
        *earlier, latest = self.seasons
        return [Split(tuple(earlier), latest)] if earlier else [Split(self.seasons, latest, fold) for fold in (0, 1)]

    def with_recipe(self, recipe: Recipe) -> "Plan":
        return self.model_copy(update={"recipe": recipe})

    def fit_folder(self, store: Store, part: Part, split: Split) -> Path:
        """Named by all that determines the fit, so that a recipe reuses whatever it leaves unchanged."""
        sections = {"seed", part.model, *(("stuff", "stuff_in_pitching") if part == PITCHING else ())}
        key = digest(self.recipe.model_dump(include=sections), self.data, self.code, split.seasons, split.held_out_fold)
        return store.models / "fits" / f"{part.name}-{key}"


class Intent(BaseModel):
    """This run's decision: a plan to try against the champion, or the champion's own."""

    plan: Plan
    trains: bool
    reason: str

    @staticmethod
    def path(store: Store) -> Path:
        return store.models / "plan.json"

    @classmethod
    def load(cls, store: Store) -> "Intent":
        return cls.model_validate(read_json(cls.path(store)))
