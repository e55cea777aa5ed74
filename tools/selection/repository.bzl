"""The repository that holds the selected (op, type) pairs. It reads the models again whenever one changes."""

load("//tools:repository.bzl", "ask_module")

def _models(ctx):
    return json.decode(ctx.getenv("TAILOR_MODEL_FILES") or "[]")

def _model_links_impl(ctx):
    ctx.file("BUILD", "")
    for number, model in enumerate(_models(ctx)):
        ctx.symlink(model, str(number))

# Watched as one tree, the models cost linear time. Each ctx.watch takes longer than the one before.
_model_links = repository_rule(implementation = _model_links_impl)

def _select(ctx, **request):
    ctx.watch_tree(ctx.path(Label("@model_links//:BUILD")).dirname)
    answer = ask_module(ctx, "tools.selection", request, "choose again with ./configure --models")
    for table in answer["tables"]:
        ctx.watch(ctx.workspace_root.get_child(table))
    return answer["pairs"]

def _selection_impl(ctx):
    models = _models(ctx)
    ops = ctx.getenv("TAILOR_OPS") or ""
    graph = ctx.getenv("TAILOR_GRAPH") == "yes"
    everything = ops == "all" or not (models or ops)
    pairs = None if everything else _select(ctx, models = models, ops = ops, graph = graph)
    ctx.file("BUILD", "")
    ctx.file("pairs.bzl", "GRAPH = {}\nPAIRS = {}\n".format(graph, pairs))

_selection = repository_rule(implementation = _selection_impl)

def selection_repositories():
    _model_links(name = "model_links")
    _selection(name = "selection")
