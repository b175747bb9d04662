"""Put the tabs together and serve them."""

import threading
from importlib import import_module
from pathlib import Path
from typing import Any

import gradio as gr

from embeddings import loading
from embeddings.files import limits
from embeddings.paths import EXAMPLES
from embeddings.ui import api, complaints_tab, expiry, income_tab, links, models_tab, photo_tab, sharing, words_tab
from embeddings.ui.page import QUIET, VISIT_SECONDS, Page, ready, status_on

JOBS = {
    "words": (words_tab, "wordsui.tab"),
    "complaints": (complaints_tab, "complaints.tab"),
    "photo": (photo_tab, "photo.tab"),
    "income": (income_tab, "income.tab"),
}
# On ZeroGPU, Gradio's own default is a queue of one.
QUEUE_SIZE = 512
SET_LANGUAGE = "(code) => { document.documentElement.lang = document.body.dataset.language = code; }"


def build() -> gr.Blocks:
    with gr.Blocks(
        title="Vecinas", fill_width=True, analytics_enabled=False, delete_cache=(600, VISIT_SECONDS)
    ) as blocks:
        page = Page()
        with gr.Row(elem_id="header"):
            page.text("ui.title", "v-title")
            page.language.render()
        notice = page.result("notice")
        with gr.Tabs(elem_id="jobs") as tabs:
            for name, (module, key) in JOBS.items():
                page.tabs[name] = page.add(gr.Tab, {"label": key}, id=name)
                with page.tabs[name]:
                    module.build(page)
            with page.add(gr.Tab, {"label": "models.tab"}, id="models") as tab:
                arrivals = models_tab.build(page, tab)
        opened = links.open_on_load(page, blocks, tabs, notice)
        switched = page.language.input(
            page.translations,
            page.language,
            list(page.translated),
            trigger_mode="always_last",
            **QUIET,
            **status_on(notice),
        )
        for trigger in (opened.then, switched.then, *arrivals):
            for event in page.openings:
                trigger(**event)
        # Screen readers pronounce the page by this attribute.
        for trigger in (opened.then, switched.then):
            trigger(None, page.language, js=SET_LANGUAGE, api_visibility="private")
        api.build()
    return blocks.queue(max_size=QUEUE_SIZE)


def warm_up() -> None:
    """What the worked examples need. It loads while the first visitor's browser is still fetching the page."""
    try:
        for module in (
            "embeddings.texts",
            "embeddings.photos",
            "embeddings.tables",
            "plotly.graph_objects",
            "sklearn.manifold",
            "sklearn.cluster",
        ):
            import_module(module)
        for kind in loading.DEFAULTS:
            loading.bundled(kind)
        loading.bundled("words", "english")
        for name in income_tab.CLASSIC:
            loading.bundled("tables", name)
        sharing.load_owners_models()
    finally:
        ready.set()


def launch() -> None:
    host = "0.0.0.0" if sharing.on_space() else "127.0.0.1"
    blocks = build()
    fonts: dict[str, Any] = {"font": ["system-ui", "sans-serif"], "font_mono": ["ui-monospace", "monospace"]}
    blocks.launch(
        server_name=host,
        theme=gr.themes.Default(primary_hue="teal", neutral_hue="slate", **fonts).set(
            button_primary_background_fill="*primary_700", button_primary_background_fill_hover="*primary_800"
        ),
        css_paths=[Path(__file__).with_name("style.css")],
        allowed_paths=[str(EXAMPLES)],
        max_file_size=limits.current().upload_bytes,
        footer_links=["api"],
        # A share link would lend strangers this machine's Hub login.
        share=False,
        ssr_mode=False,
        mcp_server=True,
        run_history=False,
        enable_monitoring=False,
        prevent_thread_lock=True,
    )
    threading.Thread(target=warm_up, daemon=True).start()
    threading.Thread(target=expiry.keep_sweeping, args=(blocks.state_holder,), daemon=True).start()
    blocks.block_thread()
