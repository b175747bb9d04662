"""On a slow connection a visitor asks again before an answer has come. The page must end on the last question."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from embeddings.photos.grid import cross


@pytest.fixture
def sugar(tmp_path):
    np.savetxt(tmp_path / "sugar.csv", cross(4, 0), delimiter=",", fmt="%d")
    return tmp_path / "sugar.csv"


def test_a_search_typed_while_its_section_opens(app, open_page):
    visitor = open_page(app.url + "?tab=photo")
    with visitor.first_request_delayed():
        visitor.unfold("photo-find")
        visitor.type("photo-query", "sandía", enter=True)
    visitor.sees("photo-found", re.compile(r"^\s*watermelon"))


def test_an_example_clicked_after_a_word_was_sent(app, open_page):
    visitor = open_page(app.url)
    with visitor.first_request_delayed():
        visitor.type("word", "factura", enter=True)
        visitor.click("lunes")
    visitor.sees("words-result", "Neighbours of “lunes”")
    visitor.sees("words-map", "martes")


def test_a_second_comparison_is_not_lost(app, open_page):
    visitor = open_page(app.url + "?tab=complaints&encoder=fast")
    with visitor.first_request_delayed():
        for text in ("faltaron dos sacos", "la factura vino mal"):
            visitor.type("text-b", text, enter=True)
    visitor.sees("complaints-result", "la factura vino mal")


def test_an_upload_does_not_replace_the_drawing_made_after_it(app, open_page, sugar):
    visitor = open_page(app.url + "?tab=photo")
    with visitor.first_request_delayed():
        visitor.upload("photo-upload", sugar)
        visitor.click("Oil")
    expect(visitor["photo-result"].locator("strong")).to_have_text("oil")
    expect(visitor["grid"].get_by_label("4, 4")).to_have_attribute("aria-pressed", "true")
    expect(visitor["photo-upload"]).not_to_contain_text("sugar")


def test_the_last_table_uploaded_is_kept_and_a_column_keeps_its_role(app, open_page, sales, tmp_path):
    sales[:60].to_csv(tmp_path / "first.csv", index=False)
    sales[:80].rename(columns={"ciudad": "sede"}).to_csv(tmp_path / "second.csv", index=False)
    visitor = open_page(app.url + "?tab=income")
    visitor.unfold("own")
    with visitor.first_request_delayed():
        for name in ("first.csv", "second.csv"):
            visitor.upload("own-upload", tmp_path / name)
    visitor.sees("own-roles", "sede")
    with visitor.first_request_delayed():
        visitor.choose("own-role-column", "monto")
        for field in ("own-role", "own-target"):
            visitor.field(field).focus()
    visitor.sees("own-roles", "montonumber")
    expect(visitor.field("own-role")).to_have_value("number")


def test_a_choice_made_while_waiting_is_not_undone(app, open_page):
    visitor = open_page(app.url + "?tab=income")
    visitor.unfold("income-quality")
    visitor.sees("income-groups", "Female")
    with visitor.first_request_delayed():
        for column in ("Race", "Marital status"):
            visitor.choose("income-group-column", column)
    visitor.sees("income-groups", "Divorced")


def test_the_language_switched_twice(app, open_page):
    visitor = open_page(app.url)
    with visitor.first_request_delayed():
        for language in ("Español", "English"):
            visitor.page.get_by_label(language).click()
    expect(visitor.page.get_by_role("tab", name="Income")).to_be_visible()
    visitor.sees("words-result", "Neighbours of")


def test_a_model_chosen_while_the_upload_waits(app, open_page, sugar):
    visitor = open_page(app.url + "?tab=photo")
    with visitor.first_request_delayed():
        visitor.upload("photo-upload", sugar)
        visitor.choose("photo-model", "Classic (least squares)")
    visitor.sees("photo-result", "azucar1.000")


def test_a_map_opened_just_after_changing_the_model_stays_open(app, open_page):
    visitor = open_page(app.url)
    with visitor.first_request_delayed():
        visitor.choose("words-model", "Classic (26 comments)")
        visitor.unfold("words-whole")
    visitor.sees("words-sampled", "41 of 41")
