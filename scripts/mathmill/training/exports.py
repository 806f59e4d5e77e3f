"""Model folders written on the way, at the steps of `pretrain.snapshots`."""

import shutil
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from mathmill.errors import InputError
from mathmill.files.atomic import atomic_path
from mathmill.model.heads import MathBert, save_mathbert
from mathmill.training.engine import master_weights
from mathmill.training.loop import Run


class Exports:
    """They wait beside the checkpoints, so that a resumed run still has the earlier ones."""

    def __init__(self, model: MathBert, tokenizer: Any, steps: Sequence[int], run: Run) -> None:
        self._tokenizer, self._is_main = tokenizer, run.ranks.is_main
        self._folders = {step: run.folder / "snapshots" / str(step) for step in steps}
        # The engine's own weights may be rounded, and must stay as they are.
        self._copy = deepcopy(model) if steps and self._is_main else None

    def after_step(self, engine: Any, step: int) -> None:
        if step not in self._folders:
            return
        masters = master_weights(engine)
        if self._copy:
            for own, it in zip(self._copy.parameters(), engine.module.parameters(), strict=True):
                own.data.copy_(masters.get(it, it).detach())
            with atomic_path(self._folders[step]) as draft:
                save_mathbert(draft, self._copy, self._tokenizer)

    def publish(self, targets: Sequence[Path]) -> None:
        for folder, target in zip(self._folders.values(), targets, strict=True):
            if not folder.is_dir():
                raise InputError(f"{folder} is lost: delete {folder.parents[1]} to train again")
            with atomic_path(target) as draft:
                shutil.copytree(folder, draft)
