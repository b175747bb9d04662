import numpy as np
import pytest

from embeddings import InputError, maps, plots
from embeddings.plots.interactive import LETTER, LINE, place_labels
from embeddings.vectors import Vectors


@pytest.fixture(scope="module")
def many():
    return Vectors(map(str, range(5000)), np.random.default_rng(0).normal(size=(5000, 16)))


def test_nearest_agrees_with_a_full_sort_alone_and_in_a_batch(many):
    expected = np.argsort(-many.units @ many.units[7])[1:21].tolist()
    assert [match.row for match in many.nearest("7", 20)] == expected
    assert [match.row for match in many.nearest_many(["3", "7"], 20)[1]] == expected


def test_ties_go_to_the_earlier_row_and_the_query_is_never_an_answer():
    vectors = Vectors(list("abcd"), [[1, 0], [3, 0], [2, 1e-9], [0, 1]])
    assert [match.label for match in vectors.nearest("b", 99)] == ["a", "c", "d"]


def test_vectors_are_read_only_and_checked(many):
    with pytest.raises(ValueError, match="read-only"):
        many.matrix[0, 0] = 1
    with pytest.raises(InputError, match="one row per label"):
        Vectors(list("ab"), [[1, 2]])
    with pytest.raises(InputError, match="NaN"):
        Vectors(list("a"), [[np.nan]])
    with pytest.raises(InputError, match="at least 1"):
        many.nearest("1", 0)


def test_an_exact_spelling_wins_and_enye_is_a_letter():
    vectors = Vectors(["papá", "papa", "año", "azúcar"], np.eye(4))
    assert [vectors.find(typed) for typed in ("PAPA", "¡Papá!", "Azucar,", "ano", "an\u0303o")] == [1, 0, 3, None, 2]


@pytest.mark.parametrize("method", maps.METHODS)
@pytest.mark.parametrize(("rows", "dims"), [(1, 1), (2, 1), (3, 4), (7, 1), (60, 8)])
def test_any_number_of_vectors_has_a_map(method, rows, dims):
    vectors = Vectors(map(str, range(rows)), np.random.default_rng(1).normal(size=(rows, dims)))
    points = maps.project(vectors, method).points
    assert points.shape == (rows, 2) and np.isfinite(points).all()


def test_a_sampled_map_keeps_the_rows_asked_for(many):
    flat = maps.project(many, first=[4999], most=10)
    assert (flat.rows.tolist(), flat.total) == ([4999, *range(9)], 5000)


def test_labels_never_overlap():
    pixels = np.random.default_rng(0).normal(170, 40, (60, 2))
    placed = place_labels(pixels, {row: f"palabra {row}" for row in range(60)})
    boxes = [(pixels[row, 0] + dx, pixels[row, 1] + dy, len(text) * LETTER / 2) for row, text, dx, dy in placed]
    assert len(boxes) > 25
    for i, (x, y, half) in enumerate(boxes):
        assert all(abs(x - x2) >= half + half2 or abs(y - y2) >= LINE for x2, y2, half2 in boxes[:i])


def test_labels_stay_text_in_plots(tmp_path):
    labels = ["$5_$", "<a href='x'>y</a>", "c"]
    still = plots.scatter(Vectors(labels, np.eye(3)))
    still.savefig(tmp_path / "map.png")
    assert {text.get_text() for text in still.axes[0].texts} >= set(labels)
    figure = plots.points(np.eye(3)[:, :2], labels, labels=dict(enumerate(labels)))
    assert "&lt;a href" in str(figure.to_dict()) and "<a href" not in str(figure.to_dict())
