"""Loads the module _native, which lies in the same library as the interpreter's."""

import importlib.machinery
import importlib.util
import sys

from tensorflow_lite import _core

_name = f"{__package__}._native"
_loader = importlib.machinery.ExtensionFileLoader(_name, _core.__file__)
sys.modules[_name] = importlib.util.module_from_spec(
    importlib.machinery.ModuleSpec(_name, _loader, origin=_loader.path)
)
_loader.exec_module(sys.modules[_name])
