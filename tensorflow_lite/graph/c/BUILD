load("//tensorflow_lite:build_defs.bzl", "shared_library", "tailor_library")

filegroup(
    name = "header_files",
    srcs = glob(["include/**/*.h"]),
    visibility = ["//:__pkg__"],
)

tailor_library(
    name = "c_api",
    srcs = [
        "eager.cc",
        "functions.cc",
        "gradients.cc",
        "graph.cc",
        "graph.h",
        "loops.cc",
        "named_op.cc",
        "named_op.h",
        "session.cc",
        "values.cc",
        "values.h",
    ],
    hdrs = [":header_files"],
    implementation_deps = [
        "//tensorflow_lite/graph",
        "//tensorflow_lite/graph/gradients",
    ],
    includes = ["include"],
    local_defines = ["TF_COMPILE_LIBRARY"],
    visibility = ["//visibility:public"],
)

# Takes the place of the library in //tensorflow_lite/c, and holds both interfaces over one set of kernels.
shared_library(
    name = "tensorflowlite_c",
    visibility = ["//visibility:public"],
    exports = [
        "TFE_*",
        "TF_*",
        "Tailor*",
        "TfLite*",
    ],
    deps = [
        ":c_api",
        "//tensorflow_lite/c:c_api",
        "//tensorflow_lite/c:no_exceptions",
    ],
)
