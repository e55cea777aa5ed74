load("//tensorflow_lite:build_defs.bzl", "python_extension", "tailor_library")

filegroup(
    name = "package",
    srcs = glob(
        ["tensorflow_lite/**"],
        exclude = [
            "**/__pycache__/**",
            "**/_build_info.pyi",
            "tensorflow_lite/gpu/**",
            "tensorflow_lite/graph/**",
        ],
    ) + select({
        "//tensorflow_lite:is_cuda_enabled": [
            "tensorflow_lite/gpu/__init__.py",
            "tensorflow_lite/gpu/_cuda.pyi",
        ],
        "//conditions:default": [],
    }) + select({
        "//tensorflow_lite:is_tensorrt_enabled": glob(["tensorflow_lite/gpu/trt/*.py"]),
        "//conditions:default": [],
    }),
    visibility = ["//:__pkg__"],
)

filegroup(
    name = "graph_package",
    srcs = glob(
        ["tensorflow_lite/graph/**"],
        exclude = ["**/__pycache__/**"],
    ),
    visibility = ["//:__pkg__"],
)

tailor_library(
    name = "convert",
    srcs = ["convert.cc"],
    hdrs = ["convert.h"],
    copts = ["-fno-strict-aliasing"],
    visibility = [
        "//tensorflow_lite/cuda:__pkg__",
        "//tensorflow_lite/graph/python:__pkg__",
        "//tests/gpu:__pkg__",
    ],
    deps = [
        "//tensorflow_lite/core:status",
        "//third_party/python:stable_headers",
    ],
)

tailor_library(
    name = "session",
    srcs = [
        "gil.cc",
        "model_file.cc",
        "numpy_api.cc",
        "python_op.cc",
        "session.cc",
    ],
    hdrs = [
        "gil.h",
        "model_file.h",
        "numpy_api.h",
        "python_op.h",
        "session.h",
    ],
    copts = ["-fno-strict-aliasing"],
    visibility = ["//tensorflow_lite/graph/python:__pkg__"],
    deps = [
        ":convert",
        "//tensorflow_lite/c:custom_ops",
        "//tensorflow_lite/c:headers",
        "//tensorflow_lite/model",
        "//tensorflow_lite/runtime:delegate",
        "//tensorflow_lite/runtime:interpreter",
        "//tensorflow_lite/runtime:peak",
        "//tensorflow_lite/runtime:selected_ops",
        "//third_party/python:stable_headers",
    ],
)

python_extension(
    name = "_core",
    srcs = ["module.cc"],
    visibility = ["//:__pkg__"],
    deps = [
        ":session",
        "//tensorflow_lite/runtime:choose_isa",
    ],
)
