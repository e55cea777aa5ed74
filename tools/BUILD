# The Python that build actions run.
filegroup(
    name = "action_modules",
    srcs = [
        "//tools/selection:size_report.py",
        "//tools/wheel:elf.py",
        "//tools/wheel:metadata.py",
        "//tools/wheel:pack.py",
        "//tools/wheel:tags.py",
    ],
    visibility = ["//visibility:public"],
)
