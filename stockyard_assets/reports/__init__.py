"""Cards, plots and the static season report."""
