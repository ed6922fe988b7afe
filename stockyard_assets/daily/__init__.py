"""In-season questions: one outing, who changed, and what if."""
