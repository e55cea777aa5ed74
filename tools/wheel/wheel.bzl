"""Rules that make wheels."""

load("//tensorflow_lite:flags.bzl", "FlagInfo", "TargetInfo")
load("//third_party/python:pin.bzl", "STABLE_ABI_VERSION")
load("//tools:script.bzl", "SCRIPT_ATTRS", "run_script")

def _is_stable_abi(ctx):
    return ctx.attr._python_version[FlagInfo].value == STABLE_ABI_VERSION

def _tag(ctx):
    if not ctx.attr.extensions:
        return "py3-none-any"
    python = "cp" + ctx.attr._python_version[FlagInfo].value.replace(".", "")
    platform_tag = ctx.attr._target[TargetInfo].platform.wheel_tag

    # A system compiler links against this machine's C library, which promises nothing about another's.
    if ctx.attr._local_compiler[FlagInfo].value and platform_tag.startswith(("manylinux", "musllinux")):
        platform_tag = "linux_" + platform_tag.split("_", 3)[-1]
    return "-".join([python, "abi3" if _is_stable_abi(ctx) else python, platform_tag])

def _extension_suffix(ctx):
    if ctx.attr._target[TargetInfo].platform.os == "windows":
        return ".pyd"
    return ".abi3.so" if _is_stable_abi(ctx) else ".so"

def _python_wheel_impl(ctx):
    prefix = ctx.attr.strip_prefix + "/" if ctx.attr.strip_prefix else ""
    files = {file.short_path.removeprefix(prefix): file for file in ctx.files.srcs}
    files.update({path: target.files.to_list()[0] for target, path in ctx.attr.renamed.items()})
    extensions = {path + _extension_suffix(ctx): target.files.to_list()[0] for target, path in ctx.attr.extensions.items()}
    licenses = {name: target.files.to_list()[0] for target, name in ctx.attr.license_files.items()}

    folder = ctx.actions.declare_directory(ctx.label.name)
    request = dict(
        folder = folder.path,
        pyproject = ctx.file.pyproject.path,
        requirements = ctx.attr.requirements,
        tag = _tag(ctx),
        files = {path: file.path for path, file in files.items()},
        extensions = {path: file.path for path, file in extensions.items()},
        licenses = {name: file.path for name, file in licenses.items()},
        build_info = {path: json.decode(text) for path, text in ctx.attr.build_info.items()},
    )
    target = ctx.attr._target[TargetInfo]
    for facts in request["build_info"].values():
        facts.update(PLATFORM = target.name, INSTRUCTION_SETS = [isa.name for isa in target.instruction_sets])
    inputs = files.values() + extensions.values() + licenses.values() + ctx.files.data + [ctx.file.pyproject]
    run_script(ctx, "tools.wheel.pack", request, inputs, outputs = [folder], mnemonic = "Wheel", progress_message = "Packing %{label}")
    return [DefaultInfo(files = depset([folder]))]

python_wheel = rule(
    doc = "Makes a folder, named as the target, that holds one reproducible wheel. With no extensions it is py3-none-any.",
    implementation = _python_wheel_impl,
    attrs = SCRIPT_ATTRS | {
        "build_info": attr.string_dict(doc = "A module to generate: JSON of its constants. The version, platform and instruction sets are added."),
        "data": attr.label_list(allow_files = True, doc = "Files that `pyproject` names, such as the README."),
        "extensions": attr.label_keyed_string_dict(doc = "A python_extension: its path in the wheel, without suffix."),
        "license_files": attr.label_keyed_string_dict(allow_files = True, doc = "A file: its name in the licenses folder."),
        "pyproject": attr.label(allow_single_file = [".toml"], mandatory = True, doc = "Its [project] table is the metadata."),
        "renamed": attr.label_keyed_string_dict(allow_files = True, doc = "A file: its path in the wheel."),
        "requirements": attr.string_list(doc = "Dependencies besides those of `pyproject`."),
        "srcs": attr.label_list(allow_files = True, doc = "Files, at their workspace paths less `strip_prefix`."),
        "strip_prefix": attr.string(),
        "_local_compiler": attr.label(default = "//tensorflow_lite:local_compiler"),
        "_python_version": attr.label(default = "//tensorflow_lite:python_version"),
        "_target": attr.label(default = "//tensorflow_lite:target"),
    },
)
