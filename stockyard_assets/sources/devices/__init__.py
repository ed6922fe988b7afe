"""Tracking devices' exports: TrackMan, Yakkertech and Rapsodo."""
