from collections.abc import Callable
from typing import Any

def devices() -> list[tuple[str, int, int, int]]:
    """Name, major and minor compute capability, and bytes of memory. With none, a ValueError says why."""

def check_kernels(device: int, /) -> None:
    """Raises ValueError if the device can run none of the code in this build."""

def cuda_delegate(device: int, tolerance: float, blas_library: bytes, /) -> object: ...
def tensorrt_delegate(
    device: int, tolerance: float, load: Callable[[Any, list[int]], Callable[[int], None]], /
) -> object:
    """`load` takes a network and the addresses of its inputs and outputs, and gives a function of a stream."""
