# The native half of the TensorRT delegate, which cuda_extension compiles. python/tensorflow_lite/gpu/trt is the other.
package(default_visibility = [
    "//tensorflow_lite/cuda:__pkg__",
    "//tests/gpu:__pkg__",
])

filegroup(
    name = "sources",
    srcs = [
        "backend.cc",
        "export.cc",
        "export.h",
    ],
)

filegroup(
    name = "headers",
    srcs = ["backend.h"],
)
