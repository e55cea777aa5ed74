# The build generates this module.
CUDA_VERSION: str
COMPILER: str
CAPABILITIES: tuple[str, ...]
KERNELS: tuple[str, ...]
BLAS_LIBRARY: str | None
BLAS_REQUIREMENT: str | None
TENSORRT_MODULE: str | None
TENSORRT_VERSION: str | None
