"""Visitors without a browser: they send the page's own events over HTTP."""

import json
import uuid

import httpx
import numpy as np


class Visitor:
    def __init__(self, url, events, client):
        self.url, self.events, self.client, self.session = url + "gradio_api", events, client, uuid.uuid4().hex

    def ask(self, result, *values):
        """Join the queue, then read the answer's stream. True if the answer is not an error."""
        sent = {
            "fn_index": self.events[result, len(values)],
            "data": [None, "es", 0, *values],
            "session_hash": self.session,
        }
        self.client.post(f"{self.url}/queue/join", json=sent).raise_for_status()
        with self.client.stream("GET", f"{self.url}/queue/data", params={"session_hash": self.session}) as stream:
            for line in stream.iter_lines():
                if '"process_completed"' in line:
                    return json.loads(line.removeprefix("data:"))["success"] and "v-error" not in line
        return False

    def upload(self, path):
        """The value of a file field that holds this file."""
        (stored,) = self.client.post(f"{self.url}/upload", files={"files": (path.name, path.read_bytes())}).json()
        return {"path": stored, "orig_name": path.name, "meta": {"_type": "gradio.FileData"}}


def four_jobs(random):
    """A question for each tab."""
    word = random.choice(["arroz", "lunes", "vodega", "perro", "factura", "Azucar", "amor", "camiones"])
    order, age = f"pedí {random.integers(99)} sacos y llegaron", int(random.integers(18, 80))
    person = [age, "13", "Sales", "Private", 40, "Divorced", "Unmarried", "Female", "White", "Peru", 0, 0]
    return {
        "word": ("words-result", str(word), "default"),
        "complaints": ("complaints-result", order, "no llegaron los sacos", "accurate"),
        "6×6": ("photo-result", random.integers(2, size=36).tolist(), 0.15, "auto"),
        "income": ("income-result", *person),
    }


def connect(app):
    """A function that makes visitors. Events are found by an output's id and their number of inputs."""
    client = httpx.Client(timeout=600)
    config = client.get(app.url + "config").json()
    ids = {component["id"]: component["props"].get("elem_id") for component in config["components"]}
    events = {
        (ids.get(output), len(each["inputs"]) - 3): each["id"]
        for each in reversed(config["dependencies"])
        for output in each["outputs"][1:]
    }
    # A first visitor waits for the models to load, so that no timed one does.
    first = Visitor(app.url, events, client)
    assert all(first.ask(*job) for job in four_jobs(np.random.default_rng(0)).values())
    return lambda: Visitor(app.url, events, client)
