"""A recipe says what to train. It is a small TOML file, laid over the default one."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from stockyard_assets.errors import StockyardError
from stockyard_assets.store.tables.features import LOCATION_INPUTS, MODEL_INPUTS, PATTERN_INPUTS, STUFF_INPUTS

DEFAULT_RECIPE = Path(__file__).with_name("default_recipe.toml")
# No other column can reach a model, whatever a recipe asks for.
ALLOWED_INPUTS = {
    "location": [*(column.name for column in LOCATION_INPUTS), "same_hand", *PATTERN_INPUTS],
    "stuff": [column.name for column in STUFF_INPUTS],
    "pitching": [column.name for column in MODEL_INPUTS],
}


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class NetworkSettings(Section):
    members: int = Field(default=0, ge=0, le=20)
    share: float = Field(default=0.75, gt=0, le=1)
    layers: tuple[Annotated[int, Field(ge=1, le=1024)], ...] = Field(default=(64, 32), max_length=6)
    epochs: float = Field(default=4, gt=0, le=100)
    learning_rate: float = Field(default=0.01, gt=0, le=1)
    weight_decay: float = Field(default=0.05, ge=0, le=1)
    contact_weight: float = Field(default=3, gt=0, le=100)
    hint_weight: float = Field(default=3, ge=0, le=100)
    blur: float = Field(default=0.15, ge=0, le=5)


class ModelSettings(Section):
    features: tuple[str, ...] = Field(min_length=1)
    depth: int = Field(ge=1, le=12)
    rounds: int = Field(ge=1, le=5000)
    learning_rate: float = Field(gt=0, le=1)
    min_leaf_weight: float = Field(ge=0, le=100_000)
    column_share: float = Field(gt=0, le=1)
    controls: tuple[Literal["batter", "park", "catcher", "umpire"], ...] = ()
    network: NetworkSettings = NetworkSettings()


class Recipe(Section):
    seed: int = Field(ge=0, lt=2**31)
    location: ModelSettings
    stuff: ModelSettings
    pitching: ModelSettings
    stuff_in_pitching: float = Field(ge=0, le=1)

    @model_validator(mode="after")
    def _sees_only_what_it_may(self) -> "Recipe":
        for model, allowed in ALLOWED_INPUTS.items():
            features = self.settings(model).features
            if refused := [name for name in features if name not in allowed]:
                raise ValueError(f"the {model} model may not see {', '.join(refused)}, only {', '.join(allowed)}")
            if len(set(features)) < len(features):
                raise ValueError(f"the {model} model lists a feature twice")
        return self

    def settings(self, model: str) -> ModelSettings:
        return getattr(self, model)

    def models_changed_by(self, other: "Recipe") -> tuple[str, ...]:
        """Those whose settings differ, and Pitching whenever the Stuff that it starts from does."""
        changed = {model for model in ALLOWED_INPUTS if self.settings(model) != other.settings(model)}
        if self.stuff_in_pitching != other.stuff_in_pitching or ("stuff" in changed and self.stuff_in_pitching):
            changed.add("pitching")
        return tuple(sorted(changed))

    @classmethod
    def from_toml(cls, text: str = "", label: str = "The recipe") -> "Recipe":
        try:
            default = tomllib.loads(DEFAULT_RECIPE.read_text(encoding="utf-8"))
            return cls.model_validate(_overlay(default, tomllib.loads(text)))
        except tomllib.TOMLDecodeError as error:
            raise StockyardError(f"{label} is not valid TOML: {error}") from error
        except ValidationError as error:
            problems = "; ".join(map(_describe, error.errors()))
            raise StockyardError(f"{label}: {problems}. See docs/models.md.") from error


def _describe(error: Any) -> str:
    name = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        section = (Recipe, ModelSettings, NetworkSettings)[len(error["loc"]) - 1]
        return f"{name} is not a setting (the valid keys there are {', '.join(section.model_fields)})"
    return f"{name} {error['msg'].removeprefix('Value error, ')}".strip()


def _overlay(base: Any, changes: Any) -> Any:
    if isinstance(base, dict) and isinstance(changes, dict):
        return base | {key: _overlay(base.get(key), value) for key, value in changes.items()}
    return changes
