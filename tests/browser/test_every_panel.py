"""What must hold for the whole page, checked on each of its panels with a visitor's own data in all of them."""

import re
import zipfile

import httpx
from playwright.sync_api import expect

from embeddings.messages import catalogue
from embeddings.paths import PACKAGE

TABS = {
    "Words": "Use my text",
    "Complaints": "Use my comments",
    "Photo": "Use my photos",
    "Income and tables": "Use my table",
}
ON_SHOW = """() => {
    const typed = (panel) => [...panel.querySelectorAll("input, textarea")].map((box) => box.value);
    const panels = [...document.querySelectorAll(".v-panel")].filter((panel) => panel.offsetParent);
    return Object.fromEntries(panels.map((panel) => [panel.id, [panel.innerText, ...typed(panel)].join(" ")]));
}"""
# The lowest contrast of any text on show, against the backgrounds behind it, as WCAG defines it.
LOWEST_CONTRAST = r"""() => {
    const style = getComputedStyle;
    const rgba = (colour) => [...colour.match(/[\d.]+/g).map(Number), 1].slice(0, 4);
    const over = (top, under) => under.map((value, i) => top[3] * top[i] + (1 - top[3]) * value);
    const behind = (node) => node ? over(rgba(style(node).backgroundColor), behind(node.parentElement)) : [0, 0, 0];
    const light = (rgb) => rgb.map((v) => (v /= 255) <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
        .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
    const hasText = (node) => [...node.childNodes].some((child) => child.nodeType === 3 && /\w/.test(child.data));
    const isSeen = (node) => node.offsetParent && style(node).visibility !== "hidden" && style(node).fontSize !== "0px";
    const found = [...document.querySelectorAll(".gradio-container *")].filter(hasText).filter(isSeen).map((node) => {
        const pair = [light(over(rgba(style(node).color), behind(node))), light(behind(node))];
        return [Math.max(...pair) / Math.min(...pair), node.innerText];
    });
    return found.sort((a, b) => a[0] - b[0])[0];
}"""


def tour(visitor):
    """Stops at every screen, with all its sections open. The tabs are found by place, in either language."""

    def stop():
        for section in (
            visitor.page.locator("[id$=-section] > button:not(.open)").locator("visible=true").element_handles()
        ):
            section.click()
        visitor.wait_for_answers()
        return visitor.page.evaluate(ON_SHOW)

    def visit(within, depth):
        tabs = within.locator(".tabs").locator("visible=true").first.locator("> .tab-wrapper [role=tab]")
        if not tabs.count():
            yield stop()
        for number in range(tabs.count()):
            tabs.nth(number).click()
            visitor.wait_for_answers()
            yield from visit(visitor.page.locator(".tabitem").locator("visible=true").nth(depth), depth + 1)

    yield from visit(visitor.page, 0)


def only_in(language, other):
    """The longer stretches of one language's texts."""
    entries = [texts for path in (PACKAGE / "locales").glob("*.toml") for texts in catalogue(path.stem).values()]
    return {
        part
        for each in entries
        for part in re.split("{.*?}", each[language])
        if len(part) > 12 and part not in each[other]
    }


def seen(visitor):
    return {name: text for screen in tour(visitor) for name, text in screen.items()}


def give(visitor, marker, folder, comments, sales, shop_photos):
    """Files, and models from them, in which every name has the marker."""
    texts = comments[:60].assign(comentario=comments["comentario"] + f" {marker}", tema=comments["tema"][:50] + marker)
    texts.to_csv(folder / f"{marker}.csv", index=False)
    table = sales[:30].assign(ciudad=sales["ciudad"] + marker).rename(columns=lambda name: name + marker)
    table.to_csv(folder / f"{marker}-table.csv", index=False)
    with zipfile.ZipFile(folder / f"{marker}.zip", "w") as archive:
        for product in ("naranja", "leche entera"):
            archive.write(shop_photos / product / "0.jpg", f"{product} {marker}/0.jpg")
    steps = [
        ("corpus", ".csv", "Train", "words"),
        ("comments", ".csv", "Encode", "texts"),
        ("catalogue", ".zip", "Train on these photos", "photos"),
        ("table", "-table.csv", "Train on my table", "tables"),
    ]
    for (tab, way), (panel, suffix, button, slot) in zip(TABS.items(), steps, strict=True):
        visitor.tab(tab)
        visitor.tab(way)
        visitor.upload(panel, folder / f"{marker}{suffix}")
        visitor.sees(panel, marker)
        visitor.wait_for_answers()
        if slot == "texts":
            visitor["comments-read-encoder"].get_by_label("Fast").click()
        visitor.click(button)
        visitor.wait_for_answers()
        expect(visitor[f"{slot}-mine"]).to_be_visible()
        if slot == "texts":
            visitor.tab("Report")
            visitor.click("Make the report")
            visitor.wait_for_answers()
        yield slot


def test_no_result_outlives_its_file_its_model_or_its_language(app, open_page, comments, sales, shop_photos, tmp_path):
    ana = open_page(app.url + "?tab=complaints&encoder=fast", viewport={"width": 320, "height": 700})
    for slot in give(ana, "zumbayllu", tmp_path, comments, sales, shop_photos):
        if slot == "texts":
            tools = {"Groups": "Group the", "Duplicates": "Find near", "Tone": "Read each", "Categories": "Suggest the"}
            for tab, button in tools.items():
                ana.tab(tab)
                ana.click(re.compile(button))
                ana.wait_for_answers()
        elif slot == "photos":
            ana.upload("trial-photo", shop_photos / "naranja" / "1.jpg")
        elif slot == "tables":
            ana.click("Do embeddings help my table?")
            ana.sees("comparison", "XGBoost with native categories")
            ana.tab("A file")
            ana.upload("batch", tmp_path / "zumbayllu-table.csv")
            ana.sees("batch-read", "30 rows predicted")
    before = seen(ana)
    config = httpx.get(app.url + "config").json()
    panels = {
        each["props"]["elem_id"] for each in config["components"] if each["props"].get("elem_classes") == ["v-panel"]
    }
    # These need a pattern, a retraining, other choices and the lesson's fifth step, which other tests reach.
    assert panels - set(before) == {
        *("grids-mine", "grids-edit", "income-mine", "walk-text", "report-named", "photo-really", "trial-sheet")
    }
    assert sum("zumbayllu" in text for text in before.values()) > 20

    list(give(ana, "quena", tmp_path, comments, sales, shop_photos))
    ana.tab("A file")
    ana.upload("batch", tmp_path / "quena-table.csv")
    ana.sees("batch", "quena")
    ana.page.get_by_label("Español").click()
    ana.sees("batch-read", "30 filas")
    words = ana.page.locator("#batch .v-upload button > .wrap").evaluate(
        "box => getComputedStyle(box, '::after').content"
    )
    assert words == '"Suelta aquí o toca para elegir"'
    ana.reload()
    ana.page.add_style_tag(content="* { transition: none !important; }")
    after, english = {}, only_in("en", "es")
    for screen in tour(ana):
        after |= screen
        on_show = ana.page.locator(".gradio-container").inner_text()
        assert [part for part in english if part in on_show] == []
        assert ana.page.evaluate("document.documentElement.scrollWidth") <= 320, list(screen)
        for _ in ("light", "dark"):
            contrast, text = ana.page.evaluate(LOWEST_CONTRAST)
            assert contrast >= 4.5, text
            ana.page.evaluate("document.body.classList.toggle('dark')")
    assert set(after) == set(before) and "XGBoost" not in after["comparison"]
    assert [name for name, text in after.items() if "zumbayllu" in text] == []
    assert sum("quena" in text for text in after.values()) > 15


def test_a_swipe_over_a_map_scrolls_the_page(app, open_page):
    visitor = open_page(app.url, viewport={"width": 320, "height": 600}, has_touch=True, is_mobile=True)
    visitor.sees("words-map", "almacén")
    visitor["words-map"].scroll_into_view_if_needed()
    box, top = visitor["words-map"].bounding_box(), visitor.page.evaluate("scrollY")
    touch, y = visitor.page.context.new_cdp_session(visitor.page), box["y"] + 300
    for kind, rise in [("touchStart", 0), *(("touchMove", rise) for rise in range(20, 200, 20))]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 160, "y": y - rise}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    visitor.page.wait_for_function(f"scrollY > {top} + 80")
