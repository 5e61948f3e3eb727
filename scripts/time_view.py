"""Times the reading view of one long document in Chromium: python scripts/time_view.py TEXT [CHARACTERS]

Needs the `test` extra, and `chromium` on the path.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import kwja

# Each step lasts until a frame with its outcome has been painted.
PAINTED = "new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))"
CLICKS = {
    "first click, on a predicate": "document.querySelector('.kw-text .kw-predicate')",
    "the most mentioned thing": "document.querySelector('.kw-things button')",
    "the last event, at the end of the text": "[...document.querySelectorAll('.kw-events button')].at(-1)",
}


def main(path: str, characters: str = "100000") -> None:
    with Path(path).open(encoding="utf-8") as file:
        document = kwja.Analyzer(model_size="tiny")(file.read(int(characters)))
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        start, output = time.process_time(), Path(folder, "view.html")
        output.write_text(document.write("html"), encoding="utf-8")
        seconds, size = time.process_time() - start, output.stat().st_size
        print(f"{len(document.text):,} characters: {size / 1e6:.1f} MB, written in {seconds:.2f} CPU seconds")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for width in (1280, 360):
            page = browser.new_page(viewport={"width": width, "height": 800})
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})
            spent = 0.0
            for name, control in {"opening": None, **CLICKS}.items():
                start = time.perf_counter()
                page.evaluate(f"{control}.click()") if control else page.goto(output.as_uri())
                page.evaluate(PAINTED)
                seconds = time.perf_counter() - start
                metrics = {
                    metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]
                }
                print(f"{width} px, {name}: {seconds:.2f} s, {metrics['TaskDuration'] - spent:.2f} of the page's CPU")
                spent = metrics["TaskDuration"]
            page.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
