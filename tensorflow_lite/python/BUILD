load("//tensorflow_lite:build_defs.bzl", "python_extension", "tailor_library")

filegroup(
    name = "package",
    srcs = glob(
        ["tensorflow_lite/**"],
        exclude = [
            "**/__pycache__/**",
            "**/_build_info.pyi",
        ],
    ),
    visibility = ["//:__pkg__"],
)

tailor_library(
    name = "session",
    srcs = [
        "convert.cc",
        "gil.cc",
        "model_file.cc",
        "numpy_api.cc",
        "session.cc",
    ],
    hdrs = [
        "convert.h",
        "gil.h",
        "model_file.h",
        "numpy_api.h",
        "session.h",
    ],
    copts = ["-fno-strict-aliasing"],
    deps = [
        "//tensorflow_lite/c:custom_ops",
        "//tensorflow_lite/model",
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
