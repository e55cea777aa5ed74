load("//tensorflow_lite:build_defs.bzl", "python_extension")

python_extension(
    name = "atan_op",
    srcs = ["atan_op.cc"],
    bindings = "@pybind11",
    deps = ["//tensorflow_lite/c:headers"],
)
