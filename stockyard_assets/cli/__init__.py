"""The stockyard command."""
