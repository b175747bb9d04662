"""What a real Space and a Mac ask of the process, each tried in a process of its own."""

import os
import subprocess
import sys

import numpy as np

from embeddings.device import quiet, run
from embeddings.keeping import caches, networks
from embeddings.paths import ROOT
from embeddings.photos import dino
from embeddings.texts import minilm
from embeddings.vectors import unit
from tests.stand_ins.scheduler import Scheduler

ON_ZERO_GPU = """
import sys, torch
# A CPU-only build lacks three things that ZeroGPU's patches look for.
torch.version.cuda, torch.cuda._is_in_bad_fork = torch.version.cuda or "13.0", bool
torch._C.__dict__.setdefault("_cuda_init", None)
import spaces
assert torch.cuda.is_available(), "the real patches are on"

def trip(*_, **__):
    raise SystemExit("torch ran in the web process")

torch.nn.Module._call_impl = torch.autograd.grad = torch.cuda.is_current_stream_capturing = trip
from embeddings import load, tables, texts
from embeddings.paths import EXAMPLES
from embeddings.ui.jobs import Job

with Job().turn():
    print(texts.compare("llegó completo", "llegó incompleto").verdict)
    print(load("grocery").match(EXAMPLES / "platano.jpg").label)
    print(tables.train_table(EXAMPLES / "ventas.csv", "total").device_)
"""
WITHOUT_OPENMP = """
import os, sys
sys.platform = "darwin"
import embeddings
sys.platform = "linux"
print(os.environ["OMP_NUM_THREADS"])
from embeddings.ui import api, server
server.warm_up()
print(api.nearest_words("lunes")["matches"][0]["label"], api.compare_complaints("sí", "sí", "fast")["verdict"])
try:
    api.predict_income({"age": 19})
except Exception as error:
    print(error)
"""


def python(code, **variables):
    kept = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    done = subprocess.run([sys.executable, "-c", code], env=kept | variables, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout


def test_no_job_runs_torch_in_zero_gpus_web_process():
    scheduler = Scheduler()
    printed = python(ON_ZERO_GPU, SPACES_ZERO_GPU="true", SPACES_ZERO_DEVICE_API_URL=scheduler.url)
    scheduler.stop()
    assert printed.splitlines() == ["opposite", "plátano (banana)", "cpu"] and not scheduler.asked_seconds


def test_on_a_mac_without_openmp_only_tables_stop_and_they_give_the_remedy(tmp_path):
    (tmp_path / "xgboost.py").write_text("raise ValueError('XGBoost Library (libxgboost.dylib) could not be loaded.')")
    threads, others, remedy = python(WITHOUT_OPENMP, PYTHONPATH=str(tmp_path)).splitlines()
    assert threads == "1" and others.endswith(" same") and "brew install libomp" in remedy


def test_the_eight_bit_copy_agrees_with_the_network_that_a_gpu_runs(comments, monkeypatch):
    texts, encoder = comments["comentario"][:20].tolist(), minilm.AccurateEncoder("cpu")
    exported = unit(encoder.encode(texts))

    def with_torch(network, device):
        yield from ()
        return networks.with_torch(network, device)

    monkeypatch.setattr(networks.Network, "on", with_torch)
    assert (exported * unit(encoder.encode(texts))).sum(axis=1).min() > 0.98


def test_an_export_survives_being_cancelled_and_a_second_process(tmp_path, monkeypatch):
    monkeypatch.setenv("EMBEDDINGS_CACHE", str(tmp_path))
    network = networks.Network("embeddings.photos.dino_network", dino.DINO.download())
    cancelled, other = network.on("cpu"), network.on("cpu")
    next(cancelled), next(other)
    cancelled.close()
    assert not list(caches.exports().glob("*.onnx"))

    def step(device):
        yield from (yield from network.on(device))([(np.zeros((1, 224, 224, 3), np.uint8),)])

    assert run(step, "cpu", quiet)[0].shape == (1, 4 * 384)
    list(other)
    assert sorted(path.suffix for path in tmp_path.iterdir() if path.suffix != ".lock") == [".onnx"]


def test_texts_get_the_tokens_that_the_model_was_published_with(comments):
    from transformers import AutoTokenizer

    texts = [*comments["comentario"][:300].str.lower(), "ñandú ｆｕｌｌ 🦤𓀀 fin", ""]
    published = AutoTokenizer.from_pretrained(
        minilm.MINILM.repo, revision=minilm.MINILM.revision, cache_dir=caches.hub_cache()
    )
    ours = [tokens.tolist() for tokens in minilm.tokenize(minilm.MINILM.download(), texts)]
    assert ours == published(texts, add_special_tokens=False).input_ids
    assert minilm.END not in next(minilm.tokenize(minilm.MINILM.download(), ["a </s> b"]))
