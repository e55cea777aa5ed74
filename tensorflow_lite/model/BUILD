load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = [
    "//tensorflow_lite:__subpackages__",
    "//tests/fuzz:__pkg__",
])

tailor_library(
    name = "flex_options",
    srcs = ["flex_options.cc"],
    hdrs = ["flex_options.h"],
    implementation_deps = ["@flatbuffers"],
    local_defines = ["FLATBUFFERS_LOCALE_INDEPENDENT=0"],  # which would need the compiled library
    deps = ["//tensorflow_lite/core:status"],
)

tailor_library(
    name = "table",
    srcs = ["table.cc"],
    hdrs = [
        "slots.h",
        "table.h",
    ],
    hot = True,
    visibility = ["//tests/fuzz:__pkg__"],
    deps = ["@flatbuffers"],
)

tailor_library(
    name = "model",
    srcs = [
        "model.cc",
        "reader.cc",
        "reader.h",
    ],
    hdrs = ["model.h"],
    implementation_deps = [
        ":table",
        "//tensorflow_lite/core:validate",
    ],
    deps = ["//tensorflow_lite/core:graph"],
)

# Only --graph links what follows.
tailor_library(
    name = "from_graph",
    srcs = ["from_graph.cc"],
    deps = [":model"],
)

tailor_library(
    name = "extras",
    srcs = ["extras.cc"],
    hdrs = ["extras.h"],
    implementation_deps = [":table"],
    deps = ["//tensorflow_lite/core:graph"],
)

tailor_library(
    name = "writer",
    srcs = [
        "archive.cc",
        "archive.h",
        "tensor_descriptions.cc",
        "writer.cc",
    ],
    hdrs = [
        "tensor_descriptions.h",
        "writer.h",
    ],
    implementation_deps = [
        ":table",
        "@flatbuffers",
    ],
    deps = [":extras"],
)
