import io
import unicodedata
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pillow_heif
import pytest
from PIL import Image

from embeddings import files
from embeddings.errors import InputError

RED = (255, 0, 0)
GRID = np.arange(36).reshape(6, 6)[::-1] / 8


def saved(image, format="PNG", **options):
    stream = io.BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()


def near(pixel, colour):
    return np.allclose(pixel, colour, atol=12)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
def test_phone_photos_come_upright_and_bare(format):
    pillow_heif.register_heif_opener()
    image = Image.new("RGB", (64, 32), "blue")
    image.paste(RED, (0, 0, 32, 32))
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Camera"})
    picture = files.read_picture(saved(image, format, exif=exif.tobytes()))
    assert (picture.size, picture.mode) == ((32, 64), "RGB")
    assert near(picture.getpixel((16, 8)), RED)
    assert not picture.info and not picture.getexif()


def test_the_callers_image_is_left_alone():
    image = Image.new("RGB", (4, 4))
    image.info["comment"] = "mine"
    assert not files.read_picture(image).info and image.info


def test_colour_modes():
    red = Image.new("RGB", (8, 8), RED)
    assert near(files.read_picture(saved(red.convert("CMYK"), "JPEG")).getpixel((0, 0)), RED)
    assert files.read_picture(saved(red.convert("P"), "GIF")).getpixel((0, 0)) == RED
    deep = Image.fromarray(np.full((4, 4), 128 * 257, "uint16"))
    assert files.read_picture(saved(deep)).getpixel((0, 0)) == (128, 128, 128)


@pytest.mark.parametrize(("ink", "paper"), [(0, 255), (255, 0)])
def test_a_drawing_on_a_clear_background_shows(ink, paper):
    image = Image.new("LA", (4, 4), (ink, 0))
    image.putpixel((1, 1), (ink, 255))
    picture = files.read_picture(saved(image))
    assert (picture.getpixel((1, 1)), picture.getpixel((0, 0))) == ((ink,) * 3, (paper,) * 3)


@pytest.mark.parametrize("format", ["JPEG", "PNG"])
def test_reduced_decoding_keeps_the_short_side(format):
    data = saved(Image.new("RGB", (900, 610)), format)
    assert 100 <= min(files.read_picture(data, at_least=100).size) < 200
    assert files.read_picture(data, at_least=1000).size == (900, 610)


def test_damaged_pictures(write):
    for content in (b"", b"hello", saved(Image.effect_noise((64, 64), 50), "JPEG")[:900]):
        with pytest.raises(InputError, match="“a.jpg” is damaged"):
            files.read_picture(write(content, "a.jpg"))


@pytest.mark.parametrize("as_zip", [False, True])
def test_labelled_pictures(write, tmp_path, as_zip):
    names = ["fotos/piña/1.PNG", unicodedata.normalize("NFD", "fotos/piña/2.png"), "fotos/té verde/1.png"]
    strays = ["__MACOSX/fotos/._1.png", "fotos/piña/Thumbs.db", "fotos/portada.png"]
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for width, name in enumerate(names + strays, 1):
            archive.write(write(saved(Image.new("RGB", (width, 1))), f"root/{name}"), name)
    reading = files.open_labelled_pictures(tmp_path / ("a.zip" if as_zip else "root"))
    assert (reading.labels, reading.skipped) == (["piña", "piña", "té verde"], 3)
    with ThreadPoolExecutor(4) as pool:
        assert [image.width for image in pool.map(files.read_picture, reading.pictures * 9)] == [1, 2, 3] * 9


@pytest.mark.parametrize("encoding", ["cp850", "utf-8"])
def test_zip_names_without_a_declared_encoding(write, encoding):
    name = "Ávila piña".encode(encoding)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("x" * len(name) + "\\1.jpg", b"")
    path = write(stream.getvalue().replace(b"x" * len(name), name), "a.zip")
    assert files.read_labelled_pictures(path)[1] == ["Ávila piña"]


def test_pictures_need_product_folders(write):
    with pytest.raises(InputError, match="not in subfolders"):
        files.open_labelled_pictures(write(b"", "a.jpg").parent)
    with pytest.raises(InputError, match="complete zip"):
        files.open_labelled_pictures(write(b"nothing", "a.zip"))


@pytest.mark.parametrize("shape", [(6, 6), (1, 36), (36, 1)])
@pytest.mark.parametrize("labels", [False, True])
@pytest.mark.parametrize("marks", [",.", ";,", "\t.", " ,", ",,"])
def test_grids(write, shape, labels, marks):
    text = pd.DataFrame(GRID.reshape(shape)).to_csv(sep=marks[0], decimal=marks[1], header=labels, index=labels)
    np.testing.assert_array_equal(files.read_grid(write(text)), GRID)


def test_grids_with_names_or_brackets(write):
    named = pd.DataFrame(GRID, index=list("abcdef"), columns=list("uvwxyz")).to_csv()
    for text in ("Mi dibujo\n" + named, str(GRID), str(GRID.tolist())):
        np.testing.assert_array_equal(files.read_grid(write(text)), GRID)


@pytest.mark.parametrize("text", ["1,0,1,0,1,0\n" * 5, "1,0,1,0,1,0\n" * 7, "1,0,x,0,1,0\n" * 6, "hola"])
def test_what_is_not_a_grid(write, text):
    with pytest.raises(InputError, match="6×6"):
        files.read_grid(write(text))
