"""The reading view and the server's page, in Chromium at the widths of a desktop and of a phone."""

import json
import shutil

import pytest
from analyses import NEWS, build
from conftest import TEXT
from test_server import serving

from kwja.document import Entity
from kwja.formats import html

pytestmark = pytest.mark.skipif(shutil.which("chromium") is None, reason="needs Chromium")
expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)

MARKUP = '</script><img src=x onerror="document.title=name"><!--'


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(params=[1280, 360], ids=["desktop", "phone"])
def page(browser, request):
    """Whatever a test does, no script fails and the page never scrolls sideways."""
    page = browser.new_page(viewport={"width": request.param, "height": 740}, has_touch=True)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= request.param
    assert errors == []
    page.close()


def show(page, *documents):
    page.set_content(html.HEAD + "".join(map(html.to_html, documents)) + html.TAIL)


def word(page, text):
    return page.locator(".kw-w").get_by_text(text, exact=True).first


def lit(page, look):
    return "".join(page.locator(f".kw-w[data-lit={look}]").all_text_contents())


def test_a_predicate_names_and_lights_its_arguments(page):
    show(page, build(NEWS))
    word(page, "逃げて").tap()
    card = page.locator(".kw-card")
    expect(card).to_be_in_viewport()
    expect(card).to_contain_text("subject (ガ): 山田太郎容疑者, omitted")
    expect(card).to_contain_text("逃げる")
    assert (lit(page, "omitted"), lit(page, "overt")) == ("山田容疑者", "大阪")
    page.click(".kw-arcs summary")
    expect(page.locator(".kw-arcs [aria-current]")).to_have_text("逃げていた。")
    assert page.locator(".kw-arcs path.kw-own").count() == 2  # the dependency of 大阪へ, and its case


def test_a_mention_or_its_name_in_the_list_lights_the_chain(page):
    show(page, build(NEWS))
    for control in (word(page, "太郎"), page.locator(".kw-things button", has_text="山田太郎容疑者 2+1")):
        control.click()
        assert (lit(page, "chain"), lit(page, "omitted")) == ("山田太郎容疑者山田容疑者", "逃げていた")
        page.keyboard.press("Escape")
        assert lit(page, "chain") == ""


def test_the_keyboard_goes_by_words_and_by_predicates(page):
    show(page, build(NEWS))
    page.focus(".kw-text")
    chosen = []
    for key in ("ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown", "ArrowLeft"):
        page.keyboard.press(key)
        chosen.append(page.text_content("[data-chosen]"))
    assert chosen == ["警視", "庁", "逮捕", "認めて", "を"]


def test_a_name_is_found_and_copied_without_its_furigana(page):
    document = build(NEWS)
    show(page, document)
    furigana = page.locator("rt[data-kana]").first
    expect(furigana).to_be_visible()
    assert page.evaluate("find('警視庁は山田太郎容疑者を逮捕した')")
    page.evaluate("getSelection().selectAllChildren(document.querySelector('.kw-text'))")
    assert page.evaluate("getSelection().toString()").strip() == document.text
    page.uncheck(".kw-furigana")
    expect(furigana).to_be_hidden()


def test_each_document_of_a_file_answers_for_itself(page):
    show(page, build("猫 が/格助詞 | 1 体言\n寝る/動詞 | - 用言:動 ガ:0"), build(NEWS))
    page.locator(".kw-events button", has_text="逮捕した").click()
    assert lit(page, "overt") == "警視庁山田太郎容疑者"


def test_markup_long_words_and_unknown_classes_stay_text(page):
    document = build("x が/格助詞 | 2 体言\ny を/格助詞 | 2 体言\n書く/動詞 | - 用言:動 ガ:0 ヲ:1")
    subject, _, long_word, *_ = document.words
    subject.text = subject.lemma = subject.reading = MARKUP
    long_word.text = "W" * 200
    document.sentences[0].entities = [Entity("DRUG&'", [subject])]
    document.reset_text()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    show(page, document)
    page.click(".kw-things button")
    expect(page.locator(".kw-card")).to_contain_text("DRUG&'")
    page.click(".kw-events button")
    page.click(".kw-arcs summary")
    expect(page.locator(".kw-arcs button").first).to_contain_text(MARKUP)
    assert page.text_content(".kw-text") == document.text
    assert (page.locator("img").count(), page.title(), requests) == (0, "kwja", [])


def test_it_reads_without_scripts(browser):
    page = browser.new_page(java_script_enabled=False)
    document = build(NEWS)
    show(page, document)
    assert page.inner_text(".kw-text") == document.text
    assert "山田太郎容疑者" in page.inner_text(".kw-events tbody tr:last-child")


@pytest.fixture(scope="module")
def address():
    with serving("--model-size", "tiny", "--jobs", "1", "--max-bytes", "3000") as client:
        yield str(client.base_url)


def analyse(page, text):
    page.fill("textarea", text)
    page.click("#analyze")


def test_the_page_shows_a_live_view_of_markup_as_text(page, address):
    page.goto(address)
    text = f"太郎は{MARKUP}と書いた。"
    analyse(page, text)
    expect(page.locator(".kw-text")).to_have_text(text)
    word(page, "書いた").click()
    expect(page.locator(".kw-card")).to_contain_text("書く")
    assert (page.locator("img").count(), page.title()) == (0, "kwja")


def test_a_late_answer_never_replaces_a_newer_one(page, address):
    # The first answer is held back, and can't be aborted, as if it were already on its way.
    page.add_init_script("""
        const send = fetch;
        window.fetch = async (route, request) => {
          if (route !== "analyze" || !request.body.includes("遅い")) return send(route, request);
          const reply = await send(route, {...request, signal: null}), text = await reply.text();
          await new Promise((resolve) => (window.release = resolve));
          return {ok: true, blob: async () => ({text: async () => text})};
        };
    """)
    page.goto(address)
    analyse(page, "遅い答え。")
    page.wait_for_function("'release' in window")
    expect(page.locator("#status")).to_have_text("Analysing…")
    analyse(page, "新しい答え。")
    expect(page.locator(".kw-text")).to_have_text("新しい答え。")
    page.evaluate("new Promise((resolve) => { release(); setTimeout(resolve); })")
    assert (page.text_content(".kw-text"), page.text_content("#message")) == ("新しい答え。", "")


def test_formats_copy_download_and_reload(page, address):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(address)
    page.fill("textarea", "犬が走った。")
    page.select_option("select", "events")
    expect(page.locator("pre")).to_contain_text("走る")
    page.click("#copy")
    expect(page.locator("#status")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == page.text_content("pre")
    with page.expect_download() as download:
        page.click("#download")
    assert download.value.suggested_filename == "kwja.csv"
    assert download.value.path().read_text("utf-8") == "\ufeff" + page.text_content("pre")
    page.reload()
    expect(page.locator("textarea")).to_have_value("犬が走った。")
    expect(page.locator("pre")).to_contain_text("走る")


def test_typos_are_accepted_one_by_one(page, address):
    def suggest(route):
        text = route.request.post_data_json["text"]
        edits = [
            {"start": at, "end": at + 1, "replacement": ""} for at in range(len(text)) if text.startswith("をを", at)
        ]
        route.fulfill(json=[edit | {"confidence": 0.9, "in_words": edit} for edit in edits])

    page.route("**/suggest", suggest)
    page.goto(address)
    analyse(page, "𠮷田は本をを読み、茶をを飲む。")
    expect(page.locator("#typos li")).to_have_count(2)
    for corrected in ("𠮷田は本を読み、茶をを飲む。", "𠮷田は本を読み、茶を飲む。"):
        page.get_by_text("Accept").first.click()
        expect(page.locator("textarea")).to_have_value(corrected)
    expect(page.locator(".kw-text")).to_have_text(corrected)
    expect(page.locator("#typos")).to_be_hidden()


def test_the_server_suggests_without_the_task_typo(page, address):
    text = "𠮷田です。この機能をを使うと便利です。"
    (found,) = json.loads(page.request.post(f"{address.rstrip('/')}/suggest", data={"text": text}).text())
    for edit in (found, found["in_words"]):
        assert text[: edit["start"]] + edit["replacement"] + text[edit["end"] :] == text.replace("をを", "を")


def test_the_page_says_what_is_wrong(page, address):
    page.goto(address)
    for text, message in ((" \n", "There is no text"), (TEXT * 100, "too long")):
        analyse(page, text)
        expect(page.locator("#message")).to_contain_text(message)
        expect(page.locator("#download")).to_be_disabled()
    page.route("**/analyze", lambda route: route.abort("connectionrefused"))
    analyse(page, TEXT)
    expect(page.locator("#message")).to_contain_text("The server does not answer")
