"""Ask a running app, such as a Space that was just deployed, for each of its jobs."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from gradio_client import Client

from embeddings.errors import InputError

CROSS = [float(cell // 6 == 1 or cell % 6 == 1) for cell in range(36)]
# Each check's endpoint, its arguments, and what to show of the answer. An owner's models may answer anything.
CHECKS: dict[str, tuple[str, tuple[object, ...], Callable[[Any], object]]] = {
    "words": ("nearest_words", ("bodega",), lambda answer: answer["matches"][0]["label"]),
    "complaints": ("compare_complaints", ("llegó completo", "llegó incompleto"), lambda answer: answer["verdict"]),
    "photo": ("match_photo", (CROSS,), lambda answer: answer["matches"][0]["label"]),
    "income": ("predict_income", ({"age": 19},), lambda answer: answer["prediction"]),
    # Last, since it is the one that fails if another job has started CUDA in the web process.
    "training": ("check_training", (), lambda answer: " ".join([f"on {answer['device']}.", *answer["notes"]])),
}


def check(space: str) -> Iterator[dict[str, Any]]:
    try:
        client = Client(space, verbose=False)
    except Exception as error:  # the client has no error of its own
        raise InputError("hub.not_answering", space=space, cause=str(error)[:200]) from error
    for name, (endpoint, arguments, shown) in CHECKS.items():
        started = time.perf_counter()
        try:
            answer = client.predict(*arguments, api_name=f"/{endpoint}")
            result = {"ok": True, "answer": shown(answer)} | {key: answer[key] for key in {"device"} & set(answer)}
        except Exception as error:  # one failure must not hide the other jobs
            result = {"ok": False, "answer": str(error)[:200]}
        yield {"check": name, **result, "seconds": round(time.perf_counter() - started, 1)}
