"""`mathmill run fetch` and `mathmill doctor`, against the server on loopback."""

import os
import pty
import re
import signal
import subprocess
import sys
from pathlib import Path

import yaml

BUCKET = {"arXiv_src_2303_001.tar": {"2303.00001": "a=1"}}
MONEY = "This run spends money: about $7 for 73 GB from s3://bucket/src"


def mathmill(site, *arguments, sources, **settings):
    retrieval = {"server": site.url, "months": {"first": "2023-03", "last": "2023-03"}}
    settings |= {"sources": sources, "corpus": {"retrieval": retrieval}}
    Path("settings.yaml").write_text(yaml.safe_dump(settings))
    done = subprocess.run(
        [sys.executable, "-m", "mathmill", *arguments, "--configfile", "settings.yaml"],
        env=os.environ | {"HF_HUB_OFFLINE": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    return done.returncode, done.stdout


def test_fetch_says_what_it_costs_and_leaves_nothing_that_needs_a_network(site, root):
    site.add_tars(BUCKET)
    site.add_paper("2303.00002v1", "math.NT")
    site.files["/dump.xml"] = (root / "sample/proofwiki/dump.xml").read_bytes()
    sources = {"arxiv": ["s3://bucket/src", "arxiv:math.NT"], "proofwiki": f"{site.url}/dump.xml"}
    assert MONEY in mathmill(site, "run", "-n", sources=sources)[1]
    assert not site.requests

    status, said = mathmill(site, "run", "fetch", sources=sources)
    assert status == 0 and said.splitlines()[0] == "Jobs to run: 3.", said
    assert said.splitlines()[1].startswith(MONEY)

    status, said = mathmill(site, "run", "-n", sources=sources)
    assert status == 0 and "merge_corpus" in said
    assert not [word for word in ("download_", "extract_month", "money") if word in said]


def test_the_doctor_names_every_problem_at_once(site):
    site.files["/page"] = b"<html>Sign in</html>"
    site.faults["/api/query"] = [b"Rate exceeded."]
    Path("qrels.txt").write_text("version https://git-lfs.github.com/spec/v1\n")
    Path("model").mkdir()
    Path("model/config.json").write_text('{"model_type": "gpt2"}')
    sources = {
        "arxiv": ["arxiv:math.NT", "s3://bucket/src"],
        "proofwiki": f"{site.url}/gone",
        "ntcir_topics": f"{site.url}/page",
        "ntcir_qrels": "qrels.txt",
        "star": "nowhere",
    }
    own = {"pretrain": {"start": "model", "stps": 1}, "compute": {"gpus": 8, "nodes": 2}}
    status, said = mathmill(site, "doctor", sources=sources, **own)
    problems = [line for line in said.splitlines() if line.startswith("PROBLEM")]
    wanted = ["nowhere", "stps", "gone: the server answered 404", "web page", "LFS pointer"]
    wanted += ["Rate exceeded", "S3 answered 404", "no weights", "gpt2", "compute.gpus is 8"]
    wanted += ["needs Slurm"]
    assert [sum(text in line for line in problems) for text in wanted] == [1] * len(problems), said
    assert status == 1 and not Path("results").exists()


def test_the_doctor_prices_a_sound_run_and_downloads_nothing(site):
    site.add_tars(BUCKET)
    status, said = mathmill(site, "doctor", "fetch", sources={"arxiv": "s3://bucket/src"})
    assert status == 0 and MONEY in said and "No problem was found." in said, said
    assert [request.path for request in site.requests] == ["/bucket/src/arXiv_src_manifest.xml"]
    assert not list(Path().rglob("arXiv_src*"))


def test_a_run_on_a_narrow_terminal_shows_the_countdown(site):
    site.faults["/dump.xml"], site.retry_after = [429], 3600
    setting = f"sources.proofwiki={site.url}/dump.xml"
    command = [sys.executable, "-m", "mathmill", "run", "fetch", "--config", setting]
    screen, terminal = pty.openpty()
    options = {"env": os.environ | {"COLUMNS": "60"}, "start_new_session": True}
    with (
        subprocess.Popen(command, stderr=terminal, **options) as run,
        os.fdopen(screen, "rb", 0) as seen,
    ):
        os.close(terminal)
        try:
            shown = b""
            for _ in range(300):  # it is redrawn each second
                if b"throttled; asking again in " in (shown := shown + seen.read(4096)):
                    break
        finally:
            os.killpg(run.pid, signal.SIGKILL)
    assert re.search(rb"asking again in (1:00:00|0:5\d:\d0)", shown)
