"""Runs one of our Python modules as a build action."""

SCRIPT_ATTRS = {
    "_libraries": attr.label_list(default = ["@tomli", "@zopfli"]),
    "_modules": attr.label(default = "//tools:action_modules"),
    "_python": attr.label(default = "@build_python//:python", allow_single_file = True),
}

def run_script(ctx, module, request, inputs, **kwargs):
    """Runs `python -m module FILE`, where the file holds `request` as JSON. The rule must have SCRIPT_ATTRS."""
    request_file = ctx.actions.declare_file(ctx.label.name + ".json")
    ctx.actions.write(request_file, json.encode(request))
    folders = [library.label.workspace_root for library in ctx.attr._libraries]
    ctx.actions.run(
        executable = ctx.file._python,
        arguments = ["-m", module, request_file.path],
        env = {"PATH": "/bin:/usr/bin", "PYTHONPATH": ":".join(folders)},
        inputs = inputs + ctx.files._modules + ctx.files._libraries + [request_file],
        **kwargs
    )
