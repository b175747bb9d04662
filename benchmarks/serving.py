"""The running app, on loopback: python -m benchmarks.serving [start] [load] [memory]"""

import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
import psutil

from benchmarks.measuring import run, show, timed
from benchmarks.visitors import connect, four_jobs
from tests.browser.driving import App

EMPTY_APP = "import gradio as gr\nwith gr.Blocks(analytics_enabled=False) as page: gr.Markdown('hola')\npage.launch()"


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
    for word in ("arroz", "dog", "aroz"):
        times = [
            (command("-c", "import numpy, typer"), command("-m", "embeddings", "words", "nearest", word))
            for _ in range(9)
        ]
        empty, ours = np.median(times, axis=0)
        show(f"words nearest {word}, against importing numpy and typer", ours, empty, ours / empty)


def load():
    seconds, errors = defaultdict(list), defaultdict(int)

    def record(name, verb, job):
        fine, took = timed(verb, *job)
        seconds[name].append(took)
        errors[name] += not fine

    def browse(seed):
        visitor, random = new_visitor(), np.random.default_rng(seed)
        time.sleep(seed / 2)
        record("opening the page", visitor.ask, ("words",))
        while time.monotonic() < end:
            for name, job in four_jobs(random).items():
                time.sleep(random.uniform(1, 3))  # reading the answer
                record(name, visitor.ask, job)

    def train():
        visitor = new_visitor()
        while time.monotonic() < end:
            record("retraining Adult", visitor.change, ("retrain",))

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

        for done in range(100, 801, 100):
            with ThreadPoolExecutor(4) as pool:
                list(pool.map(visit, [list(four_jobs(random).values()) for _ in range(100)]))
            show(done, psutil.Process(app.process.pid).memory_info().rss // 10**6)


if __name__ == "__main__":
    run(start=start, load=load, memory=memory)
