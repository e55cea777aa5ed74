load("//tools/wheel:wheel.bzl", "python_wheel")

[
    python_wheel(
        name = package,
        license_files = {"//:LICENSE": "LICENSE"},
        pyproject = package + ".toml",
        renamed = {
            "forward_interpreter.py": package + "/interpreter.py",
            "forward_package.py": package + "/__init__.py",
        },
        visibility = ["//:__pkg__"],
    )
    for package in [
        "ai_edge_litert",
        "tflite_runtime",
    ]
]
