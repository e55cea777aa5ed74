"""The repository that holds the selected (op, type) pairs."""

def _selection_impl(ctx):
    ctx.file("BUILD", "")
    ctx.file("pairs.bzl", "PAIRS = None\n")

selection_repository = repository_rule(implementation = _selection_impl)
