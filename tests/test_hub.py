"""The real huggingface_hub client against a stand-in on loopback."""

import os
import re
import subprocess
import sys

import pytest
from huggingface_hub import ModelCard

from embeddings import InputError, hub, load
from embeddings.files import limits
from embeddings.keeping import storage
from embeddings.paths import MODELS, ROOT

CLASSIC, COMMENTS = MODELS / "words" / "classic", MODELS / "words" / "comments"


@pytest.mark.parametrize("lfs", [False, True])
def test_a_pulled_model_answers_as_the_pushed_one(each_model, hub_server, tmp_path, lfs):
    model, ask = each_model
    hub_server.lfs = lfs
    hub.push(model.save(tmp_path / "model"), "ana/modelo")
    assert hub_server.repos["models", "ana/modelo"].private
    assert bool(hub_server.blobs) == lfs
    assert ask(load(hub.pull("ana/modelo"))) == ask(model)


def test_the_lines_in_the_card_run(each_model, hub_server, tmp_path, capsys):
    hub.push(each_model[0].save(tmp_path / "model.zip"), "ana/modelo")
    card = ModelCard(hub_server.repos["models", "ana/modelo"].files["README.md"].decode())
    assert card.data.library_name == "vecinas"
    assert re.findall("^## (.*)", card.text, re.M) == [
        "Trained on",
        "Use it",
        "Settings",
        "Scores",
        "Limits",
        "Credits",
    ]
    assert str(tmp_path.parent) not in card.text
    exec(re.search("```python\n(.*?)```", card.text, re.S)[1], {})
    assert capsys.readouterr().out.startswith("[")


def test_revisions_can_be_pinned_and_stale_files_go(hub_server, tmp_path):
    first = hub.push(MODELS / "tables" / "classic_one_hot", "ana/modelo")
    hub.push(CLASSIC, "ana/modelo")
    assert storage.BOOSTER not in hub_server.repos["models", "ana/modelo"].files
    assert load(hub.pull("ana/modelo", revision=first)).kind == "tables"
    assert load(hub.pull("https://huggingface.co/ana/modelo", to=tmp_path / "here")).kind == "words"


def test_a_private_push_never_lands_in_a_public_repo_or_over_other_work(hub_server):
    hub.push(CLASSIC, "ana/abierto", public=True)
    hub_server.add("ana/bert", {"config.json": b"{}", "model.safetensors": b"weights"}, private=True)
    before = [repo.head for repo in hub_server.repos.values()]
    for repo, public, cause in [
        ("ana/abierto", False, "is public"),
        ("ana/bert", True, "is private"),
        ("ana/bert", False, "left alone"),
    ]:
        with pytest.raises(InputError, match=cause):
            hub.push(COMMENTS, repo, public=public)
    assert [repo.head for repo in hub_server.repos.values()] == before


@pytest.mark.parametrize("nobody", [False, ""])
def test_nobody_borrows_the_machines_token_or_its_cached_copy(hub_server, nobody):
    hub.push(CLASSIC, "ana/secreto")
    hub.pull("ana/secreto")
    hub_server.requests.clear()
    with pytest.raises(InputError, match="if it is private, sign in"):
        hub.pull("ana/secreto", token=nobody)
    with pytest.raises(InputError, match="You may not create a repository there"):
        hub.push(CLASSIC, "ana/otro", token=nobody)
    assert {token for _, _, token in hub_server.requests} == {""}


def test_only_the_models_files_are_fetched_and_only_after_measuring(hub_server, monkeypatch):
    files = storage.read_files(CLASSIC)
    hub_server.add("ana/con-extras", files | {"evil.py": b"boom", "pytorch_model.bin": b"pickle"})
    with monkeypatch.context() as patch:
        patch.setattr(limits, "LOCAL", limits.Limits(**vars(limits.LOCAL) | {"model_bytes": 1000}))
        with pytest.raises(InputError) as refusal:
            hub.pull("ana/con-extras")
    assert refusal.value.key == "files.limit_model_bytes" and not hub_server.downloaded()
    hub.pull("ana/con-extras")
    assert hub_server.downloaded() == set(files)


def test_each_failure_has_its_own_message(hub_server, tmp_path):
    files = storage.read_files(CLASSIC)
    hub_server.add("ana/bien", files)
    hub_server.add("ana/roto", files | {storage.ARRAYS: b"half"})
    hub_server.add("ana/nuevo", files | {storage.CONFIG: b'{"format": 7}'})
    hub_server.add("ana/ajeno", {"config.json": b"{}"})
    load("classic").save(tmp_path / "earlier")
    cases = {
        "hub.bad_id": ("not an id", {}),
        "hub.no_repo": ("ana/falta", {}),
        "hub.no_revision": ("ana/bien", {"revision": "v9"}),
        "hub.bad_token": ("ana/bien", {"token": "hf_expired"}),
        "core.damaged": ("ana/roto", {}),
        "core.newer_format": ("ana/nuevo", {}),
        "core.not_a_model": ("ana/ajeno", {}),
    }
    for key, (repo, options) in cases.items():
        with pytest.raises(InputError) as failure:
            hub.pull(repo, to=tmp_path / "earlier", **options)
        assert failure.value.key == key
    assert len(load(tmp_path / "earlier").vectors_) == 41


@pytest.mark.parametrize(
    ("path", "status", "body", "reason"),
    [
        ("/api/repos/create", 403, {"error": "ZeroGPU needs an older account"}, "needs an older account"),
        ("/api/validate-yaml", 400, {"errors": [{"message": "sdk_version is unknown"}]}, "sdk_version is unknown"),
        ("/api/validate-yaml", 429, b"Slow down", "Slow down"),
    ],
)
def test_a_refusal_gives_the_hubs_own_reason(hub_server, path, status, body, reason):
    hub_server.refusals[path] = status, body, {}
    with pytest.raises(InputError, match=reason):
        hub.deploy("ana/vecinas", hardware="zero-a10g")


def test_with_xet_on_and_a_cache_that_cannot_be_written(hub_server, tmp_path):
    (tmp_path / "file").touch()
    variables = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    variables |= {"HF_HOME": str(tmp_path / "file" / "home"), "HF_ENDPOINT": hub_server.url, "HF_TOKEN": "hf_ana"}

    def run(*arguments):
        command = [sys.executable, "-m", "embeddings", *arguments]
        return subprocess.run(command, env=variables, cwd=ROOT, capture_output=True, text=True)

    hub_server.lfs, variables["HF_XET_XORB_COMPRESSION_POLICY"] = True, "none"
    pushed = run("push", "classic", "ana/modelo")
    assert pushed.returncode == 0, pushed.stderr
    assert any("/xet/v1/xorbs/" in path for _, path, _ in hub_server.requests)
    pulled = run("pull", "ana/modelo")
    assert pulled.returncode == 0, pulled.stderr
    assert len(load(pulled.stdout.strip()).vectors_) == 41
    assert any("/xet/chunk/" in path for _, path, _ in hub_server.requests)
    hub_server.refusals["/api/models/ana/modelo/xet-write-token/main"] = 403, {"error": "Storage is full"}, {}
    refused = run("push", "comments", "ana/modelo")
    assert refused.returncode == 2 and re.search("403|Storage is full", refused.stderr), refused.stderr


def test_with_no_network_an_earlier_pull_serves_and_all_else_says_so(hub_server):
    hub.push(CLASSIC, "ana/modelo")
    folder = hub.pull("ana/modelo")
    hub_server.stop()
    assert hub.pull("ana/modelo") == folder
    for attempt in (
        lambda: hub.pull("ana/otro"),
        lambda: hub.push(CLASSIC, "ana/modelo"),
        lambda: hub.deploy("ana/app"),
    ):
        with pytest.raises(InputError, match="cannot be reached"):
            attempt()


def test_deploy_creates_then_updates_a_space_with_just_its_files(hub_server):
    hub_server.lfs = True
    assert hub.deploy("ana/vecinas", hardware="zero-a10g") == f"{hub_server.url}/spaces/ana/vecinas"
    space = hub_server.repos["spaces", "ana/vecinas"]
    assert space.hardware == "zero-a10g"
    top = {".gitattributes", "app.py", "requirements.txt", "README.md", "LICENSE", "embeddings", "assets", "docs"}
    assert {name.split("/")[0] for name in space.files} == top
    assert not [name for name in space.files if "__pycache__" in name]
    space.commit(space.files | {"embeddings/old.py": b"", "NOTES.md": b"mine"})
    hub.deploy("ana/vecinas", hardware="t4-small")
    assert space.hardware == "t4-small" and "embeddings/old.py" not in space.files and "NOTES.md" in space.files
    space.commit({"app.py": b"another app"})
    with pytest.raises(InputError, match="left alone"):
        hub.deploy("ana/vecinas")


def test_the_front_matter_and_requirements_suit_a_space():
    from embeddings.photos.dino import DINO
    from embeddings.texts.minilm import MINILM

    front = ModelCard((ROOT / "README.md").read_text("utf-8")).data.to_dict()
    pins = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if not line.startswith("#")]
    assert f"gradio[oauth,mcp]=={front['sdk_version']}" in pins
    assert all(re.match(r"[\w\[\],-]+==", pin) for pin in pins if pin != "spaces") and "spaces" in pins
    assert front["python_version"] == "3.12.12" and len(front["short_description"]) <= 60
    assert front["hf_oauth"] and front["hf_oauth_scopes"] == ["contribute-repos"]
    assert front["preload_from_hub"] == [
        f"{each.repo} {','.join(each.files)} {each.revision}" for each in (MINILM, DINO)
    ]
