"""A text file that says what each selected op costs in the wheel."""

load("//tools:script.bzl", "SCRIPT_ATTRS", "run_script")

def _size_report_impl(ctx):
    objects = [
        file
        for linker_input in ctx.attr.library[CcInfo].linking_context.linker_inputs.to_list()
        for library in linker_input.libraries
        for file in library.objects or library.pic_objects or []
    ]
    output = ctx.actions.declare_file(ctx.label.name + ".txt")
    request = dict(
        entries = ctx.attr.entries,
        objects = [file.path for file in objects],
        output = output.path,
        wheel = ctx.file.wheel.path,
    )
    run_script(ctx, "tools.selection.size_report", request, objects + [ctx.file.wheel], outputs = [output], mnemonic = "SizeReport")
    return [DefaultInfo(files = depset([output]))]

size_report = rule(
    implementation = _size_report_impl,
    attrs = SCRIPT_ATTRS | {
        "entries": attr.string_dict(doc = "A row's label: the C++ function whose cost it shows."),
        "library": attr.label(providers = [CcInfo], doc = "All that the extension is linked from."),
        "wheel": attr.label(allow_single_file = True),
    },
)
