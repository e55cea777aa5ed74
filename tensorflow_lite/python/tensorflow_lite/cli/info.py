"""`info`: what this build holds."""

from argparse import Namespace

from tensorflow_lite import _build_info, _devices
from tensorflow_lite.cli.common import Exit, show


def main(options: Namespace) -> Exit:
    ops: dict[str, list[str]] = {}
    for pair in _build_info.PAIRS:
        op, _, type_name = pair.rpartition(":")
        ops.setdefault(op, []).append(type_name)
    cpu, *gpus = _devices.list_devices()
    cuda = _cuda_facts()
    report = {
        "version": _build_info.VERSION,
        "platform": _build_info.PLATFORM,
        "instruction_sets": _build_info.INSTRUCTION_SETS,
        "devices": [cpu, *gpus],
        "cuda": cuda or None,
        "ops": ops,
    }
    lines = [
        f"tflite-tailor {_build_info.VERSION} for {_build_info.PLATFORM}",
        f"Instruction sets: {', '.join(_build_info.INSTRUCTION_SETS)}",
        *(f"{name}: {', '.join(fact) if isinstance(fact, tuple) else fact}" for name, fact in cuda.items() if fact),
        f"Device: CPU, {cpu['processors']} processors, using {cpu['instruction_set']}",
        *(f"Device: GPU {gpu['index']}, {gpu['name']}, compute capability {gpu['compute_capability']}" for gpu in gpus),
        f"{len(ops)} ops:",
        *(f"  {op:32} {', '.join(types)}" for op, types in ops.items()),
    ]
    show(options, report, lines)
    return Exit.DONE


def _cuda_facts() -> dict[str, object]:
    if not _devices.has_cuda():
        return {}
    from tensorflow_lite.gpu import _build_info as gpu

    return {
        "CUDA": gpu.CUDA_VERSION,
        "CUDA compiler": gpu.COMPILER,
        "CUDA capabilities": gpu.CAPABILITIES,
        "CUDA kernels": gpu.KERNELS,
        "TensorRT": gpu.TENSORRT_VERSION,
    }
