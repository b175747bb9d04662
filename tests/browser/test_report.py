"""A report, on the page and as a file."""

import re

from playwright.sync_api import expect

from embeddings import load
from embeddings.texts import make_report


def test_one_click_tells_the_story_and_her_topics_serve_the_next_file(app, open_page, comments, tmp_path):
    ana = open_page(app.url + "?tab=complaints&open=comments")
    ana.click("Use an example")
    ana.sees("report-summary", re.compile("“Entrega” is rising.*“Sur”"))
    marked = ana["report-summary"].locator("td .v-marked button").first
    marked.click()
    ana.sees("report-comments", f"{marked.inner_text()} of 2,172 comments")
    ana["report-comments"].get_by_label("Tone").select_option(label="positive")
    expect(ana["report-comments"].locator("table")).not_to_contain_text("negative")
    comment = ana["report-comments"].locator("td div").first.inner_text()
    ana["report-comments"].locator("td select").first.select_option("Elogios")
    expect(ana["report-comments"]).not_to_contain_text(comment)

    ana.tab("Improve the topics")
    ana["report-check"].locator(".v-chip").nth(1).click()
    ana.sees("report-check", "The last change moved")
    for name in ("Stock", "Faltantes"):
        ana.choose("report-edit-chosen", name)
    ana.type("report-edit-new_name", "No llega")
    ana.click("Merge")
    ana.sees("topics-mine", "Your 9 topics")
    ana.choose("report-edit-chosen", "Pagos")
    ana.click("Split")
    ana.sees("report-edit", "Pagos · ")
    ana.click("Undo")
    ana.sees("topics-mine", "Your 9 topics")
    assert "No llega" in ana.download("Download the report (HTML)", tmp_path / "r.html").read_text("utf-8")
    with ana.page.expect_download() as started:
        ana["topics-mine"].get_by_role("button").click()
    started.value.save_as(tmp_path / "topics.zip")
    assert "No llega" in load(tmp_path / "topics.zip").names

    comments[:200].to_csv(tmp_path / "next.csv", index=False)
    ana.upload("comments", tmp_path / "next.csv")
    ana.sees("comments-read", "200 rows")
    ana.click("Encode")
    ana["report-way"].get_by_label("My saved topics").click()
    expect(ana["report"]).to_be_hidden()
    ana.click("Make the report")
    ana.tab("Summary")
    ana.sees("report-summary", re.compile("There are 200 comments.*No llega", re.S))


def test_the_file_works_offline_and_her_text_stays_text(browser, comments, tmp_path):
    hostile = "</script><img src=x onerror=alert(1)><!-- precios"
    table = comments[:300].replace({"Sur": "<b>Sur"})
    table.loc[0, "comentario"] = hostile
    report = make_report(table, ["<i>entrega", "precios"], column="comentario", by="sucursal", encoder="fast")
    report.correct({0: "precios"}).write(tmp_path / "r.html")
    page, problems = browser.new_context(offline=True).new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.goto((tmp_path / "r.html").as_uri())
    assert page.locator("img, td i:not([title]), th b").count() == 0
    for number in page.locator("table").nth(1).get_by_role("button").all():
        number.click()
        assert page.locator("#count").inner_text() == f"{number.inner_text()} / 300"
    page.locator("select").first.select_option(label="precios")
    page.locator("select").last.select_option(label=table["sucursal"][0])
    expect(page.locator("#comments table")).to_contain_text(hostile)
    page.emulate_media(media="print")
    expect(page.locator("#comments")).to_be_hidden()
    assert page.locator(".tall b").count() == 6 and problems == []
    page.context.close()
