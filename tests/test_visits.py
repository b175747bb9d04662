from datetime import datetime, timedelta

import gradio as gr
from gradio.state_holder import StateHolder

from embeddings import load
from embeddings.ui import expiry
from embeddings.ui.visit import Visit


def test_idle_visitors_are_forgotten_and_so_are_their_files():
    with gr.Blocks() as blocks:
        state = gr.State(Visit())
    holder = StateHolder()
    holder.set_blocks(blocks)
    idle_minutes = {"gone": 121, "analyst": 60, **{f"learner {number}": 1 for number in range(150)}}
    for key, minutes in idle_minutes.items():
        holder[key][state._id].kept.update({} if key.startswith("learner") else {"table": "hers"})
        holder.time_last_used[key] = datetime.now() - timedelta(minutes=minutes)
    folder = holder.session_data["gone"][state._id].path("download.csv").parent
    assert folder.exists()
    expiry.sweep(holder)
    assert list(holder.session_data) == ["analyst", *(f"learner {number}" for number in range(50, 150))]
    assert not folder.exists()


def test_one_kind_of_model_never_takes_the_place_of_another(models):
    visit = Visit()
    slots = [visit.adopt(model) for model in (models["tables"][0], load("adult"), models["photos"][0], load("grids"))]
    assert slots == ["tables", "income", "photos", "grids"]
