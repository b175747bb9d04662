"""What a learner does."""

import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from embeddings import load
from embeddings.photos.grid import cross
from embeddings.texts.minilm import MINILM
from tests.browser.driving import App


def test_words(app, open_page):
    visitor = open_page(app.url)
    visitor.sees("words-map", "almacén")
    expect(visitor["words-result"].locator(".v-strip")).to_have_count(3)
    visitor.click("almacén")
    visitor.sees("words-result", "Neighbours of “almacén”")
    expect(visitor.field("words-word")).to_have_value("almacén")
    visitor.click("vodega")
    visitor.sees("words", re.compile("read as a typo of “bodega”.*47 million words", re.S))
    visitor.choose("words-model", "Comments to a distributor")
    visitor.sees("words", re.compile("minimarket.*both appear beside.*only counted", re.S))
    visitor.type("words-word", "computadora", enter=True)
    visitor.sees("words-result", "general Spanish model answered")
    visitor.type("words-word", "bodxgx", enter=True)
    visitor.sees("words-result", "Close spellings: bodega")
    expect(visitor["words-map"]).to_be_hidden()
    visitor.type("words-word", "¡BODEGA!")
    visitor.choose("words-model", "Classic (26 comments)")
    for section in ("pair", "analogy", "behind", "cloud"):
        visitor.unfold(section)
    visitor.sees("pair-result", "Embedding0.849One-hot0.000")
    visitor.sees("analogy-result", "reina")
    visitor.sees("axis-result", "nieve")
    visitor.sees("behind", re.compile("la8.*One-hot1681Embedding205"))
    visitor.sees("cloud-result", "41 of 41")


def test_a_word_is_answered_in_its_language_and_its_other_readings_are_a_click_away(app, open_page):
    visitor = open_page(app.url, locale="es-PE")
    visitor.click("dog")
    visitor.sees("words-result", re.compile("puppy.*La más cercana en español: perro"))
    visitor.click("pan")
    visitor.sees("words-result", re.compile("harina.*bread"))
    visitor.page.get_by_label("English").click()
    visitor.sees("words-result", re.compile("skillet.*sartén"))
    visitor.click("See “pan” as a Spanish word")
    visitor.sees("words-result", "harina")
    visitor.type("words-word", "pedio", enter=True)
    visitor.sees("words-result", "Neighbours of “pedido”")
    other = visitor["words-result"].locator(".v-chip").inner_text()
    visitor.click(other)
    visitor.sees("words-result", f"Neighbours of “{other}”")


def test_the_lesson(app, open_page):
    visitor = open_page(app.url + "?tab=walk")
    shown = ["arroz100", "arroz", "is a list of", "0.", "The mean", "A new picture", "Management"]
    for step, text in enumerate(shown, 1):
        visitor.sees("walk-result", f"{step} / 7")
        visitor.sees("lesson", text)
        if step == 3:
            visitor.type("walk-word-word", "lunes", enter=True)
            visitor.sees("lesson", re.compile("lunes.*(martes|miércoles|jueves|viernes)"))
        if step < 7:
            visitor.click("Next")


def test_complaints(app, open_page):
    visitor = open_page(app.url)
    MINILM.download()
    visitor.tab("Complaints")
    visitor.sees(
        "complaints", re.compile("opposite.*Accurate.*Tone: positive.*Tone: negative.*384 numbers.*Mean of", re.S)
    )
    visitor.click("Negated antonym")
    visitor.sees("complaints-result", re.compile("the same thing.*encoder: Accurate"))
    hostile = "<img src=x onerror=window.ran=1> ${window.ran=1} {{x}}"
    visitor.type("complaints-a", hostile)
    visitor.type("complaints-b", "xkqzw")
    visitor.click("Compare")
    visitor.sees("complaints-result", hostile)
    visitor.sees("complaints-mean", "has no word that this word model knows")
    assert visitor.page.evaluate("window.ran") is None
    visitor.type("complaints-b", "", enter=True)
    visitor.sees("complaints-result", "The second text has no words")


def test_the_opening_comparison_follows_a_link_and_downloads_nothing_unasked(open_page, tmp_path):
    with App(tmp_path, HF_HUB_CACHE=str(tmp_path / "empty"), HF_HUB_OFFLINE="1") as fresh:
        visitor = open_page(fresh.url + "?tab=complaints")
        visitor.sees("complaints-result", "Press Compare to download")
        visitor.click("Compare")
        visitor.sees("complaints-result", "could not be downloaded")
        visitor.page.goto(fresh.url + "?tab=complaints&encoder=fast")
        visitor.sees("complaints-result", re.compile("opposite meaning.*encoder: Fast"))
        visitor.page.close()


def test_photo(app, open_page, tmp_path):
    visitor = open_page(app.url + "?tab=photo")
    answer = visitor["photo-result"].locator("strong")
    expect(answer).to_have_text("rice")
    visitor.click("Clear")
    expect(answer).to_have_text("I don't know")
    for cell in range(0, 36, 7):
        visitor["photo-grid"].locator("button").nth(cell).click()
    expect(visitor["photo-grid"].locator("[aria-pressed=true]")).to_have_count(6)
    visitor.unfold("pattern")
    visitor.type("pattern-name", "fideos", enter=True)
    expect(answer).to_have_text("fideos")
    Image.fromarray(np.uint8(255 - 255 * cross(3, 3))).resize((300, 300), 0).save(tmp_path / "oil.jpg")
    visitor.upload("photo", tmp_path / "oil.jpg")
    expect(answer).to_have_text("oil")
    np.savetxt(tmp_path / "sugar.csv", 255 * cross(4, 0), delimiter=",", fmt="%d")
    visitor.upload("photo", tmp_path / "sugar.csv")
    expect(answer).to_have_text("sugar")
    visitor.choose("photo-by-model", "Classic (least squares)")
    visitor.sees("photo-result", "azucar1.000")
    (tmp_path / "broken.png").write_text("not a picture")
    visitor.upload("photo", tmp_path / "broken.png")
    expect(visitor["photo"].get_by_role("alert")).to_contain_text("broken.png")
    visitor.click("Oil")
    expect(visitor["photo"].get_by_role("alert")).to_have_count(0)


def test_income(app, open_page, tmp_path):
    visitor = open_page(app.url + "?tab=income")
    visitor.sees("income-result", re.compile(r"[6-9]\d% chance.*Embedding network.*one-hot.*on the embeddings"))
    visitor.sees("income-categories-map", "Management")
    visitor.click("Student")
    visitor.sees("income-result", re.compile(r"^\s*<?1% chance"))
    visitor.sees("income-categories-result", "“Other services” is a list")
    visitor.type("income-age", "400")
    visitor.sees("income-result", "Age must be from 14 to 120")
    for field in ("income-sex", "income-native-country"):
        visitor.field(field).press("Tab")
        expect(visitor[field].get_by_role("listbox")).to_be_hidden()
    visitor.click("All unknown")
    visitor.sees("income-result", "chance of earning")
    for section in ("income-clusters", "income-quality", "retrain"):
        visitor.unfold(section)
    visitor.choose("income-categories-column", "Race")
    visitor.sees("income-clusters", "White")
    visitor.sees("income-quality-groups", "Female")
    visitor["retrain-epochs"].locator("input[type=number]").fill("200")
    visitor.click("Retrain now")
    visitor.sees("retrain-status", "epoch")
    visitor.reload()
    visitor.click("Cancel")
    visitor.sees("retrain-status", "Cancelled")
    visitor["retrain-epochs"].locator("input[type=number]").fill("3")
    visitor.click("Retrain now")
    visitor.sees("income-mine", re.compile("come from your models.* s on (CPU|GPU)"))
    expect(visitor["retrain-plot"].locator(".point")).to_have_count(3)
    saved = load(visitor.download("Save this model", tmp_path / "adult.zip"))
    assert len(saved.companions_["classic"].blend_.history) == 3 and "classic_network" in saved.companions_


def test_a_link_with_nonsense_in_it_still_opens(app, open_page):
    visitor = open_page(app.url + "?tab=photo&lang=fr&grid=1,2&noise=nan&model=../x&repo=no-owner&record=[&open=x")
    visitor.sees("notice", "not a repository id")
    visitor.sees("photo-result", "rice")


def test_a_link_holds_everything_typed_on_its_tab_and_never_the_visits_key(app, open_page):
    maker = open_page(app.url)
    maker.unfold("analogy")
    maker.type("analogy-start", "actor")
    maker.type("axis-placed", "hielo & brasa")
    link = maker.link("words")
    friend = open_page(link)
    friend.sees("analogy-result", "actriz")
    expect(friend.field("axis-placed")).to_have_value("hielo & brasa")
    keys = [each.page.evaluate("sessionStorage.vecinas") for each in (maker, friend)]
    assert len(keys[0]) == 32 and keys[0] != keys[1] and keys[0] not in link
    friend.type("analogy-start", "padre", enter=True)
    friend.sees("analogy-result", "madre")
    friend.reload()
    friend.sees("analogy-result", "madre")
