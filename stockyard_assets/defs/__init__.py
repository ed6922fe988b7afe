"""Dagster assets, checks, jobs and schedules."""

import warnings

import dagster as dg

# Single-run backfills are in beta, and partitioned checks in preview. The pin below Dagster 1.14 guards both.
warnings.filterwarnings("ignore", category=dg.BetaWarning)
warnings.filterwarnings("ignore", category=dg.PreviewWarning)
