import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

FIRST_LINE = "Буря мглою небо кроет,"
MARKUP = '<img src=x onerror="document.title=1"> море'

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium")
    if path is None:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, server):
    """Fails the test if a script throws, or the page asks for anything from outside."""
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        page, errors, requested = context.new_page(), [], []
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("request", lambda request: requested.append(request.url))
        page.goto(server.url)
        expect(page.get_by_role("radio", name="Пушкин")).to_be_checked()
        yield page
    assert errors == []
    assert all(url.startswith(server.url) for url in requested)


def ask(page, topic, **fields):
    page.get_by_label("О чём написать").fill(topic)
    page.get_by_text("Форма и слова").click()
    for name, value in ({"effort": "fast"} | fields).items():
        field = page.locator(f"#write [name={name}]")
        (field.select_option if name in ("effort", "meter", "form") else field.fill)(value)
    page.locator("#write .primary").click()
    finish(page)


def finish(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def lines(page):
    return page.locator(".line:visible").all_text_contents()


def copied(page, button):
    page.get_by_role("button", name=button).click()
    expect(page.get_by_role("status")).to_contain_text("скопирован")
    return page.evaluate("navigator.clipboard.readText()")


def test_a_poem_is_written_and_copied_by_keyboard_alone(page):
    expect(page.get_by_label("Размер")).to_be_hidden()
    for key in ("Tab", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page.get_by_label("К какому слову")).to_be_visible()
    for key in ("ArrowRight", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("Осенний лес\n")
    expect(page.get_by_role("heading", name="Осенний лес")).to_be_visible()
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent") == "Копировать":
            break
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Стихи скопированы.")
    assert page.evaluate("navigator.clipboard.readText()").split("\n") == lines(page)


def test_pinned_lines_stay_and_a_link_gives_the_same_poem(page):
    ask(page, "Зимняя дорога", first_line=FIRST_LINE, scheme="AABBCC")
    before = lines(page)
    assert before[0] == FIRST_LINE
    page.get_by_role("button", name="Закрепить строку 4").click()
    page.get_by_role("button", name="Переписать остальное").click()
    finish(page)
    after = lines(page)
    assert (after[0], after[3]) == (before[0], before[3]) and after != before
    expect(page.locator(".pin[aria-pressed=true]")).to_have_count(2)

    link, friend = copied(page, "Ссылка"), page.context.new_page()
    friend.goto(link)
    expect(friend.locator(".line")).to_have_text(after)
    expect(friend.get_by_label("О чём написать")).to_have_value("Зимняя дорога")
    friend.goto(link[:-20])
    expect(friend.get_by_role("alert")).to_contain_text("Ссылка повреждена")


def test_markup_in_a_topic_stays_text(page):
    ask(page, MARKUP)
    friend = page.context.new_page()
    friend.goto(copied(page, "Ссылка"))
    for one in (page, friend):
        expect(one.locator("h2")).to_have_text(MARKUP)
        assert one.locator("img").count() == 0


def test_a_poem_can_be_copied_where_the_clipboard_is_closed(page):
    page.evaluate("delete Navigator.prototype.clipboard")  # as on plain HTTP from another machine
    ask(page, "Море")
    page.get_by_role("button", name="Копировать").click()
    expect(page.get_by_label("Скопируйте отсюда")).to_have_value("\n".join(lines(page)))


def test_variants_in_steps_fit_a_small_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.get_by_role("radio", name="Маяковский").check()
    ask(page, "Электрификация" * 20, variants="2")
    expect(page.locator("#write .sheet")).to_have_count(2)
    expect(page.locator(".line").first).to_be_in_viewport()
    assert page.locator(".line br").count() > 0
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"acrostic": "мышь"}, "на «ы» слова не начинаются"),
        ({"acrostic": "весна", "scheme": "ABAB"}, "Букв в акростихе — 5, а строк — 4"),
        (
            {"first_line": FIRST_LINE, "meter": "anapest"},
            re.compile("В строке 1 слово «.*» ломает"),
        ),
        ({"include": "море", "avoid": "море"}, "и среди нужных, и среди лишних"),
        ({"include": "sea"}, "«sea» — не слово из русских букв"),
        ({"variants": "10", "effort": "best"}, "можно не больше 6"),
    ],
)
def test_a_refusal_is_explained_in_russian(page, fields, message):
    ask(page, "Море", **fields)
    expect(page.get_by_role("alert")).to_contain_text(message)


def test_own_verse_gets_its_rhythm_rhymes_and_faults_drawn(page):
    verse = [
        f"😀 {FIRST_LINE}",
        "Вихри снежные крутя;",
        "То, как собака, она завоет,",
        "То заплачет, как дитя",
    ]
    page.get_by_role("tab", name="Разобрать").click()
    page.get_by_label("Ваши стихи").fill("\n".join(verse))
    page.locator("#scan .primary").click()
    expect(page.locator("#scan h2")).to_have_text("четырёхстопный хорей")
    assert lines(page) == verse
    assert page.locator(".line").first.locator(".stressed").all_text_contents() == list("уоео")
    assert page.locator(".line").nth(1).locator(".skipped").all_text_contents() == ["е"]
    assert page.locator(".line").nth(2).locator("mark").count() > 0
    expect(page.locator(".faults")).to_contain_text("Строка 3")

    arc = page.locator(".arc").first.bounding_box()
    first, third = (page.locator(".line").nth(number).bounding_box() for number in (0, 2))
    assert arc["y"] == pytest.approx(first["y"] + first["height"] / 2, abs=1)
    assert arc["y"] + arc["height"] == pytest.approx(third["y"] + third["height"] / 2, abs=1)
    page.get_by_role("checkbox", name="рифмы").uncheck()
    expect(page.locator(".arc").first).to_be_hidden()


def test_both_readings_of_a_homograph_get_rhymes(page):
    page.get_by_role("tab", name="Найти рифму").click()
    page.get_by_label("К какому слову").fill("замок")
    page.keyboard.press("Enter")
    expect(page.locator("#rhymes h2")).to_have_text(["замок", "замок"])
    assert sorted(page.locator("#rhymes h2 .stressed").all_text_contents()) == ["а", "о"]
    expect(page.locator("#rhymes").get_by_text("рамок")).to_be_visible()
