"""The libraries of the `semantic` extra, loaded with their telemetry off."""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from aldus_cli.model.errors import Refused

HOW_TO_INSTALL = "Search by meaning needs the `semantic` extra. In Aldus's source folder: pip install '.[semantic]'"
_LIBRARIES = ("onnxruntime", "tokenizers", "huggingface_hub", "numpy")
# onnxruntime reports to its maker as it loads, before any call could stop it. Only this variable does.
_NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


class ModelUnusable(Refused):
    pass


def is_installed() -> bool:
    return all(find_spec(name) for name in _LIBRARIES)


def require() -> None:
    if not is_installed():
        raise ModelUnusable(HOW_TO_INSTALL)


def library(name: str) -> Any:
    require()
    os.environ.update(_NO_TELEMETRY)
    try:
        return import_module(name)
    except ImportError as error:
        raise ModelUnusable(f"Cannot load {name} ({error}). Install the `semantic` extra again.") from None
