"""What a visitor feels of Python: the first word, the first call, and a page load in between."""

import time
from collections import defaultdict
from statistics import median

from bench.rig import CALL, PAGES
from bench.start import in_turn
from bench.tables import show, spread, verdict
from support.script import obey
from support.visitor import Visitor

MODEL_SECONDS = 1.5
READING_MS = 8000
# Longer than a warm start.
WATCH_MS = 2500
OPEN = """() => {
  document.querySelector("pagehand-chat").shadowRoot.querySelector("button").click();
  return performance.now();
}"""
TITLES = {"declared": "Pagehand, with `data-declarations`"}


def _slow_model(request):
    time.sleep(MODEL_SECONDS)
    return obey(request)


def _first_visit(rig, runtime, *, calls):
    """Milliseconds from the click on the launcher, to the first word or the call's result."""
    url = rig.publish(runtime, eager=False)
    with rig.browser() as context, rig.slow_link():
        hurry = f"window.suggestion = {int(calls)};{(PAGES / 'hurry.js').read_text()}"
        context.add_init_script(hurry)
        page = context.new_page()
        page.goto(url)
        with page.expect_event("framenavigated") as frame:
            clicked = page.evaluate(OPEN)
        if calls:
            return page.evaluate("watched")["returned"] - clicked, None
        word = frame.value.evaluate("firstWord") - page.evaluate("performance.timeOrigin")
        python = page.evaluate("registered") - clicked if runtime == "pagehand" else None
        return word - clicked, python


def first_answer(rig, rounds):
    word, call, python = defaultdict(list), defaultdict(list), []
    for runtime in in_turn(["declared", "pagehand", "javascript"], rounds):
        took, alone = _first_visit(rig, runtime, calls=False)
        word[runtime].append(took)
        if alone:
            python.append(alone)
            continue
        rig.stage.script = _slow_model
        call[runtime].append(_first_visit(rig, runtime, calls=True)[0])
        rig.stage.script = obey

    def rows(times, titles, baseline, most):
        for runtime, title in titles.items():
            ratio = median(times[runtime]) / baseline
            target = f"{most}×, {verdict(ratio, most)}" if runtime == "declared" else ""
            yield [title, spread(times[runtime], "ms"), f"{ratio:.2f}×", target]

    heads = ["First visit at 10 Mbit/s", "From the launcher's click", "Ratio", "Target"]
    titles = TITLES | {"pagehand": "Pagehand, without", "javascript": "JavaScript tools"}
    show("The first word", heads, rows(word, titles, median(word["javascript"]), 1.2))
    titles = TITLES | {"python": "Python alone", "javascript": "The model alone: JavaScript tools"}
    longer = max(median(python), median(call["javascript"]))
    title = f"The first call's result, where the model takes {MODEL_SECONDS} s"
    show(title, heads, rows(call | {"python": python}, titles, longer, 1.1))


def _after_reading(rig, runtime, idle):
    """Milliseconds from the click on the launcher to the answer that follows a call."""
    url = rig.publish(runtime, eager=False, idle=idle)
    with rig.browser() as context, rig.slow_link():
        context.add_init_script(f"window.suggestion = 1;{(PAGES / 'hurry.js').read_text()}")
        page = context.new_page()
        page.goto(url)
        page.wait_for_timeout(READING_MS)
        with page.expect_event("framenavigated") as frame:
            clicked = page.evaluate(OPEN)
        return frame.value.evaluate("firstWord") - page.evaluate("performance.timeOrigin") - clicked


def after_reading(rig, rounds):
    pages = {
        ("declared", True): 'Pagehand, with `data-load="idle"` and declarations',
        ("pagehand", True): 'Pagehand, with `data-load="idle"` alone',
        ("declared", False): "Pagehand, with declarations alone",
        ("javascript", False): "JavaScript tools",
    }
    # Only the step that calls the tool is slow. The answer to its result comes at once.
    rig.stage.script = lambda request: obey(request) if request.results else _slow_model(request)
    times, rows = defaultdict(list), []
    for page in in_turn(list(pages), rounds):
        times[page].append(_after_reading(rig, *page))
    for (runtime, idle), title in pages.items():
        ratio = median(times[runtime, idle]) / median(times["javascript", False])
        target = f"1.25×, {verdict(ratio, 1.25)}" if idle else ""
        rows.append([title, spread(times[runtime, idle], "ms"), f"{ratio:.2f}×", target])
    heads = ["First visit at 10 Mbit/s", "From the launcher's click", "Ratio", "Target"]
    show(
        f"The answer after a call, once the visitor has read for {READING_MS // 1000} s",
        heads,
        rows,
    )


def page_load(rig, rounds):
    url, starts, freezes = rig.publish("pagehand", eager=False), 0, []
    with rig.browser() as context:
        visitor = Visitor(context.new_page(), rig.stage).open(url)
        visitor.ask(CALL)
        for _ in range(rounds):
            visitor.requests.clear()
            visitor.page.goto(url)
            visitor.page.wait_for_timeout(WATCH_MS)
            freezes.append(visitor.page.evaluate("longestFreeze()"))
            starts += any("/runtime/" in request for request in visitor.requests)
    heads = ["Nothing under way", "Python starts", "Longest freeze", "Target"]
    target = f"Never, {verdict(starts, 0)}"
    row = ["Pagehand", f"{starts} of {rounds}", spread(freezes, "ms"), target]
    show("A page load with the chat open", heads, [row])
