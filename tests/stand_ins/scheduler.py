"""Enough of ZeroGPU's scheduler for the real `spaces` wrapper to fork, pickle and run. It has no GPU to give."""

from tests.stand_ins.server import StandIn

# A CPU-only torch cannot take ZeroGPU's patches, so `spaces` is imported while torch is hidden.
START_APP = """
import runpy, sys
sys.modules["torch"] = None
import spaces
del sys.modules["torch"]
runpy.run_path("app.py", run_name="__main__")
"""


class Scheduler(StandIn):
    def __init__(self):
        super().__init__()
        self.has_quota, self.asked_seconds = True, []

    def answer(self, method, path, query, body, token):
        if path != "/schedule":
            return 200, {}, {}
        self.asked_seconds.append(int(query["durationSeconds"][0]))
        if not self.has_quota:
            return 429, {"left": 0, "wait": 3600}, {}
        return 200, {"idle": True, "nvidiaIndex": 0, "nvidiaUUID": "GPU-0", "allowToken": "allowed"}, {}
