# Debian has no glibc for ARMv6 with hard floats, so there the library is built into a static program, with
# --features=static_musl.
cc_binary(
    name = "c_runner",
    testonly = True,
    srcs = ["c_runner.c"] + select({
        "//tensorflow_lite:linux_armv6l": [],
        "//conditions:default": ["//tensorflow_lite/c:tensorflowlite_c"],
    }),
    deps = select({
        "//tensorflow_lite:linux_armv6l": ["//tensorflow_lite/c:c_api"],
        "//conditions:default": ["//tensorflow_lite/c:headers"],
    }),
)
