"""Season lines, and one system that projects rates, innings and WAR before and during a season."""
