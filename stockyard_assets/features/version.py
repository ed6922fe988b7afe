"""The version of the models' inputs, which every bundle records."""

# Raise it whenever an input changes its meaning or its units, and ship a bundle trained on the new inputs.
# A model of another version is then refitted or set aside, and never grades them.
FEATURE_VERSION = 1
