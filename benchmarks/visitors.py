"""Visitors without a browser: they send the page's own two verbs over HTTP, as page.js does."""

import json
import time
import uuid

import httpx
import numpy as np

from embeddings.ui.server import build


class Visitor:
    def __init__(self, url, wiring, events, client):
        self.url, self.wiring, self.events, self.client = url + "gradio_api", wiring, events, client
        self.key, self.screen, self.values = uuid.uuid4().hex, 0, [*wiring.defaults]

    def _send(self, event, panel, edits, *files, change=0):
        request = {"key": self.key, "number": time.time(), "screen": self.screen, "values": self.values}
        request |= {"edits": list(edits.items()), "open": [panel], "address": self.url, "change": change}
        sent = {"fn_index": event, "data": [json.dumps(request), *files], "session_hash": self.key}
        self.client.post(f"{self.url}/queue/join", json=sent).raise_for_status()
        with self.client.stream("GET", f"{self.url}/queue/data", params={"session_hash": self.key}) as stream:
            done = next(line for line in stream.iter_lines() if '"process_completed"' in line)
        return json.loads(done.removeprefix("data:"))["output"]["data"][0]

    def ask(self, panel, edits=None):
        """Set fields by their ids, and draw a panel until nothing is under way. True if no error shows."""
        shown = {}
        while not shown or "v-progress" in str(shown):
            time.sleep(0.2 if shown else 0)
            patch = json.loads(self._send(self.events["ask"], panel, {} if shown else edits or {}))
            self.screen, shown = patch["screen"], {"": ""} | shown | patch["updates"]
            for place, update in patch["updates"].items():
                if int(place) < len(self.values) and "value" in update:
                    self.values[int(place)] = update["value"]
        return "v-error" not in str(shown)

    def change(self, panel, edits=None, file=None, number=0):
        """Run one of a panel's jobs, and then draw it."""
        places = [place for place, each in enumerate(self.wiring.page.changes) if each.panel.name == panel]
        files = [file] if isinstance(file, dict) else file
        self._send(self.events["change"], panel, edits or {}, files, change=places[number])
        return self.ask(panel)

    def upload(self, path):
        """The value of an upload box that holds this file."""
        (stored,) = self.client.post(f"{self.url}/upload", files={"files": (path.name, path.read_bytes())}).json()
        return {"path": stored, "orig_name": path.name, "meta": {"_type": "gradio.FileData"}}


def four_jobs(random):
    """A question for each tab."""
    word = random.choice(["arroz", "lunes", "vodega", "perro", "factura", "Azucar", "amor", "camiones"])
    order = f"pedí {random.integers(99)} sacos y llegaron"
    return {
        "word": ("words", {"words-word": str(word)}),
        "complaints": ("complaints", {"complaints-a": order, "complaints-b": "no llegaron los sacos"}),
        "6×6": ("photo", {"photo-grid": random.integers(2, size=36).tolist()}),
        "income": ("income", {"income-age": int(random.integers(18, 80)), "income-occupation": "Sales"}),
    }


def connect(app):
    """A function that makes visitors. The page is built here too, for the order of its fields and events."""
    client, (blocks, wiring) = httpx.Client(timeout=600), build()
    ask, change = (number for number, each in blocks.fns.items() if each.fn and each.api_visibility == "private")
    events = {"ask": ask, "change": change}
    # A first visitor waits for the models to load, so that no timed one does.
    first = Visitor(app.url, wiring, events, client)
    assert all(first.ask(*job) for job in four_jobs(np.random.default_rng(0)).values())
    return lambda: Visitor(app.url, wiring, events, client)
