"""Time, peak memory and the page's size from 2,000 to 20,000 trials."""

import tempfile
from pathlib import Path

from benchmarks import server
from benchmarks.measuring import EVALKIT, measure, print_header, print_row

if __name__ == "__main__":
    print_header(["Trials", "Cases", "CPU", "Peak memory", "report.html"])
    with tempfile.TemporaryDirectory() as folder, server.running() as url:
        for cases, repeats in ((1000, 1), (1000, 10), (10_000, 1)):
            dataset, out = server.write_dataset(Path(folder, "cases.json"), cases), Path(folder, "run")
            flags = ("--repeats", repeats, "--concurrency", 64, "--out", out, "--overwrite")
            used = measure(*EVALKIT, "run", dataset, "-m", f"openai-chat:loopback@{url}", *flags)
            page_mb = (out / "report.html").stat().st_size / 1e6
            print_row(
                f"{2 * cases * repeats:,}",
                f"{cases:,}",
                f"{used.cpu_s:.1f} s",
                f"{used.peak_mb:.0f} MB",
                f"{page_mb:.1f} MB",
            )
