workspace(name = "tflite_tailor")

load("//third_party/doctest:workspace.bzl", "doctest_repository")
load("//third_party/flatbuffers:workspace.bzl", "flatbuffers_repository")
load("//third_party/gpus:workspace.bzl", "gpu_repositories")
load("//third_party/highway:workspace.bzl", "highway_repository")
load("//third_party/llvm:workspace.bzl", "llvm_repository")
load("//third_party/nanobind:workspace.bzl", "nanobind_repository")
load("//third_party/pybind11:workspace.bzl", "pybind11_repository")
load("//third_party/python:workspace.bzl", "python_repositories")
load("//third_party/tomli:workspace.bzl", "tomli_repository")
load("//third_party/zig:workspace.bzl", "zig_repository")
load("//third_party/zopfli:workspace.bzl", "zopfli_repository")
load("//toolchains:local_compiler.bzl", "local_compiler_repository")
load("//tools/selection:repository.bzl", "selection_repositories")

doctest_repository()

flatbuffers_repository()

gpu_repositories()

highway_repository()

llvm_repository()

nanobind_repository()

pybind11_repository()

python_repositories()

tomli_repository()

zopfli_repository()

zig_repository()

local_compiler_repository(name = "local_compiler")

selection_repositories()

register_toolchains("//toolchains:all")
