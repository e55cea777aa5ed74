# libFuzzer targets. They link only under --config=fuzz; tools/sanitize builds and runs them.

load("//tensorflow_lite:build_defs.bzl", "tailor_library")

tailor_library(
    name = "exercise",
    testonly = True,
    srcs = ["exercise.cc"],
    hdrs = ["dice.h"],
    tags = ["manual"],
    deps = [
        "//tensorflow_lite/runtime:interpreter",
        "//tensorflow_lite/runtime:selected_ops",
    ],
    alwayslink = True,
)

# Mutates a file's bytes.
cc_binary(
    name = "bytes",
    testonly = True,
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [":exercise"],
)

# Mutates its graph, so that every file is valid and reaches the ops.
cc_binary(
    name = "structure",
    testonly = True,
    srcs = [
        "mutate.cc",
        "write.cc",
        "write.h",
    ],
    features = [
        "-asan",
        "-ubsan",
        "-fuzzer_coverage",
    ],
    linkopts = ["-fsanitize=fuzzer,address,undefined"],
    tags = ["manual"],
    deps = [
        ":exercise",
        "//tensorflow_lite/model",
        "//tensorflow_lite/model:table",
        "//tensorflow_lite/runtime:registry",
        "@flatbuffers",
    ],
)
