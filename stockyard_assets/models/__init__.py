"""Recipes, the sub-models that they train, and bundles."""
