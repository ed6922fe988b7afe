"""Surrogate models and the SHAP units that explain each grade."""
