"""Vocabulary, physics, the calendar, teams and zones. Nothing here touches a file or a table."""
