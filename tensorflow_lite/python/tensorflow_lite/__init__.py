"""Runs .tflite models. The entry point is `tensorflow_lite.interpreter.Interpreter`."""


def list_devices() -> list[dict[str, object]]:
    """The CPU with its instruction set, then each GPU that this wheel can use."""
    from tensorflow_lite import _devices

    return _devices.list_devices()


def __getattr__(name: str) -> str:
    if name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from tensorflow_lite._build_info import VERSION

    return VERSION
