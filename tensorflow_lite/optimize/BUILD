load("//tensorflow_lite:build_defs.bzl", "tailor_library")

package(default_visibility = ["//tensorflow_lite/runtime:__pkg__"])

tailor_library(
    name = "attend_by_heads",
    srcs = ["attend_by_heads.cc"],
    deps = [
        ":schedule",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/steps:linear",
        "//tensorflow_lite/steps/reduce:softmax",
    ],
)

tailor_library(
    name = "collapse_tables",
    srcs = ["collapse_tables.cc"],
    deps = [
        ":schedule",
        "//tensorflow_lite/steps/elementwise:step",
        "//tensorflow_lite/steps/elementwise:table",
    ],
)

tailor_library(
    name = "depth_first",
    srcs = ["depth_first.cc"],
    deps = [
        ":schedule",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/steps:strips",
    ],
)

tailor_library(
    name = "compose_copies",
    srcs = ["compose_copies.cc"],
    deps = [
        ":pieces",
        ":schedule",
    ],
)

tailor_library(
    name = "dilate",
    srcs = ["dilate.cc"],
    deps = [
        ":schedule",
        ":windows",
        "//tensorflow_lite/steps:blocks",
    ],
)

tailor_library(
    name = "drop_copies",
    srcs = ["drop_copies.cc"],
    deps = [
        ":schedule",
        "//tensorflow_lite/steps:copy",
    ],
)

tailor_library(
    name = "finish_linear",
    srcs = ["finish_linear.cc"],
    deps = [
        ":schedule",
        "//tensorflow_lite/steps:linear",
        "//tensorflow_lite/steps/elementwise:step",
    ],
)

tailor_library(
    name = "fold_padding",
    srcs = ["fold_padding.cc"],
    deps = [
        ":schedule",
        ":windows",
        "//tensorflow_lite/steps:copy",
        "//tensorflow_lite/steps:pool",
    ],
)

tailor_library(
    name = "join_in_place",
    srcs = ["join_in_place.cc"],
    deps = [
        ":schedule",
        "//tensorflow_lite/steps:copy",
    ],
)

tailor_library(
    name = "merge_chains",
    srcs = ["merge_chains.cc"],
    deps = [
        ":schedule",
        "//tensorflow_lite/steps/elementwise:step",
    ],
)

tailor_library(
    name = "move_first",
    srcs = ["move_first.cc"],
    deps = [
        ":pieces",
        ":schedule",
        "//tensorflow_lite/steps/elementwise:step",
    ],
)

tailor_library(
    name = "narrow_first",
    srcs = ["narrow_first.cc"],
    deps = [
        ":schedule",
        "//tensorflow_lite/steps:copy",
        "//tensorflow_lite/steps:resize",
        "//tensorflow_lite/steps/elementwise:step",
    ],
)

tailor_library(
    name = "pieces",
    srcs = ["pieces.cc"],
    hdrs = ["pieces.h"],
    deps = [
        ":schedule",
        "//tensorflow_lite/core:geometry",
        "//tensorflow_lite/steps:copy",
    ],
)

tailor_library(
    name = "resize_last",
    srcs = ["resize_last.cc"],
    deps = [
        ":schedule",
        ":windows",
        "//tensorflow_lite/steps:resize",
    ],
)

tailor_library(
    name = "schedule",
    srcs = ["schedule.cc"],
    hdrs = ["schedule.h"],
    deps = ["//tensorflow_lite/plan"],
)

tailor_library(
    name = "simplify_floats",
    srcs = ["simplify_floats.cc"],
    deps = [
        "//tensorflow_lite/kernels/elementwise:arithmetic",
        "//tensorflow_lite/steps/elementwise:step",
    ],
)

tailor_library(
    name = "softmax_across",
    srcs = ["softmax_across.cc"],
    deps = [
        ":schedule",
        "//tensorflow_lite/steps:copy",
        "//tensorflow_lite/steps/reduce:softmax",
    ],
)

tailor_library(
    name = "stack_products",
    srcs = ["stack_products.cc"],
    deps = [
        ":schedule",
        "//tensorflow_lite/steps:linear",
    ],
)

tailor_library(
    name = "stride_early",
    srcs = ["stride_early.cc"],
    deps = [
        ":schedule",
        ":windows",
        "//tensorflow_lite/steps:copy",
        "//tensorflow_lite/steps/elementwise:step",
    ],
)

tailor_library(
    name = "swish",
    srcs = ["swish.cc"],
    deps = [
        "//tensorflow_lite/kernels/elementwise:transcendental",
        "//tensorflow_lite/steps/elementwise:step",
    ],
)

tailor_library(
    name = "update_in_place",
    srcs = ["update_in_place.cc"],
    deps = [
        ":schedule",
        "//tensorflow_lite/steps:update",
    ],
)

tailor_library(
    name = "windows",
    hdrs = ["windows.h"],
    deps = ["//tensorflow_lite/steps:linear"],
)
