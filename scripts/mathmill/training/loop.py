"""The training loop of every model that DeepSpeed trains: steps, validation and checkpoints."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch

from mathmill.config.pretrain import Compute, Training
from mathmill.training.checkpoints import Checkpoints, DivergedError, State
from mathmill.training.journal import Journal, Meter
from mathmill.training.loading import Division
from mathmill.training.ranks import Ranks
from mathmill.training.schedule import rate_at, set_rate


@dataclass(frozen=True)
class Run:
    training: Training
    compute: Compute
    ranks: Ranks
    seed: int
    folder: Path  # for checkpoints and TensorBoard

    @property
    def division(self) -> Division:
        largest = self.compute.micro_batch_size
        return Division.of(self.training.batch_size, self.ranks.count, largest)


class Task(Meter, Protocol):
    """What is learnt. A batch depends on its step alone, so that a resumed run is exact."""

    @property
    def section(self) -> str:
        """Where its settings are, for messages."""

    def batches(self, steps: range) -> Iterator[Any]: ...

    def learn(self, engine: Any, batch: Any) -> torch.Tensor:
        """Take one optimiser step, and return this rank's counts."""

    def validate(self, engine: Any, step: int) -> np.ndarray:
        """The counts on held-out data, summed over the ranks."""


Hook = Callable[[Any, int], None]  # takes the engine and the number of steps done


def train(engine: Any, task: Task, run: Run, after_step: Hook | None = None) -> State:
    """Train to the last step, from the newest checkpoint if there is one."""
    checkpoints = Checkpoints(run.folder, run.compute.checkpoints_kept, run.ranks)
    with checkpoints.claimed(), checkpoints.remembering_divergence():
        state = checkpoints.resume(engine)
        board = run.folder / "tensorboard" if run.ranks.is_main else None
        journal = Journal(state, run.training.steps, board, task)
        if state.step == 0:
            journal.validated(_finite(task.validate(engine, 0), task, 0))
        _steps(engine, task, run, state, journal, checkpoints, after_step)
        journal.close()
    return state


def _steps(
    engine: Any,
    task: Task,
    run: Run,
    state: State,
    journal: Journal,
    checkpoints: Checkpoints,
    after_step: Hook | None,
) -> None:
    training, ranks = run.training, run.ranks
    steps = range(state.step, training.steps)
    batches, saved = task.batches(steps), time.monotonic()
    for step in steps:
        began = time.monotonic()
        batch = next(batches)
        waited = time.monotonic() - began
        rate = rate_at(step, training.steps, training.learning_rate, training.warm_up)
        begin_step(engine, rate, run, step)
        counts = task.learn(engine, batch)
        # Clocks differ, so the ranks vote on the checkpoint while they add up their counts.
        due = time.monotonic() - saved >= 60 * run.compute.checkpoint_minutes
        *totals, votes = ranks.total(torch.cat([counts, counts.new_full((1,), due)])).tolist()
        state.step, last = step + 1, step + 1 == training.steps
        journal.trained(_finite(totals, task, state.step), rate, time.monotonic() - began, waited)
        if last or state.step % training.validate_every == 0:
            journal.validated(_finite(task.validate(engine, state.step), task, state.step))
        if after_step:  # before the checkpoint, so that no resumed run has skipped it
            after_step(engine, state.step)
        if last or votes:
            checkpoints.save(engine, state, last)
            saved = time.monotonic()


def begin_step(engine: Any, rate: float, run: Run, step: int) -> None:
    # Seeding dropout at each step leaves no generator state for a checkpoint to carry.
    torch.manual_seed(np.random.SeedSequence([run.seed, step, run.ranks.rank]).generate_state(1)[0])
    set_rate(engine.optimizer, rate)


def _finite(totals: list[float] | np.ndarray, task: Task, step: int) -> np.ndarray:
    if not np.isfinite(totals).all():
        raise DivergedError(
            f"the loss is not finite at step {step}. Lower {task.section}.learning_rate, "
            f"or use bf16 or fp32 for {task.section}.precision."
        )
    return np.array(totals)
