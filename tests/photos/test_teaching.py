import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageOps

from embeddings import InputError, files, load
from embeddings.paths import EXAMPLES
from embeddings.photos import PhotoModel, dino, looks_like_grid
from embeddings.photos.grid import cross


@pytest.fixture(scope="module")
def groceries(data):
    """By split and product."""
    found = {}
    for split in ("train", "test"):
        for picture, name in zip(*files.read_labelled_pictures(data / "photos" / f"grocery_{split}.zip"), strict=True):
            found.setdefault((split, name), []).append(picture)
    return found


@pytest.fixture(scope="module")
def shop(groceries, general):
    taught = ("Lemon", "Banana", "Avocado", "Red-Delicious", "Leek", "Arla-Standard-Milk")
    pictures = [picture for name in taught for picture in groceries["train", name][::4][:5]]
    return PhotoModel(general.vectors_).fit(pictures, np.repeat(taught, 5))


def labels(model, pictures):
    return [answer.label for answer in model.match_many(pictures)]


def test_lemons_are_known_though_the_background_has_them_and_their_look_alikes_are_not(shop, groceries):
    assert labels(shop, groceries["test", "Lemon"][::4]).count("Lemon") >= 8
    strangers = shop.match_many(groceries["test", "Orange"][::6] + groceries["test", "Granny-Smith"][::6])
    assert np.mean([answer.label is None for answer in strangers]) >= 0.7
    assert max(answer.matches[0].score for answer in strangers) < 0.9


def test_a_product_is_found_in_a_corner_of_a_plain_photo_and_at_the_end_of_a_tall_one(shop, groceries):
    photo = files.read_picture(groceries["test", "Banana"][0]).resize((448, 448))
    tall = Image.effect_noise((60, 140), 60).resize((448, 1100)).convert("RGB")
    tall.paste(photo)
    assert labels(shop, [ImageOps.expand(photo, (900, 40, 60, 700), "white"), tall]) == ["Banana"] * 2


def test_a_saved_model_is_taught_further_encoding_only_the_new_photo(models, general, tmp_path, monkeypatch):
    model, encoded, encode = load(models["photos"][0].save(tmp_path / "model")), [], dino.encode
    monkeypatch.setattr(dino, "encode", lambda photos, *more: encoded.append(len(photos)) or encode(photos, *more))
    taught = model.teach([EXAMPLES / "platano.jpg"], ["plátano"], words=general.vectors_)
    assert encoded == [1] and model.match(EXAMPLES / "platano.jpg").label is None
    taught = load(taught.teach([EXAMPLES / "limon.jpg"], ["NARANJA"]).save(tmp_path / "model"))
    assert taught.match(EXAMPLES / "platano.jpg").label == taught.find("banana")[0].label == "plátano"
    assert len(taught.vectors_) == 4 and len(taught.photos_of("naranja")) == 5


def test_products_and_patterns_are_renamed_merged_and_removed(models, shop_photos):
    orange, milk = (shop_photos / name / "1.jpg" for name in ("naranja", "leche entera"))
    model = models["photos"][0].rename("naranja", "mandarina").remove("Zyxwq 500")
    assert labels(model, [orange, milk]) == ["mandarina", "leche entera"] and len(model.catalogue_.thumbnails) == 8
    merged = model.rename("leche entera", "Mandarina")
    assert merged.vectors_.labels == ("mandarina",) and merged.match(milk).label == "mandarina"
    with pytest.raises(InputError, match="at least one product"):
        merged.remove("mandarina")
    grids = load("grids").teach([np.eye(6)], ["fideos"]).remove("arroz").rename("aceite", "oliva")
    assert labels(grids, [np.eye(6), cross(1, 1), cross(3, 3)]) == ["fideos", None, "oliva"]


def test_a_format_1_model_is_taught_from_its_thumbnails():
    old = load(Path(__file__).parents[1] / "format_1" / "photos")
    model = old.teach([EXAMPLES / "limon.jpg"], ["limón sutil"])
    assert labels(model, [old.catalogue_.picture(0), EXAMPLES / "limon.jpg"]) == [old.vectors_.labels[0], "limón sutil"]
    with pytest.raises(InputError, match="Train it again"):
        old.without_photos().teach([EXAMPLES / "limon.jpg"], ["limón"])


@pytest.mark.parametrize(
    ("folders", "products"),
    [
        ("plátano/frente plátano/lado palta/frente palta/lado_2", ["palta", "plátano"]),
        ("fotos/plátano/frente fotos/plátano/lado", ["plátano"]),
        ("Plátano plátano plátano/atrás palta", ["palta", "plátano"]),
        ("frutas/plátano frutas/palta lácteos/leche", ["leche", "palta", "plátano"]),
        ("manzana/roja manzana/verde cebolla/roja", ["cebolla roja", "manzana roja", "verde"]),
        ("train/1 train/2 test/1", ["1", "2"]),
        ("tienda/1 tienda/2", ["1", "2"]),
    ],
)
def test_folders_name_products_and_not_their_sides(tmp_path, folders, products):
    with zipfile.ZipFile(tmp_path / "photos.zip", "w") as archive:
        for folder in folders.split():
            archive.writestr(f"{folder}/1.jpg", b"")
    assert sorted(set(files.read_labelled_pictures(tmp_path / "photos.zip")[1])) == products


@pytest.mark.parametrize("way", ["viridis", "gray", "gray_r", "white margin", "black margin"])
def test_a_grid_with_a_margin_or_from_imshow_is_still_a_grid(way):
    saved = io.BytesIO()
    if "margin" in way:
        picture = Image.fromarray((255 * cross(3, 3)).astype(np.uint8)).resize((180, 180), Image.Resampling.NEAREST)
        ImageOps.expand(picture, (50, 20, 35, 60), way.split()[0]).save(saved, "PNG")
    else:
        figure = Figure()
        figure.colorbar(figure.add_subplot(title="aceite").imshow(cross(3, 3), cmap=way))
        figure.savefig(saved)
    assert looks_like_grid(saved.getvalue()) and load("grids").match(saved.getvalue()).label == "aceite"
