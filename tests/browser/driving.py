"""Start the real app, and use it as a visitor would."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import expect

from embeddings.paths import ROOT

PATIENCE = int(os.environ.get("BROWSER_PATIENCE", 90)) * 1000


class App:
    def __init__(self, scratch, folder=ROOT, command=("app.py",), **variables):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url, self.log = f"http://127.0.0.1:{self.port}/", scratch / "app.log"
        variables |= {"GRADIO_SERVER_PORT": str(self.port), "GRADIO_TEMP_DIR": str(scratch / "gradio")}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, *command], cwd=folder, env=os.environ | variables, stdout=log, stderr=log
            )

    def __enter__(self):
        for _ in range(1200):
            assert self.process.poll() is None, self.log.read_text()
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.1)
        raise TimeoutError(self.log.read_text())

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        # Gradio drops an event loop at start-up, whose clean-up may complain.
        log = re.sub("Exception ignored in: <function BaseEventLoop.__del__.*\nTraceback", "", self.log.read_text())
        assert "Traceback" not in log, log[-3000:]


class Visitor:
    def __init__(self, context, url, on_space=False):
        self.page, self.problems, self.on_space = context.new_page(), [], on_space
        self.page.set_default_timeout(PATIENCE)
        self.page.on("pageerror", lambda error: self.problems.append(error.message))
        self.page.on("request", self._check_is_local)
        self.page.goto(url)
        self.page.wait_for_selector("body[data-drawn]")

    def _check_is_local(self, request):
        # On a Space, Gradio itself asks for the Hub's header and its font.
        if not self.on_space and not request.url.startswith(("http://127.0.0.1", "data:", "blob:")):
            self.problems.append(request.url)

    def __getitem__(self, name):
        return self.page.locator(f"#{name}")

    def wait_for_answers(self):
        """Until nothing has been on its way for a moment, since one answer may set off another question."""
        for _ in range(2):
            self.page.wait_for_timeout(40)
            self.page.wait_for_function("vecinas.isIdle", polling=40)

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector("body[data-drawn]")

    @contextmanager
    def first_request_delayed(self):
        """The first request made in this block reaches the server only well after the block's others."""
        held = []
        self.wait_for_answers()
        self.page.route("**/queue/join*", lambda route: held.append(route), times=1)
        yield
        self.page.wait_for_timeout(700)
        held[0].continue_()
        self.wait_for_answers()

    def sees(self, name, text):
        expect(self[name]).to_contain_text(text)
        expect(self[name]).to_be_visible()

    def tab(self, label):
        self.page.get_by_role("tab", name=label, exact=True).locator("visible=true").click()

    def click(self, label):
        self.page.get_by_role("button", name=label, exact=True).locator("visible=true").click()

    def unfold(self, name):
        self[f"{name}-section"].locator("> button").click()

    def field(self, name):
        return self[name].locator("input, textarea").first

    def type(self, name, text, enter=False):
        self.field(name).fill(text)
        if enter:
            self.field(name).press("Enter")

    def choose(self, name, option):
        self.field(name).click()
        self[name].get_by_role("option", name=option, exact=True).click()

    def upload(self, panel, *paths):
        box = self[panel].locator(".v-upload")
        expect(box.locator(".file-preview")).to_have_count(0)
        with self.page.expect_response(re.compile("/upload\\?")):
            box.locator("input[type=file]").set_input_files(paths)

    def download(self, label, path):
        with self.page.expect_download() as started:
            self.click(label)
        started.value.save_as(path)
        return path

    def link(self, tab):
        self.click(re.compile("Copy link|Copiar enlace"))
        self.wait_for_answers()
        return self.field(f"{tab}-share").input_value()
