"""The macros that declare our C++ targets. The flags behind each feature are in //toolchains:config.bzl."""

load(":platforms.bzl", "INSTRUCTION_SETS", "ISA_NAMES")

_BASE_SETS = [isa.base for sets in INSTRUCTION_SETS.values() for isa in sets]

def tailor_library(name, hot = False, exceptions = False, features = [], **kwargs):
    """A cc_library that is optimised for size.

    Args:
      name: the target's name.
      hot: optimise for speed instead.
      exceptions: compile with exceptions and RTTI, as bindings must be.
      features: as for cc_library.
      **kwargs: as for cc_library.
    """
    native.cc_library(
        name = name,
        features = features + (["hot"] if hot else []) + (["exceptions"] if exceptions else []),
        linkstatic = True,
        **kwargs
    )

def tailor_test(name, deps = [], size = "small", **kwargs):
    """A doctest program. Its sources include "doctest/doctest.h" and have no main function."""
    native.cc_test(
        name = name,
        size = size,
        features = ["exceptions"],
        deps = deps + ["//third_party/doctest:main", "@doctest"],
        **kwargs
    )

def kernel_library(name, srcs, hdrs = [], deps = [], dot = False, copts = [], **kwargs):
    """A library whose sources are compiled once for each selected instruction set, with TAILOR_ISA naming the set.

    The linker keeps one copy of an inline function, and might keep the widest set's. So the sources define only
    functions that are in the set's namespace, have internal linkage or are inlined; tests/build checks the objects.

    Args:
      name: the target's name.
      srcs: the sources to compile for each set.
      hdrs: the interface, which is the same for every set.
      deps: as for cc_library.
      dot: the kernels use integer dot products. Without, they are compiled only for the base sets.
      copts: as for cc_library.
      **kwargs: passed to the library that gathers the sets.
    """
    deps = {native.package_relative_label(dep): None for dep in deps + ["//tensorflow_lite/kernels:simd"]}.keys()
    variants = []
    for isa in ISA_NAMES:
        if not dot and isa not in _BASE_SETS:
            continue
        variant = "{}.{}".format(name, isa)
        tailor_library(
            name = variant,
            srcs = srcs,
            hdrs = hdrs,
            copts = copts,
            features = ["isa_" + isa],
            hot = True,
            implementation_deps = [dep for dep in [Label("@highway")] if dep not in deps],
            local_defines = ["TAILOR_ISA=" + isa, "HWY_COMPILE_ONLY_STATIC", "HWY_DISABLE_PCLMUL_AES"],
            tags = ["manual"],
            visibility = ["//visibility:private"],
            deps = deps,
        )
        condition = "//tensorflow_lite:{}_{}".format("selects" if dot else "builds_on", isa)
        variants += select({condition: [variant], "//conditions:default": []})
    tailor_library(name = name, hdrs = hdrs, deps = deps + variants, **kwargs)

def _export_list_impl(ctx):
    if ctx.attr.apple:
        text = "".join(["_{}\n".format(pattern) for pattern in ctx.attr.patterns])
    else:
        text = "{ global: %s; local: *; };\n" % "; ".join(ctx.attr.patterns)
    ctx.actions.write(ctx.outputs.out, text)

_export_list = rule(
    implementation = _export_list_impl,
    attrs = {"apple": attr.bool(), "out": attr.output(), "patterns": attr.string_list()},
)

def _by_os(linux, macos, windows):
    return select({"@platforms//os:macos": macos, "@platforms//os:windows": windows, "//conditions:default": linux})

def _link_shared(name, deps, exports, file_name, linkopts, **kwargs):
    exports_file = name + ".exports"
    _export_list(name = name + "_exports", out = exports_file, apple = _by_os(False, True, False), patterns = exports)
    native.cc_shared_library(
        name = name,
        additional_linker_inputs = [exports_file, "//toolchains:warm_up"],
        shared_lib_name = file_name,
        user_link_flags = linkopts + _by_os(
            linux = ["-Wl,--version-script,$(location {})".format(exports_file)],
            macos = ["-Wl,-exported_symbols_list,$(location {})".format(exports_file)],
            windows = [],
        ),
        deps = deps + [Label("//toolchains:memory_functions")],
        **kwargs
    )

def shared_library(name, deps, exports, **kwargs):
    """Links libNAME.so, libNAME.dylib or NAME.dll.

    Args:
      name: the library's name, without prefix or suffix.
      deps: the libraries that define the exported functions, with default visibility (dllexport on Windows).
      exports: patterns of the C names to export, such as "TfLite*". Everything else is local.
      **kwargs: as for cc_shared_library.
    """
    so, dylib = "lib{}.so".format(name), "lib{}.dylib".format(name)
    linkopts = _by_os(["-Wl,-soname," + so, "-Wl,-z,defs"], ["-Wl,-install_name,@rpath/" + dylib], [])
    _link_shared(name, deps, exports, _by_os(so, dylib, name + ".dll"), linkopts, **kwargs)

def python_extension(name, srcs, deps = [], bindings = "@nanobind", copts = [], joins = None, **kwargs):
    """Links the extension module NAME.so (NAME.dll for Windows), which python_wheel names for its Python.

    Args:
      name: the module's name.
      srcs: its sources, which are compiled with exceptions and RTTI.
      deps: as for cc_library.
      bindings: "@nanobind" or "@pybind11".
      copts: as for cc_library.
      joins: another python_extension. The library then holds both modules, and takes that one's place in a wheel.
      **kwargs: as for cc_shared_library.
    """
    tailor_library(
        name = name + "_bindings",
        srcs = srcs,
        # nanobind's headers use stderr, and under the stable ABI Python.h does not declare it for them.
        copts = copts + ["-fno-strict-aliasing", "-include", "cstdio"],
        exceptions = True,
        visibility = ["//:__subpackages__"],
        deps = deps + [bindings],
    )
    file_name = _by_os(name + ".so", name + ".so", name + ".dll")
    linkopts = _by_os([], ["-Wl,-undefined,dynamic_lookup"], [])
    modules = [":" + name] + ([joins] if joins else [])
    exports = ["PyInit_" + module.split(":")[1] for module in modules]
    _link_shared(name, [module + "_bindings" for module in modules], exports, file_name, linkopts, **kwargs)
