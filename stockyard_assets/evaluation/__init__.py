"""Out-of-sample evaluation and the promotion gate."""
