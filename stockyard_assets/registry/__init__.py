"""A model's whole life: whether to train, the candidate, the gate, promotion and rollback."""
