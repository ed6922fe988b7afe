"""From Savant's rows to model inputs, outcomes and run values."""
