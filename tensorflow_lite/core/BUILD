load("//tensorflow_lite:build_defs.bzl", "tailor_library", "tailor_test")
load(":schema_header.bzl", "schema_header")

package(default_visibility = ["//tensorflow_lite:__subpackages__"])

schema_header(
    name = "schema_header",
    out = "schema.h",
    visibility = ["//visibility:private"],
)

# All that kernels may know of the core.
tailor_library(
    name = "geometry",
    hdrs = [
        "arithmetic.h",
        "window.h",
    ],
)

tailor_library(
    name = "status",
    srcs = ["status.cc"],
    hdrs = ["status.h"],
)

tailor_library(
    name = "buffer",
    srcs = ["buffer.cc"],
    hdrs = [
        "array.h",
        "buffer.h",
    ],
    deps = [
        ":geometry",
        ":status",
    ],
)

tailor_library(
    name = "graph",
    srcs = [
        "constant.cc",
        "data_type.cc",
        "graph.cc",
        "shape.cc",
    ],
    hdrs = [
        "constant.h",
        "data_type.h",
        "graph.h",
        "options.h",
        "schema.h",
        "shape.h",
    ],
    deps = [
        ":buffer",
        ":geometry",
        ":status",
    ],
)

tailor_library(
    name = "validate",
    srcs = [
        "calls.cc",
        "validate.cc",
    ],
    hdrs = [
        "calls.h",
        "validate.h",
    ],
    deps = [":graph"],
)

tailor_test(
    name = "shape_test",
    srcs = ["shape_test.cc"],
    deps = [":graph"],
)

tailor_test(
    name = "constant_test",
    srcs = ["constant_test.cc"],
    deps = [":graph"],
)
