"""From a bundle's probabilities to run values and the plus scale."""
