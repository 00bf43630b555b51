"""What scripts/rebuild-models makes its data with."""
