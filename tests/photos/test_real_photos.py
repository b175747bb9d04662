import io
import re

import numpy as np
import pytest
from PIL import Image

from embeddings import InputError, files, load
from embeddings.photos import PhotoModel, looks_like_grid


def test_the_three_uses_of_the_shared_space(models, shop_photos):
    model = models["photos"][0]
    assert model.features_ == "dinov2" and model.scores_["accuracy"] == 1
    answer = model.match(shop_photos / "leche entera" / "2.jpg")
    assert answer.label == "leche entera" and answer.nearest_photos[0].label == "leche entera/2.jpg"
    found = {text: model.find(text)[0].label for text in ("naranjas", "plátano", "queso", "zyxwq")}
    assert found == {"naranjas": "naranja", "plátano": "naranja", "queso": "leche entera", "zyxwq": "Zyxwq 500"}
    assert len(model.photos_of("naranja")) == 4
    assert set(model.neighbourhood(answer)[1]) == {"picture", "product", "photo", "word"}
    with pytest.raises(InputError, match="No product is related"):
        model.find("xkqzw")


def test_one_photo_a_product_is_enough_even_with_twin_names(general, shop_photos, tmp_path):
    folders, names = ("naranja", "leche entera"), ["arroz extra", "arroz extra 5"]
    exif = Image.Exif()
    exif[0x010F] = "SecretPhone"
    Image.open(shop_photos / "naranja" / "0.jpg").save(tmp_path / "phone.jpg", exif=exif)
    model = PhotoModel(general.vectors_).fit(
        [tmp_path / "phone.jpg", str(shop_photos / "leche entera" / "0.jpg")], names
    )
    assert [model.match(shop_photos / folder / "3.jpg").label for folder in folders] == names
    assert model.notes_[0].key == "photos.not_measured"
    saved = b"".join(path.read_bytes() for path in model.save(tmp_path / "model").iterdir())
    assert b"SecretPhone" not in saved and str(tmp_path.parent).encode() not in saved
    assert not Image.open(io.BytesIO(model.catalogue_.thumbnails[0])).getexif()


def test_the_bundled_model_names_a_banana_and_holds_no_photo(data, models):
    grocery = load("grocery")
    pictures, folders = files.read_labelled_pictures(data / "photos" / "grocery_test.zip")
    bananas = [picture for picture, folder in zip(pictures, folders, strict=True) if folder == "Banana"][::6]
    assert np.mean([answer.label == "plátano (banana)" for answer in grocery.match_many(bananas)]) >= 0.8
    assert len(grocery.vectors_) == len(grocery.other_names) == 81 and not grocery.catalogue_.names
    assert grocery.find("bananas")[0].label == grocery.find("plátano")[0].label == "plátano (banana)"
    assert np.mean([looks_like_grid(picture) for picture in pictures[::10]]) == 0
    stranger = models["photos"][0].match(bananas[0])
    assert stranger.label is None and len(stranger.matches) == 3


def test_something_outside_the_catalogue_gets_i_dont_know():
    assert load("grocery").match(Image.effect_mandelbrot((300, 300), (-2, -1.5, 1, 1.5), 50)).label is None


@pytest.mark.parametrize(("asked", "found"), [("queso", "yogur|leche|crema"), ("lácteos", "leche"), ("bebida", "jugo")])
def test_a_broad_word_finds_products_of_its_kind(asked, found):
    assert all(re.match(found, match.label) for match in load("grocery").find(asked, 3))
