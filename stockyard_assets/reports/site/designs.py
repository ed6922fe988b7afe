"""Ranked design advice for the staffs that the settings name. At a second a pitcher, a whole league is too slow."""

from stockyard_assets.advice.design.ranking import rank_changes
from stockyard_assets.advice.pitcher_season import PitcherSeason
from stockyard_assets.advice.reference import Reference
from stockyard_assets.baseball.teams import spellings_of
from stockyard_assets.baseball.vocabulary import ONLY_REGULAR
from stockyard_assets.check_result import CheckResult
from stockyard_assets.grades.scale import MIN_UNIT_PITCHES
from stockyard_assets.grades.seasons import stored_recalibration
from stockyard_assets.models.bundle import Bundle
from stockyard_assets.reports.advice_tables import Records, design_records
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.features import PITCH_FEATURES
from stockyard_assets.store.tables.grades import GAME_GRADES, PITCHER_GRADES, PLUS_SCALE_CONSTANTS


def staff_designs(store: Store, bundle: Bundle, reference: Reference, season: int) -> dict[int, Records]:
    """By pitcher, worded as `stockyard design` prints it."""
    on_staffs = {pitcher for team in Settings.load(store).design_teams for pitcher in _staff(store, season, team)}
    pitchers = store.read(PITCHER_GRADES, season, ["pitcher", "name", "pitches"])
    pitchers = pitchers[pitchers["pitcher"].isin(on_staffs) & (pitchers["pitches"] >= MIN_UNIT_PITCHES)]
    if pitchers.empty:
        return {}
    names = pitchers.set_index("pitcher")["name"]
    pitches = store.read(PITCH_FEATURES, season, where=[*ONLY_REGULAR, ("pitcher", "in", list(names.index))])
    context = bundle, store.read(PLUS_SCALE_CONSTANTS, season), stored_recalibration(store, bundle, season), reference
    return {
        int(pitcher): design_records(rank_changes(PitcherSeason(names[pitcher], his, *context)))
        for pitcher, his in pitches.groupby("pitcher")
    }


def check_teams(store: Store, season: int) -> CheckResult:
    if unknown := [team for team in Settings.load(store).design_teams if not _staff(store, season, team)]:
        return CheckResult(False, f"no one pitched for {', '.join(unknown)}, so --design-teams gave them no advice")
    return CheckResult(True, "every team was found")


def _staff(store: Store, season: int, team: str) -> set[int]:
    games = store.read(GAME_GRADES, season, ["pitcher", "team"], ONLY_REGULAR)
    return set(games.loc[games["team"].str.upper().isin(spellings_of(team)), "pitcher"])
