"""The builder of the thresholds of `hybrid`, `gaussian` and `trees`."""
