"""One adapter for each source, and the one reader that hands each sheet to its adapter."""
