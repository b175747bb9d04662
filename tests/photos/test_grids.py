import io

import numpy as np
import pytest
from PIL import Image

from embeddings import InputError, load
from embeddings.photos import PhotoModel, looks_like_grid
from embeddings.photos.grid import cross

CROSSES = {"arroz": cross(1, 1), "aceite": cross(3, 3), "azúcar": cross(4, 0)}


@pytest.fixture(scope="module")
def model():
    return load("grids")


def saved(pixels, format="PNG", size=(6, 6), resample=Image.Resampling.NEAREST):
    file = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).resize(size, resample).save(file, format)
    return file.getvalue()


@pytest.mark.parametrize(("deviation", "least"), [(0.15, 0.99), (0.3, 0.95)])
@pytest.mark.parametrize("clipped", [False, True])
def test_noisy_crosses(model, deviation, least, clipped):
    random = np.random.default_rng(5)
    for name, pattern in CROSSES.items():
        noisy = pattern + random.normal(0, deviation, (300, 6, 6))
        assert (
            np.mean([answer.label == name for answer in model.match_many(noisy.clip(0, 1) if clipped else noisy)])
            >= least
        )


@pytest.mark.parametrize("name", CROSSES)
def test_pictures_as_people_save_them(model, name):
    on = CROSSES[name][:, :, None] > 0
    pictures = {
        "negative": saved(255 - 255 * CROSSES[name]),
        "dim": saved(10 + 12 * CROSSES[name]),
        "red on an equally bright green": saved(np.where(on, (255, 0, 0), (0, 130, 0))),
        "black on transparent": saved(np.where(on, (0, 0, 0, 255), (0, 0, 0, 0))),
        "white on transparent": saved(np.where(on, (255, 255, 255, 255), (255, 255, 255, 0))),
        "enlarged JPEG": saved(255 * CROSSES[name], "JPEG", (500, 380)),
        "small JPEG": saved(255 * CROSSES[name], "JPEG", (40, 40)),
        "smoothly enlarged": saved(255 * CROSSES[name], "JPEG", (300, 300), Image.Resampling.BICUBIC),
    }
    assert {kind: model.match(picture).label for kind, picture in pictures.items()} == dict.fromkeys(pictures, name)
    assert [kind for kind, picture in pictures.items() if not looks_like_grid(picture)] == []


def test_blanks_and_noise_get_i_dont_know(model):
    blanks = [np.zeros((6, 6)), np.full((6, 6), 0.1), saved(np.full((6, 6), 255), "JPEG", (90, 90))]
    assert [answer.label for answer in model.match_many(blanks)] == [None] * 3
    assert (
        np.mean([answer.label is None for answer in model.match_many(np.random.default_rng(0).random((1000, 6, 6)))])
        >= 0.95
    )


def test_answers_given_with_a_confidence_are_right_at_least_that_often(model):
    random = np.random.default_rng(0)
    truth = random.choice([*CROSSES, "nothing"], 3000)
    answers = model.match_many([CROSSES.get(name, 0) + random.normal(0, 0.55, (6, 6)) for name in truth])
    said = np.array([answer.matches[0].score for answer in answers])
    right = np.array([answer.matches[0].label for answer in answers]) == truth
    assert right[said > 0.8].mean() > 0.95 and right[said < 1e-3].mean() < 0.1


def test_a_new_pattern_works_at_once_and_a_twin_is_refused(general):
    model = PhotoModel(general.vectors_).fit([*CROSSES.values(), np.eye(6)], [*CROSSES, "Inca Xyzzy"])
    assert model.match(np.eye(6)).label == model.find("xyzzy")[0].label == "Inca Xyzzy"
    for picture, cause in [(1 - np.eye(6), "same pattern"), (np.ones((6, 6)), "is blank")]:
        with pytest.raises(InputError, match=cause):
            PhotoModel(general.vectors_).fit([np.eye(6), picture], ["a", "b"])
    assert PhotoModel(general.vectors_).fit([np.eye(6), [1, 2, 3]], ["a", "b"]).skipped_ == ["b"]


def test_the_map_shows_no_chance_words_beside_a_made_up_name(general):
    model = PhotoModel(general.vectors_).fit([cross(1, 1), cross(3, 3)], ["arroz", "xkqzw"])
    assert "word" in model.neighbourhood(model.match(cross(1, 1)))[1]
    assert "word" not in model.neighbourhood(model.match(cross(3, 3)))[1]


def test_a_grid_model_without_its_photos_still_answers(general, tmp_path):
    np.savetxt(tmp_path / "secreto.csv", np.eye(6))
    model = PhotoModel(general.vectors_).fit([tmp_path / "secreto.csv", cross(1, 1)], ["fideos", "arroz"])
    loaded = PhotoModel.load(model.without_photos().save(tmp_path / "model"))
    assert loaded.match(np.eye(6)).label == "fideos" and "secreto" not in str(loaded.catalogue_.names)
