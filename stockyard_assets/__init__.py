"""Stockyard: pitch grades, explanations and projections. Notebooks start at `stockyard_assets.api`."""
