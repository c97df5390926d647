"""Why a trial failed, as `show` and the page give it, and the page in a real browser."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_traces import as_lines
from servers import script
from test_reports import hostile_run  # noqa: F401

import evalkit
from evalkit.matching.describing import described
from evalkit.reporting.marking import marked
from evalkit.trial import Mismatch

FILLER = "All work and no play. " * 400


@pytest.mark.parametrize(
    ("expected", "words"),
    [
        ({"$any_of": ["Rome", "Roma"]}, "Rome or Roma"),
        ({"$pair": [{"$optional": "total"}, 217.71]}, "217.71"),
        ({"city": {"$not": {"$any_of": ["a", 1]}}, "n": 2}, '{"city": (anything but ("a" or 1)), "n": 2}'),
        ({"$number": 7.5, "$tolerance": 0.1, "$unit": "kg"}, "7.5 ± 0.1 kg"),
        ({"$regex": r"\d+", "$example": "12"}, r'"12" or any other match of /\d+/'),
        ([{"$contains": "x"}, {"$optional": 1}], '[text that contains "x", 1 (optional)]'),
        ({"$any_order": [1, 2]}, "1, 2, in any order"),
    ],
)
def test_a_matcher_is_shown_as_its_rule(expected, words):
    assert described(expected) == words


@given(*[st.text("ab c\n", max_size=30)] * 2)
def test_marks_cover_exactly_what_differs(expected, actual):
    sides = marked(Mismatch("x", expected, actual))
    assert ["".join(text for text, _ in side) for side in sides] == [expected, actual]
    assert len({"".join(text for text, differs in side if not differs) for side in sides}) == 1


@pytest.mark.parametrize("word", ["word{}", "again"])
def test_each_change_in_a_long_value_has_its_own_mark(word):
    expected = [word.format(number) for number in range(3000)]
    actual = [f"changed{number}" if number in (10, 1500, 2900) else each for number, each in enumerate(expected)]
    _, pieces = marked(Mismatch("x", " ".join(expected), " ".join(actual)))
    assert [text for text, differs in pieces if differs] == ["changed10", "changed1500", "changed2900"]


@pytest.fixture
def failed_run(serve, write):
    steps = [{"tool": "post", "args": {"to": {"$any_of": ["a", "b"]}, "text": f"{FILLER}on Monday. {FILLER}"}}]
    cases = [
        {"id": "long-" * 40, "prompt": "Post it", "system": "Be brief.", "steps": steps, "answer": ["posted"]},
        {"id": "rtl & more", "prompt": "שלום, מה השעה?\nשורה שנייה", "answer": ["noon"]},
    ]

    def answer(request):
        if "Post it" in str(request.body):
            call = ("post", {"to": "b", "text": f"{FILLER.lower()}on Friday. {FILLER.upper()}"})
            return script([call], f"{FILLER * 5}So it failed.")(request)
        return script([("batch_tool", {"invocations": "{oops"})], "")(request)

    dataset = write("d.json", {"tools": [{"name": "post"}], "cases": cases})
    return evalkit.run(dataset, models=serve(answer).model(), strategies=["nudge", "batch"], repeats=3, out="r")


def test_show_marks_a_difference_in_the_middle_of_long_text(failed_run, cli):
    shown = cli("show", "r", "long-*", "-s", "nudge").text
    assert all(each in shown for each in ("«Monday»", "«Friday»", "differs in text", '("a" or "b")', "Be brief."))
    assert "(The message is empty.)" in cli("show", "r", "rtl*").text


def test_the_nearest_call_is_set_against_each_missed_step(serve, write, cli):
    steps = [{"tool": "get", "args": {"city": city, "unit": "C"}} for city in ("Pune", "Oslo", "Lima")]
    calls = [("get", {"city": city, "unit": "F"}) for city in ("Lima", "Oslo")]
    dataset = write("d.json", {"tools": [{"name": "get"}], "cases": [{"id": "a", "prompt": "p", "steps": steps}]})
    evalkit.run(dataset, models=serve(script(calls, "ok")).model(), strategies="native", out="r")
    shown = " ".join(cli("show", "r", "a").text.split())
    assert shown.count("unit expected «C» actual «F»") == 2 and '"Pune", "unit": "C"}) actual nothing' in shown


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Fails if the page logs anything, or asks for anything but itself."""
    page, problems = browser.new_page(), []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))

    def open_page(address="", width=1280, folder="r"):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(Path(folder, "report.html").resolve().as_uri() + address)
        return page

    yield open_page
    page.close()
    assert problems == []


def rows_of(page):
    return page.locator("#trials tbody tr")


@pytest.mark.slow
def test_a_models_text_stays_text_in_the_page(hostile_run, visit):  # noqa: F811
    page = visit()
    page.locator("#trials th", has_text="Calls").click()
    assert rows_of(page).count() == 8 and rows_of(page).first.locator("td").nth(7).inner_text() == "4"
    page.fill("#search", "wrong_answer")
    rows_of(page).first.click()
    dialog = page.locator("dialog").inner_text()
    assert all(each in dialog for each in ("<script>window.hacked=1</script>", "<i>p</i>", "provider id call_sim_1_0"))
    assert page.locator("dialog figure").count() == 4 and page.evaluate("window.hacked") is None


@pytest.mark.slow
def test_every_view_has_an_address_that_survives_reload_back_and_forward(failed_run, visit):
    page = visit()

    def view():
        chosen = page.locator("dialog[open] .chosen h3").all_inner_texts()
        return page.input_value("#search"), page.input_value("#strategy"), rows_of(page).count(), chosen

    seen = [view()]
    for step in (
        lambda: page.locator("#search").press_sequentially("rtl"),
        lambda: page.select_option("#strategy", "batch"),
        lambda: rows_of(page).nth(1).locator("a").press("Enter"),
        lambda: page.locator("dialog nav a").last.click(),
        lambda: page.keyboard.press("Escape"),
    ):
        step()
        page.wait_for_timeout(100)
        seen.append(view())
    assert [each[2:] for each in seen] == [
        *[(12, []), (6, []), (3, [])],
        *[(3, ["batch, repeat 2"]), (3, ["batch, repeat 3"]), (3, [])],
    ]
    for move, views in ((page.go_back, seen[-2::-1]), (page.go_forward, seen[1:])):
        for expected in views:
            move()
            assert view() == expected
            page.reload()
            assert view() == expected


@pytest.mark.slow
def test_each_link_of_the_waste_table_opens_its_own_case(failed_run, visit):
    page = visit()
    links = page.locator("#faults a").all()
    for link in links:
        link.click()
        page.wait_for_selector("dialog[open]")
        assert page.inner_text("#case-title") == link.inner_text()
        page.click("#close")
    assert len({link.get_attribute("href") for link in links}) == 2


@pytest.mark.slow
def test_the_page_shows_why(failed_run, visit):
    page = visit(f"#case={'long-' * 40}&under=nudge")
    chosen = page.locator(".chosen")
    assert chosen.locator("mark").all_inner_texts() == ["Monday", "Friday"]
    assert chosen.locator(".message .said").last.inner_text().endswith("So it failed.")
    assert "Be brief.\n\nWhen several" in chosen.locator("details").first.text_content()
    assert len(set(page.locator(".ticks").all_inner_texts())) == 1 < page.locator(".ticks").count()
    page = visit("#case=rtl+%26+more&under=batch")
    page.wait_for_selector(".chosen .failed")
    assert all(each in chosen.inner_text() for each in ("{oops", "As the model sent it", "(The message is empty.)"))
    prompt = page.locator("#case-body > .user")
    assert prompt.evaluate("node => getComputedStyle(node).direction") == "rtl" and "\n" in prompt.inner_text()


@pytest.mark.slow
@pytest.mark.parametrize("width", [360, 1280])
def test_nothing_is_wider_than_the_screen(failed_run, visit, width):
    page = visit(width=width)
    overflow = "node => node.scrollWidth - node.clientWidth"
    assert page.locator("html").evaluate(overflow) == 0
    assert width < 1000 or {each.evaluate(overflow) for each in page.locator(".scroll:visible").all()} == {0}
    rows_of(page).first.click()
    assert page.locator("dialog").evaluate(overflow) == 0


@pytest.mark.slow
def test_the_models_code_and_an_audits_example_are_shown(visit, cli):
    options = {"models": "openai:one-at-a-time@sim", "cases": "three-cities", "record": "tapes"}
    evalkit.run(strategies=["native", "code"], out="r", **options)
    assert "await" in visit("#case=three-cities&under=code").inner_text(".chosen pre")
    assert cli("audit", "tapes", "--out", "a").code == 0
    page = visit(folder="a")
    page.locator(".finding summary").first.click()
    page.locator(".finding a").first.click()
    page.wait_for_selector(".chosen .message .notes")
    assert "System prompt" in page.inner_text(".chosen")


@pytest.mark.slow
def test_a_long_result_opens_whole(visit, cli, write):
    call = {"id": "1", "type": "function", "function": {"name": "get_log", "arguments": "{}"}}
    result = {"role": "tool", "tool_call_id": "1", "content": f"{FILLER}<b>the middle</b>{FILLER}"}
    said = [{"role": "user", "content": "Look."}, {"role": "assistant", "tool_calls": [call]}, result]
    write("t.jsonl", as_lines([[*said, {"role": "assistant", "content": "Fine."}]]))
    assert cli("audit", "t.jsonl", "--out", "r").code == 0
    page = visit("#case=c1")
    assert "the middle" not in page.inner_text(".chosen")
    page.get_by_role("button", name="Show all").press("Enter")
    assert "<b>the middle</b>" in page.inner_text(".chosen .result")
