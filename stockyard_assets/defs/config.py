"""What the launchpad can ask of a run's training."""

import dagster as dg
from pydantic import Field

EXAMPLE_RECIPE = "[location]\ndepth = 6\n"


class TrainingConfig(dg.Config):
    recipe: str | None = Field(
        default=None, description=f"A challenger: what it changes in the default recipe, as TOML: {EXAMPLE_RECIPE!r}"
    )
    retrain: bool = Field(default=False, description="Refit the champion's recipe on today's pitches.")
    hold: bool = Field(default=False, description="Keep the champion, whatever has changed.")
