"""A bundle is everything needed to grade: sub-models, run values, the scale and a model card. It never changes."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stockyard_assets.errors import StockyardError
from stockyard_assets.store.files import read_json, write_bytes, write_json
from stockyard_assets.store.folder import Store

if TYPE_CHECKING:
    from stockyard_assets.models.plan import Plan
    from stockyard_assets.models.sub_model import SubModel
    from stockyard_assets.pitches.run_values import RunValues

SHIPPED = Path(__file__).with_name("shipped")
CARD = "card.json"


@dataclass(frozen=True)
class Bundle:
    """Each piece loads when first used, so that reading the card does not import XGBoost."""

    folder: Path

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
        from stockyard_assets.models.sub_model import SubModel

        return {part.name: SubModel.load(self.folder / part.name) for part in PARTS}

    def describe(self) -> str:
        origin = "the shipped model" if self.is_shipped else "this folder's champion"
        return f"{origin} {self.id}, trained on {', '.join(map(str, self.seasons))}"

    def copy_to(self, folder: Path) -> Bundle:
        # The card goes last: a bundle without one is unfinished.
        for path in sorted(self.folder.rglob("*.*"), key=lambda path: path.name == CARD):
            write_bytes(folder / path.relative_to(self.folder), path.read_bytes())
        return Bundle(folder)


def bundle_folder(store: Store, bundle_id: str) -> Path:
    return store.models / "bundles" / bundle_id


def find_champion(store: Store) -> Bundle | None:
    champion_id = store.champion_id()
    return Bundle(bundle_folder(store, champion_id)) if champion_id else None


def champion_or_shipped(store: Store) -> Bundle:
    return find_champion(store) or Bundle(SHIPPED)


def ensure_champion(store: Store) -> Bundle:
    """The champion. A folder that has trained none adopts the shipped bundle."""
    if champion := find_champion(store):
        return champion
    shipped = Bundle(SHIPPED)
    return promote(store, shipped.copy_to(bundle_folder(store, shipped.id)))


def promote(store: Store, bundle: Bundle) -> Bundle:
    if store.champion_id() != bundle.id:
        write_json(store.champion_pointer, {"history": [*store.champion_history(), bundle.id]})
    return bundle


def roll_back(store: Store) -> Bundle:
    history = store.champion_history()
    if len(history) < 2:
        raise StockyardError("There is no earlier champion to go back to.")
    write_json(store.champion_pointer, {"history": history[:-1]})
    return Bundle(bundle_folder(store, history[-2]))
