"""The one place that imports onnxruntime, whose official builds report to Microsoft unless they are told not to."""

import os
from pathlib import Path
from typing import Any


def open_session(model: Path | bytes) -> Any:
    """An `onnxruntime.InferenceSession` that runs each call on one core, so call it from one thread per core."""
    # Read once, as the library loads. The call after the import is for Windows builds that ignore the variable.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # One batch per core is faster than one batch over all cores, and gives the same numbers on any core count.
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 4  # Fatal only: every failure is also raised.
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
