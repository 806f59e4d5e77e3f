"""A second sample run, as unlike the first as may be: from a wheel, killed twice, and cached."""

import json
import os
import re
import signal
import subprocess
import time

import pytest

pytestmark = pytest.mark.usefixtures("sample_run")


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, (done.stdout + done.stderr)[-5000:]
    return done


def bare(**more):
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return kept | {"HF_HUB_OFFLINE": "1", **more}


@pytest.fixture(scope="module")
def command(installed, tmp_path_factory):
    cache = tmp_path_factory.mktemp("shared cache")
    words = [
        installed / "bin/mathmill",
        "run",
        "--cache",
        "--scheduler",
        "greedy",
        "--cores",
        "2",
    ]
    return words, bare(SNAKEMAKE_OUTPUT_CACHE=str(cache))


@pytest.fixture(scope="module")
def second_run(command, tmp_path_factory):
    (words, env), folder = command, tmp_path_factory.mktemp("empty folder")
    for sign in ("logs/parse_formulas/*", "pretrain/full/checkpoints/*"):
        quiet = {"stderr": subprocess.DEVNULL, "start_new_session": True}
        with subprocess.Popen(words, cwd=folder, env=env, **quiet) as run:
            while not any(folder.glob(f"results/sample/{sign}")):
                assert run.poll() is None
                time.sleep(0.05)
            os.killpg(run.pid, signal.SIGKILL)
    call(*words, cwd=folder, env=env)
    return folder


def published(folder):
    results = folder / "results/sample"
    files = [*results.glob("*.tsv"), *(results / "tables").rglob("*.*")]
    files += (results / "figures").rglob("*.*")
    return {str(f.relative_to(results)): f.read_bytes() for f in files if f.name[0] != "."}


def test_it_gives_the_same_bytes_as_the_first_run(sample_run, second_run):
    first, second = published(sample_run), published(second_run)
    assert {name.rpartition(".")[2] for name in first} == {"tsv", "csv", "tex", "pdf", "png"}
    assert sorted(first) == sorted(second)
    assert [name for name in first if first[name] != second[name]] == []


def test_another_folder_takes_corpora_datasets_and_models_from_the_cache(
    command, second_run, tmp_path
):
    words, env = command
    call(*words, cwd=tmp_path, env=env)
    ran = {log.stem for log in tmp_path.glob("results/sample/logs/*")}
    assert ran <= {"collect_provenance", "write_report"}
    assert published(tmp_path) == published(second_run)
    jobs = json.loads((tmp_path / "results/sample/provenance.json").read_text())["jobs"]
    assert {"extract_formulas", "pretrain_encoder"} <= {job["script"] for job in jobs}
    assert "Nothing to be done" in call(words[0], "run", "-n", cwd=tmp_path, env=env).stdout
    assert not (tmp_path / "results/sample/corpus/train.parquet").stat().st_mode & 0o002


@pytest.fixture
def fetched(command, second_run, tmp_path):
    """Whether a new folder would take a corpus, a dataset and a model from the cache."""
    words, env = command
    rules = ("merge_corpus", "build_topic_dataset", "pretrain_encoder")

    def plan(*settings):
        said = call(*words, "-n", "--config", "preset=sample", *settings, cwd=tmp_path, env=env)
        return [not re.search(rf"^{rule} ", said.stdout, re.M) for rule in rules]

    return plan


def test_another_seed_or_split_gets_none_of_the_results_that_it_would_change(fetched):
    assert fetched() == [True, True, True]
    assert fetched("seed=1")[::2] == [True, False]
    assert fetched("corpus.shares.test=0.4") == [False, False, False]


def test_other_code_gets_none_of_the_results_that_it_would_change(fetched, installed):
    [module] = installed.glob("lib/*/site-packages/mathmill/training/loop.py")
    original = module.read_text()
    try:
        module.write_text(original + "EDITED = 1\n")
        assert fetched() == [True, True, False]
    finally:
        module.write_text(original)


def test_another_snakefile_uses_ours_as_a_module(installed, tmp_path):
    (tmp_path / "Snakefile").write_text(
        "import mathmill\n"
        "module maths:\n"
        "    snakefile: mathmill.SNAKEFILE\n"
        "    config: {'corpus': {'shares': {'test': 0.5}}, 'more_seeds': [1]}\n"
        "use rule * from maths as maths_*\n"
        "rule mine:\n"
        "    default_target: True\n"
        "    input: 'results/sample/corpus/statistics.json'\n"
        "    output: 'mine.json'\n"
        "    shell: 'cp {input} {output}'\n"
    )
    call(installed / "bin/python", "-m", "snakemake", "--cores", 2, cwd=tmp_path, env=bare())
    papers = json.loads((tmp_path / "mine.json").read_text())["groups"]["Papers by split"]
    assert papers["test"] > papers["train"]
