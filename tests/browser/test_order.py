"""On a slow connection a visitor asks again before an answer has come. The page must end on the last question."""

import numpy as np
from playwright.sync_api import expect

from embeddings.photos.grid import cross


def test_words_typed_and_clicked_while_waiting(app, open_page):
    visitor = open_page(app.url)
    with visitor.first_request_delayed():
        visitor.type("words-word", "factura", enter=True)
        visitor.click("lunes")
    visitor.sees("words-result", "Neighbours of “lunes”")
    with visitor.first_request_delayed():
        visitor.click("martes")
        visitor.type("words-word", "arroz", enter=True)
    visitor.sees("words-result", "Neighbours of “arroz”")
    with visitor.first_request_delayed():
        visitor.choose("words-model", "Classic (26 comments)")
        visitor.unfold("cloud")
    visitor.sees("cloud-result", "41 of 41")
    with visitor.first_request_delayed():
        for language in ("Español", "English"):
            visitor.page.get_by_label(language).click()
    visitor.sees("words-result", "Neighbours of")


def test_an_upload_yields_to_a_later_drawing_and_not_to_a_later_choice_of_model(app, open_page, tmp_path):
    np.savetxt(tmp_path / "sugar.csv", cross(4, 0), delimiter=",", fmt="%d")
    visitor = open_page(app.url + "?tab=photo")
    with visitor.first_request_delayed():
        visitor.upload("photo", tmp_path / "sugar.csv")
        visitor.page.wait_for_function("!vecinas.isIdle")
        visitor.click("Oil")
    expect(visitor["photo-result"].locator("strong")).to_have_text("oil")
    with visitor.first_request_delayed():
        visitor.upload("photo", tmp_path / "sugar.csv")
        visitor.choose("photo-by-model", "Classic (least squares)")
    visitor.sees("photo-result", "azucar1.000")


def test_a_choice_made_while_waiting_is_not_undone(app, open_page):
    visitor = open_page(app.url + "?tab=income&open=income-quality")
    visitor.sees("income-quality-groups", "Female")
    with visitor.first_request_delayed():
        for column in ("Race", "Marital status"):
            visitor.choose("income-quality-group_column", column)
    visitor.sees("income-quality-groups", "Divorced")
