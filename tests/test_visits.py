import os
import sys
import threading

import pytest

from embeddings import InputError, load
from embeddings.ui import visit as visits
from embeddings.ui.jobs import behind_questions
from embeddings.ui.state import Derived, Pending, Upload
from embeddings.ui.uploads import WithFile
from embeddings.ui.visit import GRIDS, MINE, TABLES, Visit, Visits


def test_idle_and_spare_visits_are_forgotten_and_so_are_their_files(faults, monkeypatch):
    monkeypatch.setattr(visits, "MOST_VISITS", 10)
    store = Visits({WithFile})
    for key, minutes in {"gone": 121, "analyst": 60}.items():
        store[key][WithFile].upload = Upload([faults / "year.csv"])
        store[key].last_used -= 60 * minutes
    kept, gone = (store._visits[key][WithFile].upload.path for key in ("analyst", "gone"))
    learners = [store[f"learner {number}"] for number in range(15)]
    store.sweep()
    assert kept.exists() and not gone.exists() and store["analyst"][WithFile].upload
    assert [store[f"learner {number}"] is learners[number] for number in (4, 5)] == [False, True]


def test_one_kind_of_model_never_takes_the_place_of_another(models):
    visit = Visit()
    with pytest.raises(InputError, match="no model"):
        visit.model(GRIDS, MINE)
    for model in (models["tables"][0], load("adult"), models["photos"][0], load("grids")):
        visit.adopt(model, [])
    assert list(visit.models) == ["tables", "income", "photos", "grids"] and visit.model(TABLES) is models["tables"][0]


def test_a_result_is_given_only_for_the_sources_that_it_came_from():
    result, file, release, calls = Derived(), object(), threading.Event(), []

    def work(_, options):
        release.wait()
        calls.append(options)
        return options["sheet"]

    with pytest.raises(Pending):
        result.get(work, file, {"sheet": 1}, patience=0.01)
    release.set()
    assert result.get(work, file, {"sheet": 1}, patience=None) == result.of(file, {"sheet": 1}) == len(calls) == 1
    assert result.of(object(), {"sheet": 1}) is result.of(file, {"sheet": 2}) is None


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux gives each thread a priority")
def test_a_job_yields_to_questions_and_leaves_their_threads_as_they_were():
    before = os.nice(0)
    assert behind_questions(lambda: os.nice(0)) == min(before + 10, 19) and os.nice(0) == before
