# Debian has no glibc for ARMv6 with hard floats, so there the library's objects are linked into a static program.
cc_binary(
    name = "c_runner",
    testonly = True,
    srcs = ["c_runner.c"] + select({
        "//tensorflow_lite:linux_armv6l": [],
        "//conditions:default": ["//tensorflow_lite/c:tensorflowlite_c"],
    }),
    features = select({
        "//tensorflow_lite:linux_armv6l": ["static_musl"],
        "//conditions:default": [],
    }),
    deps = select({
        "//tensorflow_lite:linux_armv6l": ["//tensorflow_lite/c:c_api"],
        "//conditions:default": ["//tensorflow_lite/c:headers"],
    }),
)
