"""Dagster assets, checks, jobs and schedules."""

import warnings

import dagster as dg

# Single-run backfills are marked beta. The pin below Dagster 1.14 is what guards against their changing.
warnings.filterwarnings("ignore", category=dg.BetaWarning)
