"""Jobs that report no progress of their own still stop when the visitor cancels."""

import pytest

from embeddings import InputError, files
from embeddings.texts import TextIndex
from embeddings.ui.jobs import Job

JOBS = {
    "group": lambda index, table, folder: index.group(),
    "suggest": lambda index, table, folder: index.suggest(table["tema"].tolist()),
    "workbook": lambda index, table, folder: files.write_table(table, folder / "a.xlsx"),
    "export": lambda index, table, folder: files.write_vectors(
        index.vectors_.labels, index.vectors_.matrix, folder / "a.txt", "word2vec"
    ),
}


@pytest.mark.parametrize("name", JOBS)
def test_a_cancelled_job_stops_midway_and_leaves_no_file(name, comments, tmp_path):
    table, job = comments[:300], Job()
    index, finished = TextIndex(encoder="fast").fit(table["comentario"]), []
    assert len(index.features) == 300
    with pytest.raises(InputError, match="(?i)cancelled"), job.turn():
        job.is_cancelled = True
        finished.append(JOBS[name](index, table, tmp_path))
    assert not finished and not list(tmp_path.iterdir())
    JOBS[name](index, table, tmp_path)
