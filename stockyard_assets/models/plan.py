"""What to train, and on which pitches."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, ConfigDict

from stockyard_assets.baseball.vocabulary import PITCH_GROUPS
from stockyard_assets.models.recipe import Recipe
from stockyard_assets.store.fingerprints import code_version, content_digest, digest, signature
from stockyard_assets.store.folder import Store
from stockyard_assets.store.schema import Table
from stockyard_assets.store.tables.features import PITCH_FEATURES
from stockyard_assets.store.tables.lines import GAME_LINES
from stockyard_assets.store.tables.pitches import PITCHES

if TYPE_CHECKING:
    import pandas as pd

MIN_TRAINING_PITCHES = 50_000
# A network's members take consecutive seeds, so replicates must lie well apart.
SEEDS_APART = 1009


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
    inputs: str = ""
    """A digest of what is derived from them: the features, and the lines that the evaluation reads."""
    code: str
    """A digest of the code that turns them into an evaluated bundle."""
    replicate: int = 0
    replicated_models: tuple[str, ...] = ()
    """The gate fits these models again under other seeds, to see how much of a difference is luck."""

    @classmethod
    def of(cls, store: Store, recipe: Recipe, seasons: tuple[int, ...]) -> "Plan":
        return cls(
            recipe=recipe,
            seasons=seasons,
            data=tables_digest(store, [PITCHES], seasons),
            inputs=tables_digest(store, [PITCH_FEATURES, GAME_LINES], seasons),
            code=code_version("registry.candidate"),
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

    def replicated(self, replicate: int, models: tuple[str, ...]) -> "Plan":
        return self.model_copy(update={"replicate": replicate, "replicated_models": models}) if replicate else self

    def seed(self, model: str) -> int:
        return self.recipe.seed + SEEDS_APART * self.replicate * (model in self.replicated_models)

    def labels_folder(self, store: Store) -> Path:
        """Run values and labels do not depend on the recipe, so plans on the same pitches share them."""
        return store.models / "fits" / f"labels-{digest(self.seasons, self.data, code_version('models.labels'))}"

    def fit_folder(self, store: Store, part: Part, split: Split) -> Path:
        """Named by all that determines the fit, so that a recipe reuses whatever it leaves unchanged."""
        models = ["stuff", "pitching"] if part == PITCHING else [part.model]
        key = digest(
            self.recipe.model_dump(include={*models, *(["stuff_in_pitching"] if part == PITCHING else [])}),
            [self.seed(model) for model in models],
            [self.labels_folder(store).name, self.inputs, code_version("models.training")],
            [split.seasons, split.held_out_fold],
        )
        return store.models / "fits" / f"{part.name}-{key}"


def tables_digest(store: Store, tables: Iterable[Table], seasons: Iterable[int]) -> str:
    paths = [store.path(table, season) for season in seasons for table in tables]
    return digest([_content(path, signature(path)) for path in paths if path.exists()])


@cache
def _content(path: Path, _signature: str | None) -> str:
    return content_digest(path)
