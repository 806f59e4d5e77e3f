"""Each benchmark's main scores, and whether their differences are more than noise."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mathmill.evaluation.outcomes import SIMPLE_BASELINES
from mathmill.report.caveats import is_training
from mathmill.report.estimates import Difference, Protocol, corrected
from mathmill.report.run import RECOMMENDED, Run
from mathmill.report.table import Number

CONTROLS = ("random", "popularity", "neighbours", "constant", "longest-formula", "untrained")
# What training adds.
_PAIRS = (
    ("mathbert", "untrained"),
    ("mathbert", "bert"),
    ("mathbert-fused", "bert-fused"),
    ("retriever", "start"),
)
# The rest of NL-PS's grid, which has a table of its own.
_TOKENISATION = re.compile(r"(tfidf|pvdbow)-(expressions|symbols|characters)(-\d+)?")
# As NL-PS and the retrieval literature do. MathBERT prints percentages.
FRACTIONS = ("premises", "retrieval")
_SKILLS = {
    "formula_mlm_accuracy": "fills in a hidden symbol",
    "mlm_accuracy": "fills in any hidden token",
    "ccp_accuracy": "matches a formula to its prose",
    "msp_accuracy": "restores an edge of a tree",
}
Families = dict[tuple[Protocol, str], list[Difference]]


@dataclass(frozen=True)
class Standing:
    protocol: Protocol
    metric: str
    baseline: str | None
    scores: dict[str, Number]  # best first
    verdicts: list[str]


@dataclass(frozen=True)
class Skill:
    name: str
    before: Number
    after: Number
    chance: Number | None


def skills(run: Run) -> Iterator[Skill]:
    """What the full model does on test papers, before and after pre-training."""
    for protocol in (p for p in run.protocols("pretrain") if p.setting == "full"):
        for metric, name in _SKILLS.items():
            scores = (run.score(protocol, it, metric) for it in ("start", "mathbert", "chance"))
            before, after, chance = (Number(it, percent=True) if it else None for it in scores)
            if before and after:
                yield Skill(name, before, after, chance)


def systems_of(run: Run, protocols: Iterable[Protocol]) -> list[str]:
    """Controls first, then the other simple baselines, then the rest, and ours last."""
    scored = dict.fromkeys(system for protocol in protocols for system in run.systems(protocol))
    return sorted(
        scored,
        key=lambda s: (s not in CONTROLS, s not in SIMPLE_BASELINES, s.startswith(RECOMMENDED)),
    )


def families(run: Run) -> Families:
    """The paired tests of each protocol and measure, corrected for their number."""
    found = defaultdict(list)
    for difference in run.differences:
        found[difference.protocol, difference.metric].append(difference)
    return {key: corrected(family) for key, family in found.items()}


def standings(run: Run) -> Iterator[Standing]:
    tested = families(run)
    for protocol, metric in ((p, m) for p in run.main_protocols() for m in run.main_measures(p)):
        baseline, family = run.baseline(protocol, metric), tested.get((protocol, metric), [])
        leads = {(d.system, d.baseline): d for it in family for d in (it, it.reversed())}
        scores = {
            system: Number(
                it, protocol.task not in FRACTIONS, lead=leads.get((system, baseline or ""))
            )
            for system in run.systems(protocol)
            if (it := run.score(protocol, system, metric))
            and (system == baseline or not _TOKENISATION.fullmatch(system))
        }
        scores = dict(sorted(scores.items(), key=lambda pair: -pair[1].estimate.value))
        verdicts = [
            _verdict(run, scores, pair, leads.get(pair)) for pair in _pairs(scores, baseline)
        ]
        yield Standing(protocol, metric, baseline, scores, verdicts)


def _pairs(scores: dict[str, Number], baseline: str | None) -> list[tuple[str, str]]:
    """The recommended system and the best one each meet the baseline, and they meet each other."""
    best = next(iter(scores))
    pairs = [
        (RECOMMENDED, baseline or best),
        (best, baseline or best),
        (RECOMMENDED, best),
        *_PAIRS,
    ]
    return [(a, b) for a, b in dict.fromkeys(pairs) if a != b and a in scores and b in scores]


def _verdict(
    run: Run, scores: dict[str, Number], pair: tuple[str, str], lead: Difference | None
) -> str:
    ours, theirs = (scores[system] for system in pair)
    gap = ours.estimate.value - theirs.estimate.value
    size = ours.show(abs(gap))
    place = f"{size} {'above' if gap > 0 else 'below'}" if float(size) else "level with"
    if not ours.estimate.has_interval:
        finding = "too few test items to tell"
    elif is_unproven(run, *pair):
        finding = "one seed cannot show that either training is better"
    elif lead:
        finding = (
            f"{'beyond' if lead.is_significant else 'within'} the noise (p {p_value(lead.p, '= ')})"
        )
    else:
        finding = "this pair was not tested"
    return f"{run.names[pair[0]]} is {place} {run.names[pair[1]]}: {finding}."


def is_unproven(run: Run, system: str, baseline: str) -> bool:
    """A paired test covers the choice of test items, and not the luck of training."""
    return run.seeds < 2 and is_training(system) and is_training(baseline)


def p_value(p: float, equals: str = "") -> str:
    return "< 0.001" if p < 0.001 else f"{equals}{p:.3f}"


def score_lines(run: Run) -> list[str]:
    """For a terminal: a line for each benchmark, with the best system, ours and the baseline."""
    lines = []
    for it in standings(run):
        shown = dict.fromkeys([next(iter(it.scores)), RECOMMENDED, it.baseline])
        scores = ", ".join(f"{s} {it.scores[s].value}" for s in shown if s in it.scores)
        lines.append(f"{run.names.protocol(it.protocol)}, {run.names[it.metric]}: {scores}")
    return lines or list(map(_skill_line, skills(run)))


def _skill_line(it: Skill) -> str:
    chance = f" (chance {it.chance.value}%)" if it.chance else ""
    return f"The model {it.name}: {it.before.value}% before, {it.after.value}% after{chance}"
