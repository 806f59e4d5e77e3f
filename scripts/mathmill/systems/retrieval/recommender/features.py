"""The numbers by which the ranker orders a shortlist. Each function yields columns."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from mathmill.search.ranking import top
from mathmill.systems.retrieval.recommender.evidence import Evidence, regress
from mathmill.systems.retrieval.recommender.views import MIX

Columns = Iterator[np.ndarray]
# Other weights for the views.
_PROSE, _MATHS, _CONCLUSION = np.array([[1, 0, 0, 0], [0, 0.5, 0.5, 0], [0, 0, 0, 1]], np.float32)
# Further regressions: the weight of each view, the kernel's power, and the penalty.
_KERNELS = [(MIX, 2, 0.2), (_PROSE, 1, 1.0), (_MATHS, 1, 1.0), (_CONCLUSION, 1, 1.0)]
_RIVALS = 10


def soft(values: np.ndarray) -> np.ndarray:
    """Like a logarithm, but defined at zero and below."""
    return np.arcsinh(30 * values)


def _closeness(found: Evidence) -> np.ndarray:
    cubes = found.similarity[found.neighbours] ** 3
    return cubes / max(cubes.sum(), 1e-9)


def _text(found: Evidence) -> Columns:
    """How alike the query and the candidate read, and how much of each the other covers."""
    rows, similarity = found.shortlist, found.similarity
    views = found.view_similarities[:, rows]
    ratios = (found.terms.lengths[:, rows] + 1) / (found.terms.view_lengths(found.query) + 1)
    yield from (*views, *np.log(ratios), *(views / ratios)[:2], *(views * ratios)[:2])
    yield from (similarity[rows], similarity[rows] / max(similarity.max(), 1e-9))
    yield from np.log1p(found.terms.lengths[:2, rows])
    yield np.log1p(np.searchsorted(np.sort(-similarity), -similarity[rows]))
    name_weights = found.terms.name_weights[rows]
    yield from (found.named[rows], found.named[rows] > 0.99, name_weights > 0)
    yield from np.log1p([name_weights, name_weights * found.named[rows]])


def _neighbours(found: Evidence) -> Columns:
    """Whether statements like the query cite the candidate."""
    rows = found.shortlist
    regressions = [found.weights, *(found.ridge_weights(*kernel) for kernel in _KERNELS)]
    yield from (soft(found.votes(weights)[rows]) for weights in (*regressions, _closeness(found)))
    yield from (np.log1p(found.votes(np.ones(count))[rows]) for count in (5, 30, 150))
    for similarity in (found.similarity, *found.view_similarities[[0, 3]]):
        yield found.graph.best_citer(similarity)[rows]
        yield found.graph.mean_citer(similarity)[rows]
    nearest = max(found.similarity[found.neighbours[0]], 1e-9)
    yield found.graph.best_citer(found.similarity)[rows] / nearest
    yield found.spread(found.weights)[rows]


def _graph(found: Evidence) -> Columns:
    """The candidate's place in the graph, and its ties to the likely premises."""
    rows, graph = found.shortlist, found.graph
    sharing = graph.to_citers(found.likely / np.sqrt(np.maximum(graph.times_cited, 1)))
    votes = graph.to_premises(found.similarity**4 / np.maximum(graph.premise_counts, 1))
    ties = (found.premises_of_likely, found.cited_with_likely, sharing, votes)
    yield from (soft(3 * tie[rows]) for tie in ties)
    for counts in (graph.times_cited[rows], graph.premise_counts[rows]):
        yield from (np.log1p(counts), counts == 0)


def _analogy(found: Evidence) -> Columns:
    """What finds a premise that nothing has cited yet.

    It tends to read like the likely premises, changed by whatever sets the query apart from its
    neighbours: sine for cosine, or union for intersection.
    """
    terms, likely = found.terms, np.flatnonzero(found.likely)
    candidates, premises = found.shortlist_vectors, terms.vectors[likely]
    shares, query = found.likely[likely], found.query.toarray()[0]
    apart = query - found.weights @ found.neighbour_vectors
    around = _closeness(found) @ found.neighbour_vectors
    expected, names = shares @ premises, terms.names[found.shortlist]
    name_weights = np.maximum(terms.name_weights[found.shortlist], 1e-9)
    for profile in (apart, apart * (query > 0), expected, np.sqrt(expected) * (query == 0), around):
        yield from (candidates @ (profile * terms.mix), soft(3 * (names @ profile) / name_weights))
    squares = terms.pairwise(candidates, premises) ** 2 * (found.shortlist[:, None] != likely)
    yield from np.sqrt([(squares * shares).max(axis=1, initial=0), squares @ shares])


def _context(found: Evidence) -> Columns:
    """The first stage's verdict, and how well it knows this query."""
    first = found.first_score[found.shortlist]
    yield from (first, first - first.max(initial=0), np.log1p(np.arange(len(first))))
    lengths = np.log1p(found.terms.view_lengths(found.query)[:2, 0])
    for value in (found.similarity[found.neighbours[0]], found.ridge.max(), *lengths):
        yield np.full(len(first), value)


def _recurrence(found: Evidence) -> Columns:
    """Shared terms of prose, then of maths, weighed by how often citer and premise share them."""
    known, columns, terms = found.recurrence, found.query.indices, found.terms
    present = known.present[found.shortlist]
    shared = present[:, columns].toarray()
    chance, odds = known.in_premise(columns), known.log_odds(columns)
    needed = known.in_citer**2 * terms.idf
    for start, end in pairwise(terms.bounds[[0, 1, 3]]):
        inside = (start <= columns) & (columns < end)
        for weights in inside * chance * np.array([terms.idf[columns], odds, chance * odds]):
            gains = shared @ weights
            yield from (gains / max(whole, 1e-9) for whole in (weights.sum(), gains.max(initial=0)))
        yield (shared * (odds * inside)).max(axis=1, initial=0)
        # A premise is unlikely if the query lacks terms of it that citers usually repeat.
        weights = np.zeros_like(needed)
        weights[start:end] = needed[start:end]
        wanted, met = present @ weights, shared @ weights[columns]
        yield from (met / (wanted + 1), np.log1p((wanted - met).clip(0)))
        yield met / np.sqrt((wanted + 1) * (weights[columns].sum() + 1))


def _rivals(found: Evidence) -> Columns:
    """What a candidate alone shares with the query, and whether other candidates are nearer."""
    rows, kernels = found.shortlist, found.terms.kernels(found.shortlist_vectors)
    for mix in (MIX, _PROSE, _MATHS):
        query = mix @ found.view_similarities[:, rows]
        yield soft(regress(np.tensordot(mix, kernels, 1), query, 1, 0.5))
    kernel, similarity = np.tensordot(MIX, kernels, 1), found.similarity[rows]
    np.fill_diagonal(kernel, 0)
    yield np.log1p((kernel > similarity[:, None]).sum(axis=1))
    yield from (kernel.max(axis=1), np.sort(kernel)[:, -_RIVALS:].mean(axis=1))
    lead = (similarity - similarity[top(similarity, _RIVALS + 1)[-1]]).clip(0)
    yield kernel @ lead / max(lead.sum(), 1e-9)
    for merit in (similarity, found.ridge[rows]):
        yield (kernel * (merit > merit[:, None])).max(axis=1)


def features(found: Evidence) -> np.ndarray:
    """New columns go last: a saved network reads as many as it was trained on."""
    groups = (_text, _neighbours, _graph, _analogy, _context, _recurrence, _rivals)
    return np.stack([column for group in groups for column in group(found)], 1, dtype=np.float32)
