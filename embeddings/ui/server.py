"""Put the tabs together and serve them."""

import threading
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import gradio as gr

from embeddings import markup
from embeddings.device import on_zero_gpu, one_blas_thread
from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.ui import api, complaints, links, models, photos, sharing, tables, walk, words
from embeddings.ui.page import Page
from embeddings.ui.panel import Properties
from embeddings.ui.visit import GRIDS, INCOME, VISIT_SECONDS, WORDS, Settings, Visit, Visits
from embeddings.ui.wiring import MOST_JOBS, Wiring, ready

HERE = Path(__file__).parent
# By the name that links use.
JOBS = {
    "words": (words, "words_tab"),
    "complaints": (complaints, "complaints_tab"),
    "photo": (photos, "photo_tab"),
    "income": (tables, "tables_tab"),
}
# On ZeroGPU, Gradio's own default is a queue of one.
QUEUE_SIZE = 512


def build() -> tuple[gr.Blocks, Wiring]:
    with gr.Blocks(
        title="Vecinas", fill_width=True, analytics_enabled=False, delete_cache=(600, VISIT_SECONDS)
    ) as blocks:
        page = Page()
        browser = gr.HTML(js_on_load=(HERE / "page.js").read_text("utf-8"), elem_id="browser")
        with page.panel("header", Settings), gr.Row():
            page.text("ui.title", "v-title")
            languages = [("Español", "es"), ("English", "en")]
            page.field(gr.Radio, "language", "ui.language", choices=languages, show_label=False, container=False)
        links.notices(page, browser)
        with gr.Tabs(elem_id="jobs", overflow_behavior="wrap"):
            for page.tab, (tab, section) in JOBS.items():
                with page.view(f"{section}.tab"):
                    with gr.Tabs(elem_classes="v-ways", overflow_behavior="wrap"):
                        with page.view(f"{section}.try_it"):
                            tab.try_it(page)
                        with page.view(f"{section}.my_data"):
                            tab.my_data(page)
                    links.share_button(page)
            for page.tab, part in (("walk", walk), ("models", models)):
                with page.view(f"{page.tab}_tab.tab"):
                    part.build(page)
        wiring = Wiring(page, browser)
        api.build()
    return blocks.queue(max_size=QUEUE_SIZE), wiring


def warm_up() -> None:
    """What the worked examples need. It loads while the first visitor's browser is still fetching the page."""
    try:
        for module in ("embeddings.texts", "plotly.graph_objects", "sklearn.manifold", "sklearn.cluster"):
            import_module(module)
        visit = Visit()
        visit.model(GRIDS)
        for name in ("general", "english"):
            visit.model(WORDS, name)
        with suppress(InputError):  # without OpenMP, that tab says so and the others work
            for name in ("adult", *tables.income.CLASSIC):
                visit.model(INCOME, name)
        if on_zero_gpu():  # or each fresh worker would import them on a visitor's quota
            for module in ("bert.modeling_bert", "dinov2.modeling_dinov2", "auto.modeling_auto"):
                import_module(f"transformers.models.{module}")
        sharing.load_owners_models()
    finally:
        ready.set()


def look_after(visits: Visits) -> None:
    warm_up()
    # After each small product, idle BLAS threads would spin on the cores that other visitors need.
    with one_blas_thread():
        while True:
            time.sleep(5)
            visits.sweep()


def launch() -> None:
    blocks, wiring = build()
    fonts: Properties = {"font": ["system-ui", "sans-serif"], "font_mono": ["ui-monospace", "monospace"]}
    blocks.launch(
        server_name="0.0.0.0" if sharing.on_space() else "127.0.0.1",
        theme=gr.themes.Default(primary_hue="teal", neutral_hue="slate", **fonts).set(
            button_primary_background_fill="*primary_700",
            button_primary_background_fill_hover="*primary_800",
            button_primary_background_fill_dark="*primary_700",
            checkbox_border_color="*neutral_500",
            checkbox_border_color_dark="*neutral_400",
            color_accent="*primary_700",
            body_text_color_subdued="*neutral_600",
            body_text_color_subdued_dark="*neutral_300",
            input_placeholder_color="*neutral_500",
            input_placeholder_color_dark="*neutral_300",
        ),
        css_paths=[markup.STYLE, HERE / "style.css"],
        max_file_size=limits.current().upload_bytes,
        footer_links=["api"],
        # A share link would lend strangers this machine's Hub login.
        share=False,
        ssr_mode=False,
        mcp_server=True,
        run_history=False,
        enable_monitoring=False,
        # Nothing is read from Gradio's own record of each page load.
        state_session_capacity=50,
        # Questions must be answered however many jobs are waiting.
        max_threads=MOST_JOBS + 50,
        prevent_thread_lock=True,
    )
    threading.Thread(target=look_after, args=(wiring.visits,), daemon=True).start()
    blocks.block_thread()
