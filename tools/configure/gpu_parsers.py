"""The parsers of the CUDA and TensorRT settings. Nothing is probed for a part that is off."""

import os
import re
import shlex
import shutil
from pathlib import Path

from tools.configure import capabilities, cuda_toolkit, tensorrt_install
from tools.configure.cuda_toolkit import Toolkit
from tools.configure.paths import split_paths
from tools.configure.probes import find_program
from tools.configure.programs import ask
from tools.configure.setting import Answer, Answers, Texts, boolean_variable, parse_boolean
from tools.errors import UserError
from tools.platforms import host_platform

AUTO = "auto"


def _switch(name: str, on: bool) -> Answer:
    options = [f"--//tensorflow_lite:{name}", f"--repo_env=TAILOR_NEED_{name.upper()}=1"]
    return Answer("yes", "yes", True, options) if on else Answer("no", "no", False)


def _places(text: str) -> list[Path]:
    """None for `auto`. As in TF_CUDA_PATHS, some of a list may be absent."""
    if text.lower() == AUTO:
        return []
    try:
        return split_paths(text)
    except UserError:
        return [Path(os.path.abspath(os.path.expanduser(part.strip()))) for part in re.split(r"[,:;]", text)]


def _remembered(places: list[Path]) -> str:
    return shlex.join(map(str, places)) or AUTO


def read_cuda_variables(variables: Texts) -> tuple[str, str] | None:
    if "TF_NEED_CUDA" in variables:
        return "TF_NEED_CUDA", variables["TF_NEED_CUDA"]
    return ("TF_NEED_TENSORRT", "yes") if boolean_variable(variables, "TF_NEED_TENSORRT") else None


def parse_cuda(text: str, answers: Answers) -> Answer:
    on, platform = parse_boolean(text), answers["platform"]
    if on and (platform.text != host_platform() or platform.value.libc != "glibc"):
        raise UserError(
            f"a CUDA wheel is built on Linux with glibc, for the same platform, and not for {platform.text}"
        )
    return _switch("cuda", on)


def parse_cuda_path(text: str, answers: Answers) -> Answer:
    if not answers["cuda"].value:
        return Answer(text)
    places = _places(text)
    toolkit = cuda_toolkit.find_toolkit(places or cuda_toolkit.usual_places(answers["python"].value.site_packages))
    return Answer(
        text=_remembered(places),
        summary=f"{toolkit.roots[0]} (CUDA {toolkit.release})",
        value=toolkit,
        options=[f"--repo_env=TAILOR_CUDA_PATH={_remembered(list(toolkit.roots))}"],
    )


def default_cuda_capabilities(answers: Answers) -> str:
    return capabilities.default_capabilities() if answers["cuda"].value else AUTO


def parse_cuda_capabilities(text: str, answers: Answers) -> Answer:
    option = "--repo_env=TF_CUDA_COMPUTE_CAPABILITIES="
    if not answers["cuda"].value:  # --config=cuda may yet turn it on
        return Answer(text, options=[] if text == AUTO else [option + text])
    if text.lower() == AUTO:
        text = capabilities.default_capabilities()
    chosen = capabilities.parse_capabilities(text, answers["cuda_path"].value)
    named = text.lower() in (capabilities.NATIVE, capabilities.ALL_MAJOR)
    return Answer(text.lower() if named else chosen.text, chosen.summary, chosen, [option + chosen.text])


def read_cuda_compiler_variables(variables: Texts) -> tuple[str, str] | None:
    use_clang = boolean_variable(variables, "TF_CUDA_CLANG")
    if use_clang is not False and "CLANG_CUDA_COMPILER_PATH" in variables:
        return "CLANG_CUDA_COMPILER_PATH", variables["CLANG_CUDA_COMPILER_PATH"]
    return None if use_clang is None else ("TF_CUDA_CLANG", "clang" if use_clang else "nvcc")


def parse_cuda_compiler(text: str, answers: Answers) -> Answer:
    if not answers["cuda"].value:
        return Answer(text)
    if text.lower() == "nvcc":
        own = answers["compiler"].value
        if not (host := own.path if own else shutil.which("g++")):
            raise UserError("nvcc needs g++, which is not on PATH; install it, or name a compiler with --compiler")
        return Answer("nvcc", f"nvcc, with {host}", options=[f"--repo_env=TAILOR_CUDA_HOST_COMPILER={host}"])
    clang = find_program(text)
    version = ask([clang, "--version"]).strip().partition("\n")[0]
    if "clang" not in version:
        raise UserError("give `nvcc` or the path of a clang")
    _check_clang(clang, answers["cuda_path"].value, answers["cuda_capabilities"].value)
    options = [f"--repo_env=CLANG_CUDA_COMPILER_PATH={clang}", "--//tensorflow_lite:cuda_compiler=clang"]
    return Answer(str(clang), f"{clang}: {version}", options=options)


def _check_clang(clang: Path, toolkit: Toolkit, chosen: capabilities.Capabilities) -> None:
    """A clang may know fewer architectures than the toolkit does."""
    for architecture in chosen.machine_code:
        flags = [f"--cuda-path={toolkit.clang_root}", f"--cuda-gpu-arch=sm_{architecture}"]
        try:
            ask([clang, "-###", "-x", "cuda", *flags, "-c", os.devnull])
        except UserError as error:
            causes = [line.strip() for line in str(error).splitlines() if "error:" in line]
            raise UserError(f"it cannot build sm_{architecture}: {causes[0] if causes else error}") from None


def parse_tensorrt(text: str, answers: Answers) -> Answer:
    on = parse_boolean(text)
    if on and not answers["cuda"].value:
        raise UserError("TensorRT needs CUDA, which is off")
    return _switch("tensorrt", on)


def parse_tensorrt_path(text: str, answers: Answers) -> Answer:
    if not answers["tensorrt"].value:
        return Answer(text)
    places, python = _places(text), answers["python"].value
    found = tensorrt_install.find_tensorrt(places or tensorrt_install.usual_places(python), python)
    return Answer(
        text=_remembered(places),
        summary=f"{found.library} (TensorRT {found.version})",
        value=found,
        options=[
            f"--repo_env=TAILOR_TENSORRT_PATH={_remembered([found.root])}",
            f"--repo_env=TAILOR_TENSORRT_PYTHON={python.path}",
        ],
    )
