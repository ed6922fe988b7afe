"""Baseball Savant: its files, its service, and its rows translated into pitches."""
