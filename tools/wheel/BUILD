exports_files(["pack.py"])

filegroup(
    name = "modules",
    srcs = ["metadata.py"],
    visibility = ["//visibility:public"],
)
