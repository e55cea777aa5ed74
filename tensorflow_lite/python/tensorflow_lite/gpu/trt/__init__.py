"""Builds and runs TensorRT engines through its Python package."""
