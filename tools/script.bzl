"""Runs one of our Python modules as a build action."""

SCRIPT_ATTRS = {
    "_modules": attr.label(default = "//tools:action_modules"),
    "_python": attr.label(default = "@build_python//:python", allow_single_file = True),
    "_tomli": attr.label(default = "@tomli"),
}

def run_script(ctx, module, request, inputs, **kwargs):
    """Runs `python -m module FILE`, where the file holds `request` as JSON. The rule must have SCRIPT_ATTRS."""
    request_file = ctx.actions.declare_file(ctx.label.name + ".json")
    ctx.actions.write(request_file, json.encode(request))
    ctx.actions.run(
        executable = ctx.file._python,
        arguments = ["-m", module, request_file.path],
        env = {"PATH": "/bin:/usr/bin", "PYTHONPATH": ctx.attr._tomli.label.workspace_root},
        inputs = inputs + ctx.files._modules + ctx.files._tomli + [request_file],
        **kwargs
    )
