"""What an analyst does."""

import re
import shutil

from playwright.sync_api import expect

from embeddings import files, load


def test_her_words_are_hers_alone_and_come_back_from_a_zip(app, open_page, comments, tmp_path):
    comments[:300].assign(comentario=comments["comentario"].str.replace("bodega", "zumbayllu")).to_csv(
        tmp_path / "c.csv", sep=";", index=False
    )
    ana, other = open_page(app.url), open_page(app.url)
    ana.unfold("words-train")
    ana.upload("words-files", tmp_path / "c.csv")
    ana.sees("words-read", "300 rows × 2 columns")
    ana.type("word", "zumbayllu")
    ana.click("Train")
    ana.sees("words-result", "Neighbours of “zumbayllu”")
    ana.unfold("words-exchange")
    ana["words-export"].click()
    assert "zumbayllu" in ana.download("words-exported", tmp_path / "v.csv").read_text("utf-8")
    other.type("word", "zumbayllu")
    other.choose("words-model", "My model")
    other.sees("words-result", "You have no model")

    ana.tab("Models")
    ana.sees("models-contents", "words from the text")
    ana.click("Download as a zip")
    assert "zumbayllu" in load(ana.download("models-zip", tmp_path / "mine.zip")).vectors_
    other.tab("Models")
    other.upload("models-upload", tmp_path / "mine.zip")
    other.sees("models-brought", "Loaded: Words")
    other.tab("Words")
    other.sees("words-result", "Neighbours of “zumbayllu”")


def test_her_comments(app, open_page, comments, tmp_path):
    table = comments[:150].copy()
    table.loc[100:, "tema"], table.loc[:1, "comentario"] = None, "=1+1 <b>nunca</b> llegó mi panetón"
    files.write_table(table, tmp_path / "c.xlsx")
    ana = open_page(app.url)
    ana.tab("Complaints")
    ana.unfold("comments")
    ana.click("Use the example comments (model-written)")
    ana.sees("comments-read", "2,172 rows")
    ana.upload("comments-upload", tmp_path / "c.xlsx")
    ana.sees("comments-read", "=1+1 <b>nunca</b>")
    ana.click("Encode")
    ana.sees("comments-encoded", re.compile("150 comments encoded.*Encoder: accurate"))
    ana.type("comments-query", "panetones que no llegan", enter=True)
    expect(ana["comments-hits"].locator("td").first).to_contain_text("<b>nunca</b>")
    ana.tab("Groups")
    with ana.first_request_delayed():
        for count in ("2", "3"):
            ana["comments"].locator("input[type=number]").fill(count)
            ana.click("Group the comments")
    ana.sees("comments-groups", "of 150 comments")
    expect(ana["comments-groups"].locator("strong")).to_have_count(3)
    ana.tab("Duplicates")
    ana.click("Find near-duplicates")
    ana.sees("comments-duplicates", "panetón")
    ana.tab("Tone")
    ana.click("Read each comment's tone")
    ana.sees("comments-tones", re.compile(r"negative\d+ · \d+%.*The most negative"))
    ana.tab("Categories")
    ana.choose("comments-category", "tema")
    ana.click("Suggest the rest")
    ana.sees("comments-suggested", "for 50 rows")
    ana.click("Download my rows with the results")
    result = files.read_table(ana.download("comments-file", tmp_path / "out.xlsx"))
    assert list(result.columns) == [
        "comentario",
        "tema",
        "group",
        "duplicate_set",
        "suggested",
        "confidence",
        "tone",
        "tone_score",
    ]
    assert result["comentario"].tolist() == table["comentario"].tolist()


def test_her_photos(app, open_page, shop_photos, tmp_path):
    shutil.copytree(shop_photos, tmp_path / "productos", ignore=shutil.ignore_patterns("naranja", "[123].jpg"))
    (tmp_path / "productos" / "Thumbs.db").write_text("stray")
    ana = open_page(app.url)
    ana.tab("Photo")
    ana.upload("photo-upload", shop_photos / "naranja" / "3.jpg")
    ana.sees("photo-result", "Real photos (81 groceries)")
    ana.unfold("photo-own")
    ana.upload("photo-add", shop_photos / "naranja" / "0.jpg", shop_photos / "naranja" / "1.jpg")
    ana.type("photo-name", "naranja huando", enter=True)
    ana.sees("photo-waiting", "2 photos of 1 product")
    ana.upload("photo-zip", shutil.make_archive(tmp_path / "p", "zip", tmp_path, "productos"))
    ana.sees("photo-waiting", "4 photos of 3 products")
    ana.upload("photo-add", shop_photos / "naranja" / "2.jpg")
    ana.page.get_by_role("button", name="Add these photos", exact=True).dblclick()
    ana.wait_for_answers()
    ana.sees("photo-waiting", "5 photos of 3 products")
    ana.unfold("photo-find")
    ana.sees("photo-found", "banana")
    ana.click("Train on these photos")
    ana.sees("photo-trained", "knows 3 products")
    expect(ana["photo-result"].locator("strong")).to_have_text("naranja huando")
    ana.sees("photo-found", "naranja huando")
    ana.type("photo-query", "queso", enter=True)
    expect(ana["photo-found"].locator("figcaption").first).to_have_text("leche entera")


def test_her_table(app, open_page, sales, tmp_path):
    sales[:400].to_csv(tmp_path / "v.csv", sep=";", decimal=",", index=False, encoding="cp1252")
    ana = open_page(app.url)
    ana.tab("Income")
    ana.unfold("own")
    ana.upload("own-upload", tmp_path / "v.csv")
    ana.sees("own-roles", "clienteignoredlooks like an id")
    ana.choose("own-role-column", "canal")
    expect(ana.field("own-role")).to_have_value("category")
    ana.choose("own-role", "ignored")
    ana.sees("own-roles", "canalignoredyour choice")
    ana.unfold("own-reading")
    for label in ("Separator", "Sheet"):
        ana["own-reading"].get_by_label(label).first.focus()
    ana.wait_for_answers()
    ana.choose("own-split", "alta")
    ana.click("Train on my table")
    ana.sees(
        "own-trained", re.compile("predicts “compra”, from 400 rows.*held-out rows: accuracy.*Not used: cliente, canal")
    )
    ana["own-form"].get_by_label("ciudad").fill("Iquitos")
    ana["own-form"].get_by_label("monto").fill("900")
    ana["own-predict"].click()
    ana.sees("own-prediction", re.compile("^\\s*sí.*ciudad = Iquitos"))
    ana.tab("A file")
    ana.upload("own-batch", tmp_path / "v.csv")
    assert files.read_table(ana.download("own-predictions", tmp_path / "out.csv")).shape == (400, 10)
    ana.tab("Categories")
    ana.sees("own-categories", "Huancayo")
    ana.tab("Quality")
    ana.sees("own-importance", "monto")
    ana.click("Do embeddings help my table?")
    ana.sees("own-compared", "XGBoost with native categories")
    ana.click("Train on my table")
    expect(ana["own-form"]).to_be_visible()
    ana.tab("A file")
    expect(ana["own-predicted"]).not_to_contain_text("400")
    expect(ana["own-predictions"].locator("a[download]")).to_have_count(0)
