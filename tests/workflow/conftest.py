import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest


@pytest.fixture(scope="session")
def mathmill():
    """Call the command in a folder. The sample must need no model from the hub."""

    def call(folder, *arguments, env=None, **options):
        return subprocess.run(
            [sys.executable, "-m", "mathmill", *map(str, arguments)],
            cwd=folder,
            env=os.environ | {"HF_HUB_OFFLINE": "1"} | (env or {}),
            capture_output=True,
            text=True,
            **options,
        )

    return call


@pytest.fixture(scope="session")
def copy_checkout(root):
    """A fresh checkout: the same content, with new times."""

    def copy(folder):
        skipped = shutil.ignore_patterns("__pycache__")
        for name in ("scripts", "rules", "presets", "profiles", "envs", "sample"):
            shutil.copytree(root / name, folder / name, False, skipped, shutil.copyfile)
        files = ("Snakefile", "config.yaml", "pyproject.toml", "requirements.lock")
        for name in (*files, "README.md", "LICENSE"):
            shutil.copyfile(root / name, folder / name)
        return folder

    return copy


@pytest.fixture(scope="session")
def installed(copy_checkout, tmp_path_factory):
    """An environment with a wheel built from a git URL. It borrows only our dependencies."""

    def call(*command):
        subprocess.run(command, env=os.environ | {"PYTHONPATH": ""}, check=True)

    source, home = copy_checkout(tmp_path_factory.mktemp("git")), tmp_path_factory.mktemp("an env")
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "all"]):
        call(*git, *step)
    pip, alone = [sys.executable, "-m", "pip"], ["--no-deps", "--no-index", "--no-cache-dir"]
    call(*pip, "wheel", *alone, "--no-build-isolation", "-w", home, f"git+{source.as_uri()}")
    venv.create(home, symlinks=True)
    call(*pip, "--python", home / "bin/python", "install", *alone, *home.glob("*.whl"))
    [packages] = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib") + "\n")
    return home


@pytest.fixture(scope="session")
def sample_run(mathmill, tmp_path_factory):
    """A working folder, with a space in its name, in which the sample has run."""
    folder = tmp_path_factory.mktemp("sample run")
    done = mathmill(folder, "run")
    assert done.returncode == 0, done.stderr[-5000:]
    (folder / "said.txt").write_text(done.stderr + done.stdout)
    return folder


@pytest.fixture(scope="session")
def planned():
    """The jobs that `-n --verbose` would run, and not just link: a rule's name, then a label."""

    def read(done):
        assert done.returncode == 0, done.stderr
        found = re.findall(r"^    output: \S+?/\.jobs/(\w+)/(\S+)/\d+(\S*)", done.stdout, re.M)
        jobs = (f"{rule} {label}" for rule, label, kind in found if "found" not in kind)
        return {job.removesuffix(" main") for job in jobs}

    return read
