load("//tensorflow_lite:build_defs.bzl", "kernel_library", "tailor_library")

package(default_visibility = ["//tensorflow_lite:__subpackages__"])

kernel_library(
    name = "fft",
    srcs = ["fft.cc"],
    hdrs = ["fft.h"],
)

tailor_library(
    name = "fingerprint",
    srcs = ["fingerprint.cc"],
    hdrs = ["fingerprint.h"],
    hot = True,
)
