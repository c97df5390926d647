"""How long a report of 10,000 trials takes to open, and then to show one of them. Needs chromium."""

import shutil
import tempfile
import time

from playwright.sync_api import sync_playwright

import evalkit
from benchmarks.measuring import print_header, print_row

if __name__ == "__main__":
    print_header(["Trials", "report.html", "Opens in", "Shows a trial in"])
    with tempfile.TemporaryDirectory() as folder:
        run = evalkit.run(models=["openai:sloppy@sim", "anthropic:one-at-a-time@sim"], repeats=16, out=folder)
        path = run.path / "report.html"
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            began = time.perf_counter()
            page.goto(path.as_uri())
            page.wait_for_selector("#trials tbody tr")
            opened = time.perf_counter()
            page.locator("#trials tbody tr").first.click()
            page.wait_for_selector("dialog[open]")
            times = (f"{seconds:.2f} s" for seconds in (opened - began, time.perf_counter() - opened))
            print_row(f"{len(run.trials):,}", f"{path.stat().st_size / 1e6:.1f} MB", *times)
