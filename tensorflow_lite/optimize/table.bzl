"""The graph rewrites, in the order in which they run."""

REWRITES = []
