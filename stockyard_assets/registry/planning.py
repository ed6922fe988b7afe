"""Whether this run trains, and what."""

from stockyard_assets.baseball.calendar import today
from stockyard_assets.baseball.vocabulary import REGULAR_SEASON
from stockyard_assets.errors import StockyardError
from stockyard_assets.models.bundle import champion_or_shipped
from stockyard_assets.models.plan import MIN_TRAINING_PITCHES, Intent, Plan
from stockyard_assets.models.recipe import Recipe
from stockyard_assets.pitches.coverage import season_coverage
from stockyard_assets.pitches.eligibility import GRADED
from stockyard_assets.registry.verdicts import read_verdicts
from stockyard_assets.store.fingerprints import content_digest, digest
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.features import PITCH_FEATURES
from stockyard_assets.store.tables.pitches import PITCH_COUNTS, PITCHES


def decide(store: Store, challenger: Recipe | None = None, retrain: bool = False, hold: bool = False) -> Intent:
    champion, asked = champion_or_shipped(store), challenger is not None or retrain

    def keep(reason: str) -> Intent:
        return Intent(plan=champion.plan, trains=False, reason=f"{reason} Grades come from {champion.describe()}.")

    if hold:
        return keep("This run trains nothing.")
    seasons = training_seasons(store)
    if shortage := _shortage(store, seasons):
        if asked:
            raise StockyardError(shortage)
        return keep(shortage)
    if not asked and not champion.is_shipped and champion.plan.seasons == seasons:
        return keep("The training seasons have not changed.")
    recipe = challenger or (Recipe.from_toml() if champion.is_shipped else champion.plan.recipe)
    plan = Plan.of(recipe, seasons, digest([content_digest(store.path(PITCHES, season)) for season in seasons]))
    if plan.id == champion.id and not champion.is_shipped:
        return keep("The champion already has this recipe and these pitches.")
    if not asked and _was_settled(store, plan):
        return keep("These seasons were tried already; `stockyard retrain` tries again.")
    return Intent(plan=plan, trains=True, reason=f"Training on {', '.join(map(str, seasons))}.")


def _was_settled(store: Store, plan: Plan) -> bool:
    """A rejection or a rollback stands until the pitches change. Another recipe's rejection settles nothing."""
    relevant = [v for v in read_verdicts(store) if v.passed or v.kind == "refresh" or v.candidate == plan.id]
    return any((verdict.seasons, verdict.data) == (plan.seasons, plan.data) for verdict in relevant[-1:])


def training_seasons(store: Store) -> tuple[int, ...]:
    stored, named = store.seasons(PITCH_FEATURES), Settings.load(store).train_seasons
    if absent := [season for season in named if season not in stored]:
        raise StockyardError(
            f"--train-seasons names {absent[0]}, which has no pitches. Load it, or name other seasons."
        )
    return tuple(sorted(named) or [season for season in stored if season_coverage(store, season, today()).complete])


def _shortage(store: Store, seasons: tuple[int, ...]) -> str | None:
    if not seasons:
        return "No complete season is stored, so there is nothing to train on."
    counts = store.read(PITCH_COUNTS, seasons)
    graded = counts[(counts["status"] == GRADED) & (counts["game_type"] == REGULAR_SEASON)].set_index("season")
    pitches = graded["pitches"].reindex(seasons, fill_value=0)
    if pitches.sum() < MIN_TRAINING_PITCHES:
        return f"The training seasons hold {pitches.sum():,} pitches, and training needs {MIN_TRAINING_PITCHES:,}."
    if pitches.min() < MIN_TRAINING_PITCHES / 2:
        return f"{pitches.idxmin()} holds {pitches.min():,} pitches, too few for a training season."
    return None
