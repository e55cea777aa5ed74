"""Runs .tflite models. The entry point is `tensorflow_lite.interpreter.Interpreter`."""


def __getattr__(name: str) -> str:
    if name != "__version__":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from tensorflow_lite._build_info import VERSION

    return VERSION
