load("//tensorflow_lite:build_defs.bzl", "python_extension")

python_extension(
    name = "_native",
    srcs = [
        "casters.h",
        "module.cc",
    ],
    joins = "//tensorflow_lite/python:_core",
    visibility = ["//:__pkg__"],
    deps = [
        "//tensorflow_lite/graph",
        "//tensorflow_lite/graph/gradients",
        "//tensorflow_lite/model:writer",
        "//tensorflow_lite/python:convert",
        "//tensorflow_lite/python:session",
    ],
)
