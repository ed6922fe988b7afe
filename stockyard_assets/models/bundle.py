"""A bundle is everything needed to grade: sub-models, run values, the scale and a model card. It never changes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stockyard_assets.baseball.teams import MLB
from stockyard_assets.errors import StockyardError
from stockyard_assets.features import version
from stockyard_assets.store.damage import reading
from stockyard_assets.store.files import read_json, write_bytes
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings

if TYPE_CHECKING:
    from stockyard_assets.models.plan import Plan
    from stockyard_assets.models.sub_model import SubModel
    from stockyard_assets.pitches.run_values import RunValues

SHIPPED = Path(__file__).with_name("shipped")
CARD = "card.json"
# What the first release shipped. Cards of that release do not record it.
FIRST_SHIPPED_ID = "shipped-07d7ebbe531f"


@dataclass(frozen=True)
class Bundle:
    """Each piece loads when first used, so that reading the card does not import XGBoost."""

    folder: Path
    fallback_reason: str = ""
    """Why this bundle is used, where another would be expected."""

    @cached_property
    def card(self) -> dict[str, Any]:
        return read_json(self.folder / CARD)

    @property
    def id(self) -> str:
        return self.card["id"]

    @property
    def seasons(self) -> list[int]:
        return self.card["plan"]["seasons"]

    @property
    def is_shipped(self) -> bool:
        return self.card["shipped"]

    @property
    def shipped_at_the_time(self) -> str:
        """The id of the bundle that the package shipped when this one was made."""
        return self.id if self.is_shipped else self.card.get("shipped_at_the_time", FIRST_SHIPPED_ID)

    @property
    def feature_mismatch(self) -> str | None:
        """Says so, if the bundle was trained on other features than this Stockyard builds."""
        if (trained_on := self.card.get("feature_version", 1)) == version.FEATURE_VERSION:
            return None
        return (
            f"Model {self.id} was trained on version {trained_on} of the features, "
            f"and this Stockyard builds version {version.FEATURE_VERSION}."
        )

    @property
    def serves_devices(self) -> bool:
        """The first release's bundles have no estimates of an arm angle or a seam shift."""
        return "estimators" in read_json(self.folder / "stuff_model" / "model.json")

    @property
    def surrogates(self) -> Path:
        return self.folder / "surrogates"

    @property
    def fidelity_file(self) -> Path:
        return self.surrogates / "fidelity.json"

    @cached_property
    def plan(self) -> Plan:
        from stockyard_assets.models.plan import Plan

        return Plan.model_validate(self.card["plan"])

    @cached_property
    def run_values(self) -> RunValues:
        from stockyard_assets.pitches.run_values import RunValues

        return RunValues.from_json(read_json(self.folder / "run_values.json"))

    @cached_property
    def sub_models(self) -> dict[str, SubModel]:
        from stockyard_assets.models.plan import PARTS

        if self.feature_mismatch:
            raise StockyardError(
                f"{self.feature_mismatch} `stockyard run` refits it, or falls back on the shipped one."
            )
        return {part.name: load_sub_model(self.folder / part.name) for part in PARTS}

    def describe(self) -> str:
        origin = "the shipped model" if self.is_shipped else "this folder's champion"
        return f"{origin} {self.id}, trained on {', '.join(map(str, self.seasons))}{self.fallback_reason}"

    def copy_to(self, folder: Path) -> Bundle:
        # The card goes last: a bundle without one is unfinished.
        for path in sorted(self.folder.rglob("*.*"), key=lambda path: path.name == CARD):
            write_bytes(folder / path.relative_to(self.folder), path.read_bytes())
        return Bundle(folder)


def load_sub_model(folder: Path) -> SubModel:
    from stockyard_assets.models.sub_model import SubModel

    with reading(folder):
        return SubModel.load(folder)


def shipped_bundle() -> Bundle:
    return Bundle(SHIPPED)


def bundle_folder(store: Store, bundle_id: str) -> Path:
    return store.models / "bundles" / bundle_id


def candidate_folder(store: Store, plan_id: str) -> Path:
    return store.models / "candidates" / plan_id


def find_champion(store: Store) -> Bundle | None:
    champion_id = store.champion_id()
    return Bundle(bundle_folder(store, champion_id)) if champion_id else None


def champion_or_shipped(store: Store) -> Bundle:
    return find_champion(store) or shipped_bundle()


def is_in_sample(store: Store, season: int) -> bool:
    """Whether the model trained on this folder's pitches of the season. Another league's are never its own."""
    return season in champion_or_shipped(store).seasons and Settings.load(store).league == MLB


def bundle_for_new_pitches(store: Store, from_devices: bool = False) -> Bundle:
    """For features that are built afresh, which an upgrade may have changed before any run could refit the champion."""
    bundle = shipped_bundle() if store.simulated else champion_or_shipped(store)
    if bundle.feature_mismatch:
        return Bundle(SHIPPED, f", since the champion {bundle.id} was trained on another version of the features")
    if from_devices and not bundle.serves_devices:
        return Bundle(SHIPPED, f", since the champion {bundle.id} cannot estimate what a device does not measure")
    return bundle
