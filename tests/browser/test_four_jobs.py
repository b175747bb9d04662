"""What a learner does."""

import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from embeddings.photos.grid import cross
from embeddings.texts.minilm import MINILM
from tests.browser.driving import App


def test_the_page_opens_in_the_browsers_language_and_switches(app, open_page):
    visitor = open_page(app.url, locale="es-PE", viewport={"width": 390, "height": 800})
    visitor.sees("words-result", "Vecinas de «bodega»")
    assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 390
    visitor.page.get_by_label("English").click()
    visitor.sees("words-result", "Neighbours of “bodega”")
    visitor.tab("Income")
    expect(visitor.field("adult-occupation")).to_have_value("Management")
    visitor.sees("income-result", "chance of earning")


def test_words(app, open_page):
    visitor = open_page(app.url)
    visitor.sees("words-map", "almacén")
    visitor.click("vodega")
    visitor.sees("words-result", re.compile("read as a typo of “bodega”.*47 million words"))
    visitor.choose("words-model", "Comments to a distributor")
    visitor.sees("words-result", re.compile("minimarket.*both appear beside.*only counted"))
    visitor.type("word", "computadora", enter=True)
    visitor.sees("words-result", "general Spanish model answered")
    visitor.type("word", "bodxgx", enter=True)
    visitor.sees("words-result", "Close spellings: bodega")
    visitor.type("word", "¡BODEGA!")
    visitor.choose("words-model", "Classic (26 comments)")
    for section in ("words-compare", "words-analogies", "words-behind", "words-whole"):
        visitor.unfold(section)
    visitor.sees("words-likeness", re.compile("Embedding0.849One-hot0.000"))
    visitor.sees("words-analogy", "reina")
    visitor.sees("words-axis", "nieve")
    visitor.sees("words-inside", re.compile("la8.*One-hot1681Embedding205"))
    visitor.sees("words-sampled", "41 of 41")
    visitor.unfold("words-train")
    visitor["words-dims"].locator("input[type=number]").fill("7")
    visitor.click("Train")
    visitor.sees("words-trained", re.compile("in 7 dimensions.* s on (CPU|GPU)"))
    visitor.sees("words-inside", "to 7 numbers")


def test_a_word_is_answered_in_its_language_and_its_other_readings_are_a_click_away(app, open_page):
    visitor = open_page(app.url, locale="es-PE")
    visitor.click("dog")
    visitor.sees("words-result", re.compile("puppy.*La más cercana en español: perro"))
    expect(visitor["words-other-language"]).to_be_hidden()
    visitor.click("pan")
    visitor.sees("words-result", re.compile("harina.*bread"))
    visitor.page.get_by_label("English").click()
    visitor.sees("words-result", re.compile("skillet.*sartén"))
    visitor.click("See “pan” as a Spanish word")
    visitor.sees("words-result", "harina")
    visitor.type("word", "pedio", enter=True)
    visitor.sees("words-result", "Neighbours of “pedido”")
    other = visitor["words-other-spelling"].inner_text()
    visitor.click(other)
    visitor.sees("words-result", f"Neighbours of “{other}”")
    visitor.click("pan")
    visitor.sees("words-other-language", "as an English word")
    visitor.type("word", "xkqzw", enter=True)
    expect(visitor["words-other-language"]).to_be_hidden()


def test_complaints(app, open_page):
    visitor = open_page(app.url)
    MINILM.download()
    visitor.tab("Complaints")
    visitor.sees(
        "complaints-result", re.compile("opposite.*encoder: Accurate.*Tone: positive.*Tone: negative.*Mean of")
    )
    visitor.click("Negated antonym")
    visitor.sees("complaints-result", re.compile("the same thing.*encoder: Accurate"))
    hostile = "<img src=x onerror=window.ran=1> ${window.ran=1} {{x}}"
    visitor.type("text-a", hostile)
    visitor.type("text-b", "xkqzw")
    visitor.click("Compare")
    visitor.sees("complaints-result", hostile)
    visitor.sees("complaints-result", "has no word that this word model knows")
    assert visitor.page.evaluate("window.ran") is None
    visitor.type("text-b", "", enter=True)
    visitor.sees("complaints-result", "The second text has no words")


def test_the_opening_comparison_follows_a_link_and_downloads_nothing_unasked(app, open_page, tmp_path):
    visitor = open_page(app.url + "?tab=complaints&encoder=fast")
    visitor.sees("complaints-result", re.compile("opposite meaning.*encoder: Fast"))
    visitor.page.get_by_label("Español").click()
    visitor.sees("complaints-result", "codificador: Rápido")
    with App(tmp_path, HF_HUB_CACHE=str(tmp_path / "empty"), HF_HUB_OFFLINE="1") as fresh:
        visitor = open_page(fresh.url + "?tab=complaints")
        visitor.sees("complaints-result", "Press Compare to download")
        visitor.page.close()


def test_photo(app, open_page, tmp_path):
    visitor = open_page(app.url)
    visitor.tab("Photo")
    answer = visitor["photo-result"].locator("strong")
    expect(answer).to_have_text("rice")
    visitor.click("Clear")
    expect(answer).to_have_text("I don't know")
    for cell in range(0, 36, 7):
        visitor["grid"].locator("button").nth(cell).click()
    expect(visitor["grid"].locator("[aria-pressed=true]")).to_have_count(6)
    visitor.unfold("photo-teach")
    visitor.type("pattern-name", "fideos", enter=True)
    expect(answer).to_have_text("fideos")
    Image.fromarray(np.uint8(255 - 255 * cross(3, 3))).resize((300, 300), 0).save(tmp_path / "oil.jpg")
    visitor.upload("photo-upload", tmp_path / "oil.jpg")
    expect(answer).to_have_text("oil")
    np.savetxt(tmp_path / "sugar.csv", 255 * cross(4, 0), delimiter=",", fmt="%d")
    visitor.upload("photo-upload", tmp_path / "sugar.csv")
    expect(answer).to_have_text("sugar")
    visitor.choose("photo-model", "Classic (least squares)")
    visitor.sees("photo-result", "azucar1.000")
    (tmp_path / "broken.png").write_text("not a picture")
    visitor.upload("photo-upload", tmp_path / "broken.png")
    expect(visitor["photo-result"].get_by_role("alert")).to_contain_text("broken.png")


def test_income(app, open_page):
    visitor = open_page(app.url)
    visitor.tab("Income")
    visitor.sees("income-result", re.compile(r"[6-9]\d% chance.*Embedding network.*one-hot.*on the embeddings"))
    visitor.click("Student")
    visitor.sees("income-result", re.compile(r"^\s*<?1% chance"))
    visitor.type("adult-age", "400")
    visitor.sees("income-result", "Age must be from 14 to 120")
    for field in ("adult-sex", "adult-native-country"):
        visitor.field(field).press("Tab")
        expect(visitor[field].get_by_role("listbox")).to_be_hidden()
    visitor.click("All unknown")
    visitor.sees("income-result", "chance of earning")
    for section in ("income-map", "income-quality", "income-retrain"):
        visitor.unfold(section)
    visitor.sees("income-categories", "Never married")
    visitor.choose("income-column", "Race")
    visitor.sees("income-categories", "White")
    visitor.sees("income-groups", "Female")
    visitor["income-epochs"].locator("input[type=number]").fill("200")
    visitor.click("Retrain now")
    visitor.sees("income-retrained", "epoch")
    visitor.click("Cancel")
    visitor.sees("income-retrained", "Cancelled")
    visitor["income-epochs"].locator("input[type=number]").fill("3")
    visitor.click("Retrain now")
    visitor.sees("income-retrained", re.compile("come from your models.* s on (CPU|GPU)"))
    expect(visitor["income-loss"].locator(".point")).to_have_count(3)


def test_a_link_with_nonsense_in_it_still_opens(app, open_page):
    visitor = open_page(app.url + "?tab=photo&lang=fr&grid=1,2&noise=nan&model=../x&repo=no-owner&record=[")
    visitor.sees("notice", "not a repository id")
    visitor.sees("photo-result", "rice")
