"""Whether this run trains, and what."""

from contextlib import suppress

from stockyard_assets.baseball.calendar import today
from stockyard_assets.baseball.teams import MLB
from stockyard_assets.baseball.vocabulary import REGULAR_SEASON
from stockyard_assets.errors import StockyardError
from stockyard_assets.features import version
from stockyard_assets.models.bundle import Bundle, champion_or_shipped, shipped_bundle
from stockyard_assets.models.plan import MIN_TRAINING_PITCHES, Plan
from stockyard_assets.models.recipe import Recipe
from stockyard_assets.pitches.coverage import season_coverage
from stockyard_assets.pitches.eligibility import GRADED
from stockyard_assets.registry.champions import former_champion, why_unusable
from stockyard_assets.registry.decision import TrainingDecision
from stockyard_assets.registry.verdicts import read_verdicts
from stockyard_assets.store.folder import Store
from stockyard_assets.store.settings import Settings
from stockyard_assets.store.tables.features import PITCH_FEATURES
from stockyard_assets.store.tables.pitches import PITCH_COUNTS


def decide(
    store: Store, challenger: Recipe | None = None, retrain: bool = False, hold: bool = False
) -> TrainingDecision:
    champion, asked = champion_or_shipped(store), challenger is not None or retrain
    unusable = why_unusable(store, champion)
    is_own, preface = not (champion.is_shipped or unusable), f"{unusable} " if unusable else ""

    def keep(reason: str) -> TrainingDecision:
        grader = shipped_bundle() if unusable else champion
        return TrainingDecision(reason=f"{preface}{reason} Grades come from {grader.describe()}.")

    if hold:
        return keep("This run trains nothing.")
    if obstacle := why_not_train(store):
        if asked:
            raise StockyardError(obstacle)
        return keep(obstacle)
    seasons = training_seasons(store)
    if not asked and is_own and tuple(champion.seasons) == seasons:
        return keep("The training seasons have not changed.")
    plan = Plan.of(store, challenger or _own_recipe(store, champion), seasons)
    if is_own and plan.id == champion.id:
        return keep("The champion already has this recipe and these pitches.")
    if not asked and _was_settled(store, plan):
        return keep("These seasons were tried already; `stockyard retrain` tries again.")
    reason = f"{preface}A model is trained on {', '.join(map(str, seasons))}."
    return TrainingDecision(reason=reason, plan=plan, verdicts_before=len(read_verdicts(store)))


def _own_recipe(store: Store, champion: Bundle) -> Recipe:
    """The champion's, or that of a model that was set aside for its features. Otherwise the default."""
    former = former_champion(store)
    bundle = former if champion.is_shipped and former and former.feature_mismatch else champion
    # An old recipe may name an input that no longer exists.
    with suppress(ValueError):
        if not bundle.is_shipped:
            return bundle.plan.recipe
    return Recipe.from_toml()


def _was_settled(store: Store, plan: Plan) -> bool:
    """A rejection, a rollback or an adoption stands until the pitches or the features change.

    Another recipe's rejection settles nothing.
    """
    relevant = [v for v in read_verdicts(store) if v.passed or v.kind == "refresh" or v.candidate == plan.id]
    now = (plan.seasons, plan.data, version.FEATURE_VERSION)
    return any((verdict.seasons, verdict.data, verdict.feature_version) == now for verdict in relevant[-1:])


def training_seasons(store: Store) -> tuple[int, ...]:
    stored, named = store.seasons(PITCH_FEATURES), Settings.load(store).train_seasons
    if absent := [season for season in named if season not in stored]:
        raise StockyardError(
            f"--train-seasons names {absent[0]}, which has no pitches. Load it, or name other seasons."
        )
    return tuple(sorted(named) or [season for season in stored if season_coverage(store, season, today()).complete])


def why_not_train(store: Store) -> str | None:
    if (league := Settings.load(store).league) != MLB:
        return f"This folder's league is {league}, and models are trained only on MLB's pitches."
    if not (seasons := training_seasons(store)):
        return "No complete season is stored, so there is nothing to train on."
    counts = store.read(PITCH_COUNTS, seasons)
    graded = counts[(counts["status"] == GRADED) & (counts["game_type"] == REGULAR_SEASON)].set_index("season")
    pitches = graded["pitches"].reindex(seasons, fill_value=0)
    if pitches.sum() < MIN_TRAINING_PITCHES:
        return f"The training seasons hold {pitches.sum():,} pitches, and training needs {MIN_TRAINING_PITCHES:,}."
    if pitches.min() < MIN_TRAINING_PITCHES / 2:
        return f"{pitches.idxmin()} holds {pitches.min():,} pitches, too few for a training season."
    return None


def plan_to_study(store: Store) -> Plan:
    """The champion's recipe on today's training seasons."""
    if obstacle := why_not_train(store):
        raise StockyardError(f"The depth study needs training seasons. {obstacle}")
    return Plan.of(store, _own_recipe(store, champion_or_shipped(store)), training_seasons(store))
