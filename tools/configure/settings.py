"""Every setting, in the order in which they are resolved."""

import sys

from tools.configure import parsers
from tools.configure.setting import Setting, Texts
from tools.platforms import PLATFORMS, host_platform


def _platform_changed(remembered: Texts, given: Texts) -> bool:
    return "platform" in given and given["platform"] != remembered.get("platform", host_platform())


SETTINGS = [
    Setting(
        name="models",
        metavar="FILE_OR_FOLDER...",
        variables=["TAILOR_MODELS"],
        question="Models to build for (files, folders or URLs)",
        help="build the kernels that these .tflite models need; folders are searched, and URLs downloaded",
        parse=parsers.parse_models,
        optional=True,
    ),
    Setting(
        name="ops",
        metavar="OP[:TYPE]...",
        variables=["TAILOR_OPS"],
        question="Ops to add by name, such as CONV_2D:int8,ADD (with no models and no ops, all are built)",
        help="build these ops too, or `all`; with neither --models nor --ops, every op is built",
        parse=parsers.parse_ops,
        optional=True,
        is_outdated=lambda remembered, given: remembered["ops"] == "all" and "models" in given,
    ),
    Setting(
        name="platform",
        metavar="NAME",
        variables=["TAILOR_PLATFORM"],
        question="Platform that will run the wheel",
        help=f"the platform that will run the wheel (default: this one): {', '.join(PLATFORMS)}",
        parse=parsers.parse_platform,
        default=lambda _: host_platform(),
    ),
    Setting(
        name="python",
        metavar="PATH",
        variables=["PYTHON_BIN_PATH"],
        question="Python to build for",
        help="the Python to build for and to try the wheel on (default: the one that runs configure)",
        parse=parsers.parse_python,
        default=lambda _: sys.executable,
    ),
    Setting(
        name="python_version",
        metavar="X.Y",
        variables=["HERMETIC_PYTHON_VERSION", "TF_PYTHON_VERSION"],
        question="Python version that will run the wheel",
        help="build for another version than that of --python; 3.12 and later share one wheel",
        parse=parsers.parse_python_version,
        default=lambda answers: answers["python"].value.version,
        is_outdated=lambda _, given: "python" in given,
    ),
    Setting(
        name="isa",
        metavar="SET...",
        variables=["TAILOR_ISA"],
        question="Instruction sets (all, native, or a list)",
        help="build kernels for these instruction sets only, or for this processor with `native` (default: all)",
        parse=parsers.parse_isa,
        default=lambda _: "all",
        is_outdated=_platform_changed,
    ),
    Setting(
        name="compiler",
        metavar="PATH",
        variables=["TAILOR_COMPILER", "TF_NEED_CLANG", "CLANG_COMPILER_PATH", "GCC_HOST_COMPILER_PATH"],
        question="Compiler (zig, or the path of a gcc or clang)",
        help="use your own gcc or clang (default: `zig`, the pinned clang, which builds for every platform)",
        parse=parsers.parse_compiler,
        default=lambda _: "zig",
        is_outdated=_platform_changed,
        read_variables=parsers.read_compiler_variables,
    ),
    Setting(
        name="opt_flags",
        metavar="FLAGS",
        variables=["CC_OPT_FLAGS"],
        question="Extra compiler flags",
        help="add these flags to every compile line",
        parse=parsers.parse_opt_flags,
        optional=True,
    ),
    Setting(
        name="remote_cache",
        metavar="URL",
        variables=["TAILOR_REMOTE_CACHE"],
        question="URL of a Bazel remote cache to share compiled kernels through",
        help="share compiled kernels through a Bazel remote cache (http, https, grpc or grpcs)",
        parse=parsers.parse_remote_cache,
        optional=True,
    ),
]

# TensorFlow's switches for what this project lacks. Off is fine; on is refused, since the build would not be that.
UNSUPPORTED_VARIABLES = {
    "TF_CONFIGURE_IOS": "iOS",
    "TF_ENABLE_XLA": "XLA",
    "TF_NEED_CUDA": "CUDA",
    "TF_NEED_MPI": "MPI",
    "TF_NEED_OPENCL": "OpenCL",
    "TF_NEED_ROCM": "ROCm",
    "TF_NEED_SYCL": "SYCL",
    "TF_NEED_TENSORRT": "TensorRT",
    "TF_SET_ANDROID_WORKSPACE": "Android",
}
