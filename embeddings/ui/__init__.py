"""The Gradio page. Handlers import the heavy domains when they run, so that the server starts quickly."""

import os
import warnings

from embeddings.device import share_cores

# Both are read when their libraries are imported.
os.environ.setdefault("GRADIO_ANALYTICS_ENABLED", "False")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
share_cores()
# A dropdown whose choices come from the visit gets its value and its choices apart.
warnings.filterwarnings("ignore", "The value passed into gr.Dropdown")

# ZeroGPU has to be imported before anything that might start CUDA.
import spaces  # noqa: E402, F401
