"""The MLB Stats API: schedules, players and season lines."""
