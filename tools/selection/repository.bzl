"""The repository that holds the selected (op, type) pairs. It reads the models again whenever one changes."""

load("//third_party/python:workspace.bzl", "build_python")

def _select(ctx, models, ops, graph):
    root = ctx.workspace_root
    for model in json.decode(models):
        ctx.watch(model)

    # Bazel mangles arguments and variables that are not ASCII, but not files or links.
    ctx.file("models.json", models, legacy_utf8 = False)
    ctx.symlink(root.get_child("tools"), "tools")
    ctx.symlink(build_python(ctx), "python")
    result = ctx.execute(["./python", "-BES", "-m", "tools.selection", "models.json", ops] + (["graph"] if graph else []))
    ctx.delete("tools")
    if result.return_code:
        fail("{}\nMend that, or choose again with ./configure --models".format(result.stderr.strip()))
    answer = json.decode(result.stdout)
    for table in answer["tables"]:
        ctx.watch(root.get_child(table))
    return answer["pairs"]

def _selection_impl(ctx):
    models = ctx.getenv("TAILOR_MODEL_FILES") or "[]"
    ops = ctx.getenv("TAILOR_OPS") or ""
    everything = ops == "all" or (models == "[]" and not ops)
    graph = ctx.getenv("TAILOR_GRAPH") == "yes"
    ctx.file("BUILD", "")
    ctx.file("pairs.bzl", "GRAPH = {}\nPAIRS = {}\n".format(graph, None if everything else _select(ctx, models, ops, graph)))

selection_repository = repository_rule(implementation = _selection_impl)
