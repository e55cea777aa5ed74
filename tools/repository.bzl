"""Runs programs from repository rules."""

load("//third_party/python:workspace.bzl", "build_python")

def execute(ctx, arguments):
    """Every --repo_env would be inherited, and Linux starts no program whose variable is over 128 kB."""
    return ctx.execute(arguments, environment = {"TAILOR_MODEL_FILES": ""})

def ask_module(ctx, module, request, remedy):
    """Runs `python -m module FILE`, where the file holds `request` as JSON, and returns the JSON that it prints."""

    # Bazel mangles arguments, variables and output that are not ASCII, but not files or links.
    ctx.file("request.json", json.encode(request), legacy_utf8 = False)
    ctx.symlink(ctx.workspace_root.get_child("tools"), "tools")
    ctx.symlink(build_python(ctx), "python")
    result = execute(ctx, ["./python", "-BES", "-m", module, "request.json"])
    ctx.delete("tools")
    if result.return_code:
        fail("{}\nMend that, or {}".format(result.stderr.strip(), remedy))
    ctx.file("answer.json", result.stdout, legacy_utf8 = False)
    return json.decode(ctx.read("answer.json"))

def wrapper_script(*words):
    """A script that runs a command with its own arguments added."""
    quoted = ["'{}'".format(str(word).replace("'", "'\\''")) for word in words]
    return "#!/bin/sh\nexec {} \"$@\"\n".format(" ".join(quoted))
