"""Every setting, in the order in which they are resolved."""

import sys

from tools.configure import compiler_parsers, gpu_parsers, parsers
from tools.configure.setting import Answers, Setting, Texts
from tools.platforms import PLATFORMS, host_platform


def _platform_changed(remembered: Texts, given: Texts) -> bool:
    return "platform" in given and given["platform"] != remembered.get("platform", host_platform())


def _has_cuda(answers: Answers) -> bool:
    return bool(answers["cuda"].value)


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
        parse=compiler_parsers.parse_compiler,
        default=lambda _: "zig",
        is_outdated=_platform_changed,
        read_variables=compiler_parsers.read_compiler_variables,
    ),
    Setting(
        name="opt_flags",
        metavar="FLAGS",
        variables=["CC_OPT_FLAGS"],
        question="Extra compiler flags",
        help="add these flags to every compile line",
        parse=compiler_parsers.parse_opt_flags,
        optional=True,
    ),
    Setting(
        name="cuda",
        metavar=None,
        variables=["TF_NEED_CUDA"],
        question="Build with CUDA (yes or no)",
        help='add load_delegate("cuda"); each flag from here to --tensorrt-path implies it',
        parse=gpu_parsers.parse_cuda,
        default=lambda _: "no",
        is_outdated=_platform_changed,
        read_variables=gpu_parsers.read_cuda_variables,
        implied_by=["cuda_path", "cuda_capabilities", "cuda_compiler", "tensorrt", "tensorrt_path"],
    ),
    Setting(
        name="cuda_path",
        metavar="DIR",
        variables=["CUDA_TOOLKIT_PATH", "TF_CUDA_PATHS", "LOCAL_CUDA_PATH"],
        question="Folders to find the CUDA toolkit in",
        help="the CUDA toolkit, or several folders to search (default: `auto`, the usual places)",
        parse=gpu_parsers.parse_cuda_path,
        default=lambda _: gpu_parsers.AUTO,
        is_relevant=_has_cuda,
    ),
    Setting(
        name="cuda_capabilities",
        metavar="CAPABILITY...",
        variables=["TF_CUDA_COMPUTE_CAPABILITIES", "HERMETIC_CUDA_COMPUTE_CAPABILITIES"],
        question="Compute capabilities (native, all-major, or a list such as 8.6,9.0)",
        help="the GPUs to compile for, such as 8.6,9.0 (default: `native`, those here; with none, `all-major`)",
        parse=gpu_parsers.parse_cuda_capabilities,
        default=gpu_parsers.default_cuda_capabilities,
        is_relevant=_has_cuda,
    ),
    Setting(
        name="cuda_compiler",
        metavar="PATH",
        variables=["TF_CUDA_CLANG", "CLANG_CUDA_COMPILER_PATH"],
        question="CUDA compiler (nvcc, or the path of a clang)",
        help="compile the GPU's kernels with this clang (default: the toolkit's `nvcc`)",
        parse=gpu_parsers.parse_cuda_compiler,
        default=lambda _: "nvcc",
        is_relevant=_has_cuda,
        read_variables=gpu_parsers.read_cuda_compiler_variables,
    ),
    Setting(
        name="tensorrt",
        metavar=None,
        variables=["TF_NEED_TENSORRT"],
        question="Build with TensorRT (yes or no)",
        help='add load_delegate("tensorrt"); its Python bindings must be installed in --python',
        parse=gpu_parsers.parse_tensorrt,
        default=lambda _: "no",
        is_relevant=_has_cuda,
        is_outdated=lambda remembered, given: given.get("cuda") == "no" or _platform_changed(remembered, given),
        implied_by=["tensorrt_path"],
    ),
    Setting(
        name="tensorrt_path",
        metavar="DIR",
        variables=["TENSORRT_INSTALL_PATH"],
        question="Folder to find TensorRT in",
        help="where TensorRT is installed (default: `auto`, the packages of --python and then the usual places)",
        parse=gpu_parsers.parse_tensorrt_path,
        default=lambda _: gpu_parsers.AUTO,
        is_relevant=lambda answers: bool(answers["tensorrt"].value),
    ),
    Setting(
        name="graph",
        metavar=None,
        variables=["TAILOR_GRAPH"],
        question="Add tensorflow_lite.graph, to build, cut and fine-tune models (yes or no)",
        help="add tensorflow_lite.graph and TensorFlow's C interface, to build, cut and fine-tune models",
        parse=parsers.parse_graph,
        default=lambda _: "no",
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
    "TF_NEED_MPI": "MPI",
    "TF_NEED_OPENCL": "OpenCL",
    "TF_NEED_ROCM": "ROCm",
    "TF_NEED_SYCL": "SYCL",
    "TF_SET_ANDROID_WORKSPACE": "Android",
}
