"""The checks that scripts/check runs."""
