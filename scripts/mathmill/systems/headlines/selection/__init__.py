"""The `mathmill` system: it selects, trims and joins spans of the question.

A candidate is a clause, a noun phrase, or two noun phrases joined by "of", "for", "in" or "and",
perhaps after "the" or "on the". A formula may be cut at a relation.

Three stages of boosted trees follow one another: `salience`, `bag` and `ranking`. Each learns from
the previous one's predictions on questions that that one had not seen. The final choice favours the
asker's own question, and charges for a join and for a bare formula.
"""
