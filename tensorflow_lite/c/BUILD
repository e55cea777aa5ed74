load("//tensorflow_lite:build_defs.bzl", "shared_library", "tailor_library")

filegroup(
    name = "header_files",
    srcs = glob(["include/**/*.h"]),
    visibility = ["//:__pkg__"],
)

# All that a user's op or program needs.
cc_library(
    name = "headers",
    hdrs = [":header_files"],
    includes = ["include"],
    visibility = ["//visibility:public"],
)

tailor_library(
    name = "custom_ops",
    srcs = ["custom_ops.cc"],
    hdrs = ["custom_ops.h"],
    visibility = ["//tensorflow_lite/python:__pkg__"],
    deps = [
        ":headers",
        "//tensorflow_lite/plan",
    ],
)

tailor_library(
    name = "c_api",
    srcs = [
        "arrays.h",
        "endpoint.cc",
        "endpoint.h",
        "errors.cc",
        "errors.h",
        "interpreter.cc",
        "interpreter.h",
        "name_index.cc",
        "name_index.h",
        "options.cc",
        "options.h",
        "registration.cc",
        "registration.h",
        "signature_runner.cc",
        "tensor.cc",
    ],
    local_defines = ["TFL_COMPILE_LIBRARY"],
    visibility = ["//visibility:public"],
    deps = [
        ":custom_ops",
        ":headers",
        "//tensorflow_lite/model",
        "//tensorflow_lite/runtime:interpreter",
        "//tensorflow_lite/runtime:selected_ops",
    ],
)

tailor_library(
    name = "no_exceptions",
    srcs = select({
        "@platforms//os:linux": ["no_exceptions.cc"],
        "//conditions:default": [],
    }),
    visibility = ["//tensorflow_lite/graph/c:__pkg__"],
)

shared_library(
    name = "tensorflowlite_c",
    visibility = ["//visibility:public"],
    exports = [
        "Tailor*",
        "TfLite*",
    ],
    deps = [
        ":c_api",
        ":no_exceptions",
    ],
)
