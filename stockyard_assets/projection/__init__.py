"""Season lines, next-season WAR and the run-prevention forecast."""
