"""The files that `deploy` uploads, started as a ZeroGPU Space with sign-in, between stand-ins on loopback."""

import base64
import hashlib
import json
import re
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
from huggingface_hub import constants
from itsdangerous import TimestampSigner
from playwright.sync_api import expect

from embeddings import hub
from embeddings.keeping import storage
from embeddings.paths import MODELS, ROOT
from embeddings.texts.minilm import MINILM
from tests.browser.driving import App
from tests.stand_ins.hub import Hub
from tests.stand_ins.scheduler import START_APP, Scheduler

SECRET = "the-spaces-oauth-secret"


@pytest.fixture(scope="module")
def space(tmp_path_factory, models):
    server, scheduler, folder = Hub(), Scheduler(), tmp_path_factory.mktemp("space")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(constants, "ENDPOINT", server.url)
        hub.deploy("owner/vecinas", hardware="zero-a10g", token="hf_owner")
    for name, content in server.repos["spaces", "owner/vecinas"].files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    (folder / "cache").mkdir()
    (folder / "cache" / MINILM.download().parents[1].name).symlink_to(MINILM.download().parents[1])
    server.add("owner/secreto", storage.read_files(MODELS / "words" / "classic"), private=True)
    server.add("ana/ventas", storage.read_files(models["tables"][0].save(folder / "ventas")))
    variables = {
        # ZeroGPU forks, which is only a risk with several threads.
        "OMP_NUM_THREADS": "2",
        "SYSTEM": "spaces",
        "SPACE_ID": "owner/vecinas",
        "SPACES_ZERO_GPU": "true",
        "SPACES_ZERO_DEVICE_API_URL": scheduler.url,
        "OAUTH_CLIENT_ID": "vecinas",
        "OAUTH_CLIENT_SECRET": SECRET,
        "OAUTH_SCOPES": "contribute-repos",
        "OPENID_PROVIDER_URL": server.url,
        "HF_ENDPOINT": server.url,
        "HF_TOKEN": "hf_owner",
        "HF_HUB_CACHE": str(folder / "cache"),
        "HF_HUB_DISABLE_XET": "1",
        "EMBEDDINGS_MODELS": "owner/secreto, owner/missing",
    }
    with App(folder, folder, ("-c", START_APP), **variables) as app:
        yield SimpleNamespace(url=app.url, hub=server, scheduler=scheduler)
    server.stop()
    scheduler.stop()


@pytest.fixture
def visit(space, open_page):
    """A visitor to the Space; given a token, with the cookie that signing in leaves."""

    def new_visitor(query="", token=None):
        info = {"access_token": token, "scope": "contribute-repos", "expires_at": time.time() + 3600}
        info["userinfo"] = {"name": "Ana", "preferred_username": "ana", "profile": "", "picture": ""}
        signer = TimestampSigner(hashlib.sha256(f"{SECRET}-v4".encode()).hexdigest())
        value = signer.sign(base64.b64encode(json.dumps({"oauth_info": info}).encode())).decode()
        cookies = [{"name": "session", "value": value, "url": space.url}] if token else []
        return open_page(space.url + query, cookies=cookies, on_space=True)

    return new_visitor


def train_words(visitor):
    visitor.tab("Use my text")
    visitor.type("paste-text", "la bodega pidió arroz\nla tienda pidió aceite")
    visitor.click("Train")
    visitor.sees("words-mine", "6 words")
    visitor.tab("Models")


def test_it_starts_from_the_owners_model_and_a_stranger_gets_nothing_of_the_owners(space, visit):
    stranger = visit()
    stranger.sees("notice", "could not be loaded")
    stranger.sees("words-result", "mayorista0.91")
    train_words(stranger)
    space.hub.requests.clear()
    stranger.type("keep-target", "owner/robado")
    stranger.click("Upload to the Hub")
    stranger.sees("keep-status", "Sign in with Hugging Face")
    stranger.type("bring-source", "owner/secreto", enter=True)
    stranger.sees("bring-status", "no repository owner/secreto that you can read")
    assert {token for _, _, token in space.hub.requests} == {""}
    assert not space.scheduler.asked_seconds and ("POST", "/startup-report", "") in space.scheduler.requests


def test_a_visitor_pushes_as_herself_and_only_a_public_model_travels_in_a_link(space, visit):
    ana = visit("?tab=words&open=corpus", token="hf_ana")
    train_words(ana)
    space.hub.requests.clear()
    ana.type("keep-target", "ana/privado")
    ana.click("Upload to the Hub")
    ana.sees("keep-status", "which is private")
    ana.type("bring-source", "ana/privado", enter=True)
    ana.sees("bring-status", "Loaded: Words")
    ana.tab("Words")
    assert "privado" not in ana.link("words")
    assert "hf_owner" not in {token for _, _, token in space.hub.requests}
    ana.tab("Models")
    ana.type("keep-target", "ana/abierto")
    ana.field("keep-public").check()
    ana.click("Upload to the Hub")
    ana.sees("keep-status", "which is public")
    ana.tab("Words")
    assert "abierto" in ana.link("words")
    query = "?" + ana.link("words").partition("?")[2]
    visit(query).sees("own-words-result", "tienda")
    busy = visit("?tab=words&open=corpus")
    train_words(busy)
    busy.page.goto(space.url + query)
    busy.sees("notice", "would replace yours")
    visit("?tab=models&repo=ana/privado").sees("notice", "no repository ana/privado")


def test_a_pulled_table_model_answers_at_once(visit):
    visitor = visit('?tab=income&repo=ana/ventas&record={"ciudad":"Iquitos"}')
    expect(visitor["notice"].get_by_role("progressbar")).to_be_visible()
    visitor.sees("prediction", "ciudad = Iquitos")
    expect(visitor["table-form"].get_by_label("ciudad")).to_have_value("Iquitos")


def test_links_made_on_one_server_open_on_another(app, open_page, visit):
    maker = open_page(app.url + "?tab=photo", locale="es-PE")
    maker.click("Aceite")
    maker.sees("photo-result", re.compile(r"^\s*aceite"))
    visit("?" + maker.link("photo").partition("?")[2]).sees("photo-result", re.compile(r"^\s*aceite"))
    maker.tab("Ingresos y tablas")
    maker.click("Estudiante")
    visit("?" + maker.link("income").partition("?")[2]).sees("income-result", re.compile(r"^\s*<?1% de"))


def test_a_small_job_never_borrows_the_gpu(space, visit, sales, tmp_path):
    sales[:60].to_csv(tmp_path / "v.csv", index=False)
    visitor = visit("?tab=income&open=table")
    visitor.upload("table", tmp_path / "v.csv")
    visitor.sees("roles", "ciudad")
    visitor.click("Train on my table")
    visitor.sees("tables-mine", "Done in")
    assert not space.scheduler.asked_seconds and visitor.link("income").startswith(
        "https://huggingface.co/spaces/owner/vecinas?"
    )


def test_the_owners_check_borrows_once_and_carries_on_without_quota(space):
    def check():
        command = [sys.executable, "-m", "embeddings", "check", space.url, "--json"]
        done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    first = check()
    assert [each["answer"] for each in first["checks"][1:4]] == ["opposite", "arroz", "<=50K"]
    assert first["device"] == "cpu" and "carried on" not in first["checks"][-1]["answer"]
    assert len(space.scheduler.asked_seconds) == 1 and space.scheduler.asked_seconds[0] <= 30
    space.scheduler.has_quota = False
    assert "quota is used up, so the work carried on with the CPU" in check()["checks"][-1]["answer"]
