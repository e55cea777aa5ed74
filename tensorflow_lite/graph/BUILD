load("//tensorflow_lite:build_defs.bzl", "tailor_library")
load(":option_names.bzl", "option_names")

option_names(
    name = "option_names",
    out = "option_names.h",
)

tailor_library(
    name = "graph",
    srcs = [
        "attributes.cc",
        "compose.cc",
        "context.cc",
        "function.cc",
        "infer.cc",
        "infer.h",
        "link.cc",
        "link.h",
        "module.cc",
        "option_names.h",
        "results.cc",
        "results.h",
        "runner.cc",
        "symbol.cc",
    ],
    hdrs = [
        "attributes.h",
        "compose.h",
        "context.h",
        "function.h",
        "module.h",
        "runner.h",
        "symbol.h",
    ],
    implementation_deps = [
        "//tensorflow_lite/core:validate",
        "//tensorflow_lite/model",
        "//tensorflow_lite/model:from_graph",
        "//tensorflow_lite/model:writer",
        "//tensorflow_lite/runtime:choose_isa",
        "//tensorflow_lite/runtime:interpreter",
        "//tensorflow_lite/runtime:planner",
        "//tensorflow_lite/runtime:selected_ops",
    ],
    visibility = ["//tensorflow_lite/graph:__subpackages__"],
    deps = ["//tensorflow_lite/model:extras"],
)
