"""In-season questions: one outing, and who changed."""
