"""Installs the pinned tools and writes .tf_configure.bazelrc."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

from tools.configure import cache
from tools.starlark import ROOT, load_bzl

version = min(f"3.{sys.version_info.minor}", "3.12")
names = ["zig", "bazel", "nanobind", "highway", "pybind11", "flatbuffers", "tomli", "doctest"]
pins = [*map(cache.pin, names), load_bzl("third_party/python/pin.bzl").python_pin(version, "linux")]
with ThreadPoolExecutor(2) as pool:
    list(pool.map(cache.install, pins))
prefix = cache.package_path(cache.pin("bazel"))
(ROOT / ".bazeliskrc").write_text(f"USE_BAZEL_VERSION={prefix}/bin/bazel-real\n")
(ROOT / ".tf_configure.bazelrc").write_text(f"""\
# bazel: {prefix}/bin/bazel-real
startup --output_user_root={prefix}/share/bazel
startup --server_javabase={prefix}/lib/jvm
common --repo_env=TAILOR_CACHE={cache.cache_root()}
common --repo_env=TAILOR_PYTHON={os.path.realpath(sys.executable)}
build --platforms=//toolchains:linux_x86_64
build --//tensorflow_lite:python_version={version}
""")
