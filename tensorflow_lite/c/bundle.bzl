"""Lays out a C library as its users install it."""

def _c_bundle_impl(ctx):
    folder = ctx.actions.declare_directory(ctx.label.name)
    files = {"lib/" + file.basename: file for file in ctx.files.library}
    files.update({"include/" + file.short_path.partition("/include/")[2]: file for file in ctx.files.headers})
    files.update({"licenses/" + file.basename: file for file in ctx.files.license_files})
    arguments = ctx.actions.args()
    for path, file in files.items():
        arguments.add_all([file, folder.path + "/" + path])
    ctx.actions.run_shell(
        arguments = [arguments],
        command = 'while [ $# -gt 0 ]; do mkdir -p "${2%/*}" && cp "$1" "$2" || exit; shift 2; done',
        inputs = files.values(),
        outputs = [folder],
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([folder]))]

c_bundle = rule(
    doc = "Makes a folder, named as the target, with lib/, include/ and licenses/.",
    implementation = _c_bundle_impl,
    attrs = {
        "headers": attr.label_list(allow_files = True, doc = "Files below a folder named include."),
        "library": attr.label(),
        "license_files": attr.label_list(allow_files = True),
    },
)
