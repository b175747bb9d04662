"""What an analyst does."""

import re
import shutil

from playwright.sync_api import expect

from embeddings import files, load
from embeddings.paths import EXAMPLES


def test_her_words_are_hers_alone_and_every_download_is_of_the_latest(app, open_page, comments, tmp_path):
    renamed = comments["comentario"].str.replace("mayorista", "zumbayllu")
    comments[:300].assign(comentario=renamed).to_csv(tmp_path / "c.csv", sep=";", index=False)
    ana, other = open_page(app.url + "?tab=words&open=corpus"), open_page(app.url)
    ana.type("paste-text", "la bodega pidió arroz\nla tienda pidió aceite")
    ana.click("Train")
    ana.sees("words-train", "will replace")
    assert len(load(ana.download("Save this model", tmp_path / "first.zip")).vectors_) == 6
    ana.upload("corpus", tmp_path / "c.csv")
    ana.sees("corpus-read", "300 rows × 4 columns")
    ana.click("Train")
    ana.sees("own-words-result", "Neighbours of “zumbayllu”")
    ana.unfold("exchange")
    assert "zumbayllu" in ana.download("Export vectors", tmp_path / "v.csv").read_text("utf-8")
    other.choose("words-model", "My model")
    other.sees("words-result", "You have no model")

    ana.tab("Models")
    ana.sees("keep-result", "words from the text")
    assert "zumbayllu" in load(ana.download("Download as a zip", tmp_path / "mine.zip")).vectors_
    other.tab("Models")
    other.upload("bring", tmp_path / "mine.zip")
    other.sees("bring-status", "Loaded: Words")
    other.tab("Words")
    other.sees("words-result", "Neighbours of “zumbayllu”")
    other.unfold("cloud")
    other.sees("cloud-map", "zumbayllu")


def test_her_comments(app, open_page, comments, tmp_path):
    table = comments[:150].copy()
    table.loc[100:, "tema"], table.loc[:1, "comentario"] = None, "=1+1 <b>nunca</b> llegó mi panetón"
    files.write_table(table, tmp_path / "c.xlsx")
    ana = open_page(app.url + "?tab=complaints&open=comments")
    ana.upload("comments", tmp_path / "c.xlsx")
    ana.sees("comments-read", "=1+1 <b>nunca</b>")
    ana.click("Encode")
    ana.sees("texts-mine", re.compile("150 comments encoded.*Encoder: accurate"))
    ana.tab("Search")
    ana.type("search-query", "panetones que no llegan", enter=True)
    expect(ana["search"].locator("tr").nth(1)).to_have_text(re.compile("<b>nunca</b>.*2$"))
    ana.tab("Groups")
    for count in (2, 3):
        ana["groups"].locator("input[type=number]").fill(str(count))
        expect(ana["groups"].locator("strong")).to_have_count(0)
        ana.click("Group the comments")
        expect(ana["groups"].locator("strong")).to_have_count(count)
    ana.tab("Duplicates")
    ana.click("Find near-duplicates")
    ana.sees("duplicates", "panetón")
    ana.tab("Tone")
    ana.click("Read each comment's tone")
    ana.sees("tones", re.compile(r"negative\d+ · \d+%.*The most negative"))
    ana.tab("Categories")
    ana.click("Suggest the rest")
    ana.sees("suggestions", "for 50 rows")
    result = files.read_table(ana.download("Download as Excel", tmp_path / "out.xlsx"))
    assert " ".join(result) == "comentario fecha sucursal tema group duplicate_set suggested confidence tone tone_score"
    assert result["comentario"].tolist() == table["comentario"].tolist() and result["group"].nunique() == 3
    ana.download("Download as CSV", tmp_path / "out.csv")
    ana.sees("rows-status", "apostrophe")

    (tmp_path / "one.txt").write_text("solo un comentario")
    ana.upload("comments", tmp_path / "one.txt")
    ana.sees("comments-read", "solo un comentario")
    ana.click("Encode")
    expect(ana["encode"].get_by_role("alert")).to_be_visible()
    expect(ana["tools"]).to_be_hidden()
    ana.sees("texts-mine", "from c.xlsx")


def test_her_photos(app, open_page, shop_photos, tmp_path):
    shutil.copytree(shop_photos, tmp_path / "productos", ignore=shutil.ignore_patterns("naranja", "[123].jpg"))
    (tmp_path / "productos" / "Thumbs.db").write_text("stray")
    (tmp_path / "roto.jpg").write_text("not a picture")
    oranges = sorted((shop_photos / "naranja").iterdir())
    ana = open_page(app.url + "?tab=photo")
    ana.upload("photo", oranges[3])
    ana.sees("photo-result", "Real photos (81 groceries)")
    ana.tab("Use my photos")
    ana.upload("product-photos", *oranges[:2])
    ana.sees("product-photos", "Remove")
    ana.type("product-name", "naranja huando", enter=True)
    ana.sees("photos-train", "2 photos of 1 product")
    ana.upload("catalogue", shutil.make_archive(tmp_path / "p", "zip", tmp_path, "productos"))
    ana.sees("photos-train", "4 photos of 3 products")
    ana.upload("product-photos", oranges[2], tmp_path / "roto.jpg")
    ana.sees("product-photos", "Remove")
    ana.page.get_by_role("button", name="Train on these photos").dblclick()
    ana.sees("photos-mine", re.compile("knows 3 products.*could not be read.*roto.jpg"))
    ana.sees("photos-train", "6 photos of 3 products")
    ana.tab("Try it")
    expect(ana["photo-result"].locator("strong")).to_have_text("naranja huando")
    ana.unfold("find")
    ana.type("find-query", "queso", enter=True)
    expect(ana["find"].locator("figcaption").first).to_have_text("leche entera")


def test_her_table(app, open_page, sales, tmp_path):
    sales[:400].to_csv(tmp_path / "v.csv", sep=";", decimal=",", index=False, encoding="cp1252")
    ana = open_page(app.url + "?tab=income&open=table")
    ana.upload("table", tmp_path / "v.csv")
    ana.sees("roles", "looks like an id")
    ana["roles"].get_by_label("canal").select_option("ignored")
    ana.sees("roles", "your choice")
    ana.choose("roles-split", "On the latest, by alta")
    ana.unfold("table-read")
    for separator in ("None", "Semicolon"):
        ana.choose("table-read-separator", separator)
        ana.sees("table-read", "1 column" if separator == "None" else "6 columns")
    expect(ana["roles"].get_by_label("canal")).to_have_value("ignored")
    expect(ana.field("roles-split")).to_have_value("On the latest, by alta")
    ana.click("Train on my table")
    ana.sees("tables-mine", re.compile("predicts “compra”, from 400 rows.*accuracy.*Not used: cliente, canal"))
    form = ana["table-form"]
    expect(form.get_by_label("monto")).to_have_value(re.compile(r"^\d+,\d+$"))
    with ana.first_request_delayed():
        form.get_by_label("ciudad").fill("Iquitos")
        form.get_by_label("ciudad").press("Enter")
        ana.page.wait_for_timeout(200)
        form.get_by_label("monto").fill("1.900,5")
    form.get_by_label("monto").press("Enter")
    ana.sees("prediction", re.compile(r"^\s*sí.*ciudad = Iquitos.*monto = 1900,5"))
    form.get_by_label("ciudad").fill("Puno")
    ana.page.get_by_label("Español").click()
    ana.sees("table-categories-result", "«Puno» es una lista")
    expect(form.get_by_label("monto")).to_have_value("1.900,5")
    ana.page.get_by_label("English").click()
    ana.unfold("table-quality")
    ana.sees("table-quality", "monto")
    ana.tab("A file")
    ana.upload("batch", tmp_path / "v.csv")
    ana.sees("batch-read", "400 rows predicted")
    predicted = ana.download("Download my rows with their predictions", tmp_path / "out.csv")
    assert files.read_table(predicted).shape == (400, 13)
    ana.choose("roles-split", "On unseen values of ciudad")  # every fold then has its turn, which leaves time to cancel
    ana.click("Train on my table")
    ana.click("Cancel")
    ana.sees("table-train-status", "Cancelled")
    ana.sees("batch-read", "400 rows predicted")


def test_she_corrects_a_photo_takes_another_and_gets_a_sheet(app, open_page, shop_photos, tmp_path):
    ana = open_page(app.url + "?tab=photo")
    ana.click("A lemon")
    ana.sees("photo-result", re.compile(r"^\s*lemon"))
    with ana.page.expect_file_chooser() as camera:
        ana.click("Take a photo")
    assert camera.value.element.get_attribute("capture") == "environment"
    camera.value.set_files(shop_photos / "Zyxwq 500" / "0.jpg")
    ana.sees("photo-result", "know")
    ana.type("photo-really-name", "pino", enter=True)
    ana.sees("photo-result", re.compile(r"^\s*pino"))
    ana.tab("Use my photos")
    ana.choose("photos-edit-product", "pino")
    ana.type("photos-edit-name", "abeto")
    ana.click("Rename")
    ana.sees("photos-edit", "is renamed")
    ana.upload("trial-photo", shop_photos / "Zyxwq 500" / "1.jpg", EXAMPLES / "platano.jpg")
    ana.sees("trial-sheet", "abeto")
    sheet = files.read_table(ana.download("Download the sheet", tmp_path / "sheet.xlsx"))
    assert sheet["product"].tolist() == ["abeto", "plátano (banana)"] and sheet["confidence"].min() > 0.5
