"""Made-up installations of CUDA and TensorRT, with just enough in them to be probed."""

import sys

from tests.support.checkout import run, write_script

# Where each layout keeps nvcc, the headers and the libraries, and the folder that its users name.
CUDA_LAYOUTS = {
    "nvidia": ("bin", "targets/x86_64-linux/include", "targets/x86_64-linux/lib", "."),
    "debian": ("usr/bin", "usr/include", "usr/lib/x86_64-linux-gnu", "usr"),
    "ubuntu": ("usr/lib/cuda/bin", "usr/include", "usr/lib/x86_64-linux-gnu", "usr/lib/cuda"),
    "conda": ("bin", "targets/x86_64-linux/include", "lib", "."),
    "pip": (*(f"lib/python3.12/site-packages/nvidia/cu13/{part}" for part in ("bin", "include", "lib")), "."),
}


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def cuda_tree(root, layout="nvidia", version=(12, 4), architectures=(50, 52, 60, 70, 75, 80, 86, 87, 89, 90)):
    programs, headers, libraries, named = CUDA_LAYOUTS[layout]
    release = ".".join(map(str, version))
    write_script(
        root / programs / "nvcc",
        f"""case $1 in
        --version) echo 'Cuda compilation tools, release {release}, V{release}.131' ;;
        --list-gpu-code) printf 'sm_%s\\n' {" ".join(map(str, architectures))} ;;
        esac""",
    )
    write(root / headers / "cuda.h", f"#define CUDA_VERSION {version[0] * 1000 + version[1] * 10}\n")
    write(root / libraries / "libcudart_static.a")
    return root / named


def tensorrt_tree(root, version, library=None):
    """A tarball's folder, with headers in the style of its version."""
    numbers = tuple(map(int, version.split(".")))
    parts = list(zip(("MAJOR", "MINOR", "PATCH", "BUILD"), numbers, strict=True))
    lines = ["#define NV_TENSORRT_LWS_MAJOR 0  //!< TensorRT LWS major version."]
    if numbers >= (10, 11):
        lines += [f"#define TRT_{part}_ENTERPRISE {number}" for part, number in parts]
        parts = [(part, f"TRT_{part}_ENTERPRISE") for part, _ in parts]
    lines += [f"#define NV_TENSORRT_{part} {value} //!< TensorRT {part.lower()} version." for part, value in parts]
    write(root / "include" / "NvInfer.h", '#include "NvInferRuntime.h"\n')
    write(root / "include" / ("NvInfer.h" if numbers < (6,) else "NvInferVersion.h"), "\r\n".join(lines))
    write(root / "lib" / (library or f"libnvinfer.so.{numbers[0]}"))
    return root


def python_with(folder, packages=None, bindings=None):
    """A new environment that sees a folder of packages, or has a made-up `tensorrt` of some version."""
    run([sys.executable, "-m", "venv", "--without-pip", folder])
    (site,) = folder.glob("lib/python3*/site-packages")
    if packages:
        write(site / "more.pth", f"{packages}\n")
    if bindings:
        write(site / "tensorrt" / "__init__.py", f"__version__ = '{bindings}'\n")
    return folder / "bin" / "python"
