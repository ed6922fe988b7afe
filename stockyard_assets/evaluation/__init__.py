"""Out-of-sample evaluation."""
