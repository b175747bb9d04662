"""Forget visitors who have gone.

Gradio expires a `gr.State`, but keeps each page load's other inputs and outputs until there are 10,000 of them.
"""

import time
from datetime import datetime
from typing import Any

from embeddings.ui.page import VISIT_SECONDS
from embeddings.ui.visit import Visit

# Forgetting a visitor who has nothing of their own costs them nothing, even if their page is still open.
MOST_EMPTY_VISITS, LEAST_IDLE_SECONDS = 100, 20


def sweep(holder: Any) -> None:
    """`holder` is Gradio's StateHolder, whose sessions are in order of last use."""
    empty_visits = 0
    with holder.lock:
        for key, session in reversed(list(holder.session_data.items())):
            idle = (datetime.now() - holder.time_last_used.get(key, datetime.now())).total_seconds()
            values = list(session.state_data.values())
            is_empty = not any(
                isinstance(value, Visit) and (value.models or value.kept or value.has_asked) for value in values
            )
            empty_visits += is_empty
            is_spare = is_empty and empty_visits > MOST_EMPTY_VISITS and idle > LEAST_IDLE_SECONDS
            if is_spare or idle > VISIT_SECONDS:
                del holder.session_data[key]
                holder.time_last_used.pop(key, None)


def keep_sweeping(holder: Any) -> None:
    while True:
        time.sleep(5)
        sweep(holder)
