"""The running app, on loopback: python -m benchmarks.serving [start] [load] [memory]"""

import json
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
import psutil

from benchmarks.measuring import run, show, timed
from tests.browser.driving import App

EMPTY_APP = "import gradio as gr\nwith gr.Blocks(analytics_enabled=False) as page: gr.Markdown('hola')\npage.launch()"
WORDS = ("arroz", "lunes", "vodega", "perro", "factura", "Azucar", "amor", "camiones")


def start():
    def until_serving(command):
        with tempfile.TemporaryDirectory() as scratch:
            started = time.perf_counter()
            with App(Path(scratch), command=command) as app:
                httpx.get(app.url, timeout=60).raise_for_status()
                return time.perf_counter() - started

    def command(*arguments):
        return timed(subprocess.run, [sys.executable, *arguments], capture_output=True, check=True)[1]

    empty, ours = np.median(
        [[until_serving(each) for each in (("-c", EMPTY_APP), ("app.py",))] for _ in range(5)], axis=0
    )
    show("Start", "Seconds", "Reference, seconds", "Ratio")
    show("The app, against an empty Gradio app", ours, empty, ours / empty)
    for word in ("arroz", "perro"):
        times = [
            (command("-c", "import numpy, typer"), command("-m", "embeddings", "words", "nearest", word))
            for _ in range(9)
        ]
        empty, ours = np.median(times, axis=0)
        show(f"words nearest {word}, against importing numpy and typer", ours, empty, ours / empty)


class Visitor:
    """Sends the page's own events, as a browser does: join the queue, then read the answer's stream."""

    def __init__(self, url, events, client):
        self.url, self.events, self.client, self.session = url + "gradio_api/queue", events, client, uuid.uuid4().hex

    def ask(self, result, *values):
        sent = {
            "fn_index": self.events[result, len(values)],
            "data": [None, "es", *values],
            "session_hash": self.session,
        }
        self.client.post(f"{self.url}/join", json=sent).raise_for_status()
        with self.client.stream("GET", f"{self.url}/data", params={"session_hash": self.session}) as stream:
            for line in stream.iter_lines():
                if '"process_completed"' in line:
                    return json.loads(line.removeprefix("data:"))["success"] and "v-error" not in line
        return False

    def jobs(self, random):
        person = [
            int(random.integers(18, 80)),
            "13",
            "Sales",
            "Private",
            40,
            "Divorced",
            "Unmarried",
            "Female",
            "White",
            "Peru",
            0,
            0,
        ]
        return {
            "word": ("words-result", str(random.choice(WORDS)), "default"),
            "complaints": (
                "complaints-result",
                f"pedí {random.integers(99)} sacos y llegaron",
                "no llegaron los sacos",
                "accurate",
            ),
            "6×6": ("photo-result", random.integers(2, size=36).tolist(), 0.15, "auto"),
            "income": ("income-result", *person),
        }


def connect(app):
    """A function that makes visitors. Events are found by their result's id and their number of inputs."""
    client = httpx.Client(timeout=300)
    config = client.get(app.url + "config").json()
    ids = {component["id"]: component["props"].get("elem_id") for component in config["components"]}
    events = {
        (ids.get(each["outputs"][1]), len(each["inputs"]) - 2): each["id"]
        for each in reversed(config["dependencies"])
        if len(each["outputs"]) > 1
    }
    first = Visitor(app.url, events, client)
    assert all(first.ask(*job) for job in first.jobs(np.random.default_rng(0)).values())
    return lambda: Visitor(app.url, events, client)


def load():
    seconds, errors = defaultdict(list), defaultdict(int)

    def record(name, visitor, job):
        fine, took = timed(visitor.ask, *job)
        seconds[name].append(took)
        errors[name] += not fine

    def browse(seed):
        visitor, random = new_visitor(), np.random.default_rng(seed)
        while time.monotonic() < end:
            for name, job in visitor.jobs(random).items():
                time.sleep(random.uniform(1, 3))  # reading the answer
                record(name, visitor, job)

    def train():
        visitor = new_visitor()
        while time.monotonic() < end:
            record("retraining Adult", visitor, ("income-retrained", 100, 43))

    with tempfile.TemporaryDirectory() as scratch, App(Path(scratch)) as app, ThreadPoolExecutor(22) as pool:
        new_visitor, end = connect(app), time.monotonic() + 60
        for task in [pool.submit(train), pool.submit(train), *(pool.submit(browse, seed) for seed in range(20))]:
            task.result()
    show("20 visitors, 2 training", "Requests", "Errors", "Median, ms", "p95, ms")
    for name, took in seconds.items():
        show(name, len(took), errors[name], *(1000 * np.percentile(took, [50, 95])).round().astype(int))


def memory():
    show("Visits", "Resident MB")
    with tempfile.TemporaryDirectory() as scratch, App(Path(scratch)) as app:
        new_visitor, random = connect(app), np.random.default_rng(0)

        def visit(jobs):
            visitor = new_visitor()
            assert all(visitor.ask(*job) for job in jobs)

        for done in range(100, 501, 100):
            with ThreadPoolExecutor(4) as pool:
                list(pool.map(visit, [list(new_visitor().jobs(random).values()) for _ in range(100)]))
            show(done, psutil.Process(app.process.pid).memory_info().rss // 10**6)


if __name__ == "__main__":
    run(start=start, load=load, memory=memory)
