"""Which bundle grades: promotion, adoption and rollback. `models/champion.json` is written only here."""

import shutil
from contextlib import suppress
from pathlib import Path

from stockyard_assets.baseball.teams import MLB
from stockyard_assets.check_result import CheckResult
from stockyard_assets.errors import StockyardError
from stockyard_assets.models.bundle import CARD, Bundle, bundle_folder, find_champion, shipped_bundle
from stockyard_assets.registry.verdicts import read_verdicts
from stockyard_assets.store.damage import DamagedFileError
from stockyard_assets.store.files import move, read_derived_json, write_json
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings


def why_unusable(store: Store, bundle: Bundle) -> str | None:
    """Why the bundle may not grade this folder, if it may not."""
    if not bundle.is_shipped and (league := Settings.load(store).league) != MLB:
        return f"Model {bundle.id} was trained here, and a folder of the league {league} grades with the shipped model."
    return bundle.feature_mismatch


def ensure_champion(store: Store) -> Bundle:
    """The champion. A folder that has none, or none that may grade, adopts the shipped bundle."""
    champion = find_champion(store)
    return champion if champion and not why_unusable(store, champion) else adopt(store)


def promote(store: Store, bundle: Bundle) -> Bundle:
    finish_rollback(store)
    if store.champion_id() != bundle.id:
        write_json(store.champion_pointer, {"history": [*store.champion_history(), bundle.id]})
    return bundle


def adopt(store: Store, bundle_id: str | None = None) -> Bundle:
    """Make the shipped bundle the champion, or one that has been the champion before."""
    shipped = shipped_bundle()
    if bundle_id in (None, shipped.id):
        return promote(store, shipped.copy_to(bundle_folder(store, shipped.id)))
    stored = {card.parent.name: Bundle(card.parent) for card in sorted(store.models.glob(f"bundles/*/{CARD}"))}
    if bundle_id not in stored:
        raise StockyardError(f"There is no model {bundle_id}. This folder has {', '.join(stored) or 'none'}.")
    return promote(store, _require_usable(store, stored[bundle_id]))


def admit(store: Store, candidate: Bundle) -> Bundle:
    """Move a candidate that has passed every check among the bundles, and make it the champion."""
    folder = bundle_folder(store, candidate.id)
    folder.parent.mkdir(exist_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
    move(candidate.folder, folder)
    return promote(store, Bundle(folder))


def roll_back(store: Store) -> tuple[Bundle, str]:
    """The restored champion, and the id of the one that it replaces.

    Until `finish_rollback`, calling this again repeats the same step. So a rollback that was interrupted while it
    regraded can be run again, and does not go back a second champion.
    """
    history = read_derived_json(_rollback_file(store)) or store.champion_history()
    if len(history) < 2:
        raise StockyardError("There is no earlier champion to go back to.")
    restored = _require_usable(store, Bundle(bundle_folder(store, history[-2])))
    write_json(_rollback_file(store), history)
    write_json(store.champion_pointer, {"history": history[:-1]})
    return restored, history[-1]


def finish_rollback(store: Store) -> None:
    _rollback_file(store).unlink(missing_ok=True)


def former_champion(store: Store) -> Bundle | None:
    """The champion before this one, if its card can still be read."""
    for bundle_id in store.champion_history()[-2:-1]:
        with suppress(DamagedFileError):
            if (bundle := Bundle(bundle_folder(store, bundle_id))).card:
                return bundle
    return None


def check_up_to_date(store: Store, champion: Bundle) -> CheckResult:
    shipped, former = shipped_bundle(), former_champion(store)
    if champion.is_shipped and former and not former.is_shipped and (mismatch := former.feature_mismatch):
        return CheckResult(False, f"{mismatch} The shipped model grades in its place, until one is trained again.")
    if shipped.id in (champion.shipped_at_the_time, f"shipped-{champion.id}") or store.simulated:
        return CheckResult(True, "Stockyard ships no newer model for this folder")
    return CheckResult(
        False,
        f"Stockyard now ships a model, {shipped.id}, that is newer than the champion, {champion.id}. "
        "`stockyard adopt` regrades with it, and `stockyard rollback` undoes that.",
    )


def model_status(store: Store, model_id: str) -> str:
    """What has become of a model, in a sentence."""
    if model_id == (champion := store.champion_id()):
        return "CHAMPION: grades come from this model."
    verdict = next((v for v in reversed(read_verdicts(store)) if v.candidate == model_id), None)
    state = "CANDIDATE, not yet judged" if verdict is None else "FORMER CHAMPION" if verdict.passed else "REJECTED"
    if model_id.startswith("shipped"):
        state = "SHIPPED"
    return f"{state}: grades come from {champion or 'the shipped model'}."


def _require_usable(store: Store, bundle: Bundle) -> Bundle:
    if reason := why_unusable(store, bundle):
        raise StockyardError(f"{reason} It cannot be the champion.")
    return bundle


def _rollback_file(store: Store) -> Path:
    """Holds the history as it was before an unfinished rollback."""
    return store.models / "rollback.json"
