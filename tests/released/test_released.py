"""What commit 53f5b64 stored opens, and gives the answers that it gave. See record.py."""

import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from mathmill.arxiv.tables import CORPUS
from mathmill.cli.main import main
from mathmill.proofwiki.tables import ENTRIES

RUN = Path(__file__).with_name("run")
ANSWERS = json.loads(RUN.with_name("answers.json").read_text())


def roughly(value):
    """Every number within rounding, and all else exactly."""
    if isinstance(value, dict):
        return {key: roughly(item) for key, item in value.items()}
    if isinstance(value, list):
        return [roughly(item) for item in value]
    return pytest.approx(value, abs=1e-4) if isinstance(value, float) else value


def name(answer):
    command = answer["command"]
    return f"{command[0]}-{command[3]}" if "--system" in command else command[0]


@pytest.mark.parametrize("answer", ANSWERS, ids=name)
def test_a_command_answers_as_it_did(answer, capsys):
    command = answer["command"]
    main([*command, "--model", str(RUN / "models/full" if command[0] == "embed" else RUN)])
    printed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    for premise in (it for line in printed for it in line.get("premises", ())):
        del premise["name"], premise["clean_text"], premise["url"]  # added since
    assert printed == roughly(answer["printed"])


@pytest.mark.parametrize(
    ("table", "file"), [(CORPUS, "corpus/test.parquet"), (ENTRIES, "graph/entries.parquet")]
)
def test_a_table_opens_whole(table, file):
    stored = pq.read_table(RUN / file)
    assert len(stored) > 20
    assert list(table.rows(RUN / file, stored.column_names)) == stored.to_pylist()
