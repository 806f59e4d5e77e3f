"""The triples of each step, for the contrastive objective.

Queries compete within a group, and groups do not depend on how a step is divided. So neither the
size of a micro-batch nor the number of ranks changes the gradient.
"""

from dataclasses import dataclass

import numpy as np

from mathmill.config.layout import InputFormat
from mathmill.model.layout import Example, lay_out
from mathmill.model.pooled import Triples
from mathmill.model.vocabulary import Vocabulary
from mathmill.training.sampling import Store, in_epochs

GROUP = 32  # triples, at most


@dataclass(frozen=True)
class TripleStream:
    store: Store  # three rows to a triple; the last is empty if there is no hard negative
    words: Vocabulary
    input_format: InputFormat
    count: int  # in a step
    seed: int

    def groups(self, step: int, part: int, parts: int) -> list[Triples]:
        """The groups that fall to one of a step's micro-batches."""
        places = range(step * self.count, (step + 1) * self.count)
        numbers = in_epochs(places, len(self.store) // 3, self.seed)
        groups = np.array_split(numbers, -(-self.count // GROUP))
        return [Triples.of(list(map(self._triple, group))) for group in groups[part::parts]]

    def _triple(self, number: int) -> list[Example]:
        query, positive, negative = self.store.take(range(3 * number, 3 * number + 3))
        found = [query, positive, negative] if len(negative.formula.tokens) else [query, positive]
        marks = self.words.cls, self.words.sep
        return [lay_out(it.formula, None, self.input_format, *marks) for it in found]
