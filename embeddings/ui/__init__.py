"""The Gradio page. Handlers import the heavy domains when they run, so that the server starts quickly."""

import os
import warnings

from embeddings.device import share_cores

# These are read when their libraries are imported.
os.environ.setdefault("GRADIO_ANALYTICS_ENABLED", "False")
# Gradio would keep 10,000 past events, and summarise them all again after each new one.
os.environ.setdefault("GRADIO_ANALYTICS_MAX_EVENTS", "100")
os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", "100")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
share_cores()
# A dropdown whose choices come from the visit is built with a value and no choices.
warnings.filterwarnings("ignore", "The value passed into gr.Dropdown")

# ZeroGPU has to be imported before anything that might start CUDA.
import spaces  # noqa: E402, F401
