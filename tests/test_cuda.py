"""The steps that use a GPU agree with the CPU, and their models are plain files. Skipped without CUDA."""

import numpy as np
import pytest
import torch

from embeddings import InputError, files, load
from embeddings.photos import PhotoModel
from embeddings.tables import EmbeddingClassifier
from embeddings.texts import TextIndex, compare
from embeddings.words import WordModel
from tests.test_platforms import python

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


@needs_cuda
def test_the_network(sales, tmp_path):
    X, y = sales.drop(columns="compra"), sales["compra"]
    on_gpu, on_cpu = (EmbeddingClassifier(model="network", device=device).fit(X, y) for device in ("cuda", "cpu"))
    assert (on_gpu.device_, on_cpu.device_) == ("cuda", "cpu")
    assert on_gpu.score(X, y) == pytest.approx(on_cpu.score(X, y), abs=0.03)
    assert (load(on_gpu.save(tmp_path / "model")).predict_proba(X) == on_gpu.predict_proba(X)).all()


@needs_cuda
def test_the_large_svd(comments, tmp_path):
    on_gpu, on_cpu = (
        WordModel(start_from=None, min_count=1, device=device).fit(comments["comentario"]) for device in ("cuda", "cpu")
    )
    assert (on_gpu.device_, on_cpu.device_) == ("cuda", "cpu")
    a, b = (vectors.units[:200] for vectors in (load(on_gpu.save(tmp_path / "model")).vectors_, on_cpu.vectors_))
    assert np.abs(a @ a.T - b @ b.T).max() < 0.02


@needs_cuda
def test_the_text_encoder_and_the_verdict(comments):
    on_gpu, on_cpu = (TextIndex(device=device).fit(comments["comentario"][:100]) for device in ("cuda", "cpu"))
    assert (on_gpu.device_, on_cpu.device_) == ("cuda", "cpu")
    assert (on_gpu.vectors_.units * on_cpu.vectors_.units).sum(axis=1).min() > 0.995
    assert compare("el pedido llegó completo", "el pedido llegó incompleto", device="cuda").verdict == "opposite"


@needs_cuda
def test_the_photo_encoder(shop_photos, tmp_path):
    pictures, labels = files.read_labelled_pictures(shop_photos)
    on_gpu = PhotoModel(load("classic").vectors_, device="cuda").fit(pictures, labels)
    on_cpu = load(on_gpu.save(tmp_path / "model"))
    on_cpu.device = "cpu"
    assert on_gpu.device_ == "cuda"
    assert [answer.label for answer in on_cpu.match_many(pictures)] == labels


AS_THE_WEB_PROCESS = """
from multiprocessing import get_context
import numpy, torch
from embeddings import files, tables, texts, words
from embeddings.paths import EXAMPLES
from embeddings.photos import dino

texts.compare("llegó completo", "llegó incompleto")
dino.encode(numpy.zeros((1, 224, 224, 3), "uint8"), "auto", print)
words.WordModel(start_from=None, min_count=1).fit(files.read_texts(EXAMPLES / "comentarios.csv", "comentario"))
tables.train_table(EXAMPLES / "ventas.csv", "total")
get_context("fork").Process(target=lambda: print("the worker got", torch.ones(1, device="cuda").device.type)).start()
"""


@needs_cuda
def test_after_every_job_on_zero_gpu_a_forked_worker_can_still_start_cuda():
    assert "the worker got cuda" in python(AS_THE_WEB_PROCESS, SPACES_ZERO_GPU="true")


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a CUDA device")
def test_asking_for_cuda_without_one_is_a_plain_error(sales):
    with pytest.raises(InputError, match="no CUDA"):
        EmbeddingClassifier(device="cuda").fit(sales[["monto"]], sales["compra"])
