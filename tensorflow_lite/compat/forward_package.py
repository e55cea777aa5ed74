"""Stands in for Google's package of this name. Its `interpreter` module forwards to tflite-tailor."""


def __getattr__(name: str) -> str:
    if name not in ("__version__", "__git_version__"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib.metadata import version

    return version(__name__.replace("_", "-"))
