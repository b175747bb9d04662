import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageDraw

from embeddings import files, load
from embeddings.paths import EXAMPLES


@pytest.fixture(scope="session")
def data():
    if "EMBEDDINGS_DATA" not in os.environ:
        pytest.skip("set EMBEDDINGS_DATA to the folder of outside data")
    return Path(os.environ["EMBEDDINGS_DATA"])


@pytest.fixture(scope="session")
def faults():
    return Path(__file__).parent / "faults"


@pytest.fixture(scope="session")
def comments():
    return files.read_table(EXAMPLES / "comentarios.csv")


@pytest.fixture(scope="session")
def general():
    return load("general")


@pytest.fixture(scope="session")
def sales():
    """Made-up shops. Whether one buys depends on its region (coast or highlands) and on the amount."""
    random, rows = np.random.default_rng(0), 900
    coast = ["Lima", "Piura", "Trujillo", "Chiclayo", "Tacna"]
    city = random.choice([*coast, "Cusco", "Puno", "Huancayo", "Ayacucho", "Juliaca"], rows)
    amount = random.gamma(4, 50, rows).round(2)
    odds = 2.5 * np.isin(city, coast) - 1.25 + (amount - 200) / 80
    return pd.DataFrame(
        {
            "cliente": [f"C{number:05}" for number in range(rows)],
            "ciudad": city,
            "canal": random.choice(["bodega", "mayorista", None], rows),
            "monto": amount,
            "alta": pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(700, size=rows), "D"),
            "compra": np.where(random.logistic(scale=0.5, size=rows) < odds, "sí", "no"),
        }
    )


@pytest.fixture(scope="session")
def shop_photos(tmp_path_factory):
    """A folder of drawn "photos": three products, four each, over textured backgrounds."""
    folder, random = tmp_path_factory.mktemp("productos"), np.random.default_rng(0)
    for product in ("naranja", "leche entera", "Zyxwq 500"):
        (folder / product).mkdir()
        for number in range(4):
            image = Image.fromarray(random.integers(90, 170, (240, 260, 3), np.uint8))
            x, y = random.integers(30, 70, 2).tolist()
            draw = ImageDraw.Draw(image)
            if product == "naranja":
                draw.ellipse((x, y, x + 140, y + 140), fill="orange", outline="brown", width=4)
            elif product == "leche entera":
                draw.rectangle((x + 20, y, x + 100, y + 160), fill="white", outline="blue", width=9)
            else:
                draw.regular_polygon((x + 70, y + 80, 90), 3, fill="green")
            image.save(folder / product / f"{number}.jpg")
    return folder


@pytest.fixture(scope="session")
def models(comments, sales, general, shop_photos):
    """A small trained model of each kind, and a question whose answer shows that it is the same model."""
    from embeddings.photos import PhotoModel
    from embeddings.tables import train_table
    from embeddings.texts import TextIndex, make_report
    from embeddings.words import WordModel

    texts = comments["comentario"][:300].tolist()
    photo = shop_photos / "naranja" / "0.jpg"
    return {
        "words": (WordModel().fit(texts), lambda model: (model.nearest("pedido"), model.contexts("pedido"))),
        "texts": (TextIndex(encoder="fast").fit(texts), lambda model: model.search("pedido con retraso")),
        "topics": (
            make_report(texts, ["Entrega", "Precios"], encoder="fast").model,
            lambda model: make_report(texts[:40], model=model).row_topics,
        ),
        "photos": (
            PhotoModel(general.vectors_).fit(*files.read_labelled_pictures(shop_photos)),
            lambda model: (model.match(photo).as_dict(), [match.label for match in model.find("fruta")]),
        ),
        "tables": (train_table(sales, "compra"), lambda model: model.predict_proba(sales[:20]).tolist()),
    }


@pytest.fixture(params=["words", "texts", "topics", "photos", "tables"])
def each_model(request, models):
    return models[request.param]


@pytest.fixture
def hub_server(monkeypatch, tmp_path):
    """The real client, pointed at a stand-in and signed in as ana."""
    from huggingface_hub import constants

    from tests.stand_ins.hub import Hub

    # The photo encoder is still read from the real cache.
    (tmp_path / "cache").mkdir()
    for folder in Path(constants.HF_HUB_CACHE).glob("models--facebook--dinov2-small"):
        (tmp_path / "cache" / folder.name).symlink_to(folder)
    server = Hub()
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
    monkeypatch.setenv("HF_TOKEN", "hf_ana")
    yield server
    server.stop()
