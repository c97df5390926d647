"""The replies that are kept of a trial that was cut off."""

from pathlib import Path

from servers import error, script

SECRET = "Xk29fLq8Zp41vTn7"


def test_an_outage_costs_no_reply_twice_and_one_with_a_secret_is_not_kept(serve, cli, write):
    answer = script([("think", {"about": 1})], [("log_in", {"password": SECRET})], "ok")
    server = serve(lambda request: error(503) if len(server.requests) == 3 else answer(request))
    steps = [{"tool": "log_in", "args": {"password": SECRET}}]
    cases = [{"id": "one", "prompt": f"Log me in with {SECRET}", "steps": steps}]
    write("d.json", {"tools": [{"name": "think"}, {"name": "log_in"}], "cases": cases})
    command = "run", "d.json", "-m", server.model(), "-s", "native", "--record", "tapes", "--record-missing"
    assert cli(*command, "--max-retries", 0).code == 3
    (kept,) = Path("tapes").rglob("*.unfinished")
    assert "think" in kept.read_text() and SECRET not in kept.read_text()
    assert cli(*command).code == 0 and len(server.requests) == 5 and not kept.exists()
