load("@selection//:pairs.bzl", "GRAPH")
load("//tensorflow_lite:selection.bzl", "SELECTED_FUNCTIONS", "SELECTED_PAIRS")
load("//tensorflow_lite/c:bundle.bzl", "c_bundle")
load("//tensorflow_lite/cuda:defs.bzl", "REQUIREMENTS", cuda_build_info = "build_info")
load("//tools/selection:size_report.bzl", "size_report")
load("//tools/wheel:wheel.bzl", "python_wheel")

exports_files(["LICENSE"])

# bazel-bin/wheel/ holds the wheel for the configured platform, Python and selection. The twin has the graph part even
# without --graph, so that tools/test covers it with the same objects.
[
    python_wheel(
        name = name,
        srcs = ["//tensorflow_lite/python:package"] + (["//tensorflow_lite/python:graph_package"] if graph else []),
        build_info = {"tensorflow_lite/_build_info.py": json.encode({"PAIRS": SELECTED_PAIRS})} | select({
            "//tensorflow_lite:is_cuda_compiler_clang": cuda_build_info("clang"),
            "//tensorflow_lite:is_cuda_compiler_nvcc": cuda_build_info("nvcc"),
            "//conditions:default": {},
        }),
        data = ["README.md"],
        extensions = {"//tensorflow_lite/graph/python:_native" if graph else "//tensorflow_lite/python:_core": "tensorflow_lite/_core"} | select({
            "//tensorflow_lite:is_cuda_enabled": {"//tensorflow_lite/cuda:_cuda": "tensorflow_lite/gpu/_cuda"},
            "//conditions:default": {},
        }),
        license_files = {
            "LICENSE": "LICENSE",
            "//third_party:NOTICE": "NOTICE",
            "@nanobind//:LICENSE": "LICENSE.nanobind",
            "@nanobind//:robin_map_license": "LICENSE.robin-map",
        },
        pyproject = "pyproject.toml",
        requirements = select({
            "//tensorflow_lite:is_cuda_enabled": REQUIREMENTS,
            "//conditions:default": [],
        }),
        strip_prefix = "tensorflow_lite/python",
    )
    for name, graph in [
        ("wheel", GRAPH),
        ("wheel_with_graph", True),
    ]
]

size_report(
    name = "size_report",
    entries = SELECTED_FUNCTIONS,
    library = "//tensorflow_lite/python:_core_bindings",
    wheel = ":wheel",
)

# bazel-bin/c_library/ holds libtensorflowlite_c and its headers, for the same platform and selection.
[
    c_bundle(
        name = name,
        headers = ["//tensorflow_lite/c:header_files"] + (["//tensorflow_lite/graph/c:header_files"] if graph else []),
        library = "//tensorflow_lite/graph/c:tensorflowlite_c" if graph else "//tensorflow_lite/c:tensorflowlite_c",
        license_files = [
            "LICENSE",
            "//third_party:NOTICE",
        ],
    )
    for name, graph in [
        ("c_library", GRAPH),
        ("c_library_with_graph", True),
    ]
]

# Wheels under the names tflite-runtime and ai-edge-litert that forward to ours.
filegroup(
    name = "compat_wheels",
    srcs = [
        "//tensorflow_lite/compat:ai_edge_litert",
        "//tensorflow_lite/compat:tflite_runtime",
    ],
)
