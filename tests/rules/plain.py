"""Figure 4.12 of the thesis, written down plainly: the oracle of the fast learner, and its yardstick.

Every candidate is matched against every sentence by backtracking. The acceptance test and the counters follow
the prose, since the figure misprints them. Only the seeds' structures and the list of facts come from the product.
"""

from random import Random

import numpy as np

from radbench.document import TagKey, relation_key
from radbench.language.analysis import morpheme_tags
from radbench.rules.index import Index, root_key
from radbench.rules.rule import Constraint
from radbench.rules.structures import Examples
from radbench.rules.vocabulary import Vocabulary


class PlainSentence:
    def __init__(self, report, sentence):
        self.tokens = sentence.tokens
        self.heads = [(token.head or 0) - 1 for token in self.tokens]
        self.tags = [morpheme_tags(token) for token in self.tokens]
        self.roots = [root_key(token.lemma, report.lang) for token in self.tokens]
        self.neighbours = [
            [other for other, its_head in enumerate(self.heads) if other == head or its_head == word]
            for word, head in enumerate(self.heads)
        ]

    def holds(self, fact, word, parent):
        kind, _, value = fact.partition("=")
        if kind == "tag":
            return value in self.tags[word]
        if kind == "root":
            return value == self.roots[word]
        if kind == "suffix":
            return self.roots[word].endswith(value)
        if kind == "dependent":
            return self.heads[word] == parent
        return self.tokens[word if self.heads[word] == parent else parent].deprel == value

    def alignments(self, rule, constraints, row=()):
        if len(row) == len(rule.nodes):
            yield row
            return
        parent = row[rule.nodes[len(row)].parent] if row else None
        for word in self.neighbours[parent] if row else range(len(self.tokens)):
            if word not in row and all(self.holds(c.fact, word, parent) == c.required for c in constraints[len(row)]):
                yield from self.alignments(rule, constraints, (*row, word))

    def relations(self, rule, roles, constraints):
        for row in self.alignments(rule, constraints):
            words = {role: sorted(row[slot] for slot in slots) for role, slots in roles.items()}
            if all(run[-1] - run[0] + 1 == len(run) for run in words.values()):
                parts = ((role, self.tokens[run[0]].start, self.tokens[run[-1]].end) for role, run in words.items())
                yield TagKey(rule.type, tuple(parts))


def plain_sentences(reports):
    return [PlainSentence(report, sentence) for report in reports for sentence in report.sentences]


def plain_matches(rule, sentences):
    roles, constraints = rule.roles, [rule.constraints_on(node) for node in range(len(rule.nodes))]
    return {(n, key) for n, sentence in enumerate(sentences) for key in sentence.relations(rule, roles, constraints)}


class PlainLearner:
    def __init__(self, reports, settings, seed):
        self.settings, self.random = settings, Random(seed)
        self.sentences = plain_sentences(reports)
        self.examples = Examples(Index(reports), settings)
        self.vocabulary = Vocabulary(self.examples.nodes, settings)
        self.tagged = {
            (number, relation_key(relation, reports[entry.report].phrases_by_id()))
            for number, entry in enumerate(self.examples.index.entries)
            for relation in entry.relations
        } | {example.match for example in self.examples.all}

    def pick(self, items):
        return items[int(self.random.random() * len(items))]

    def learn_rules(self):
        not_covered, rules = [example for example in self.examples.all if example.structure], []
        while not_covered:
            seed = self.pick(not_covered)
            rule = self.learn_rule_from_seed(seed)
            found = plain_matches(rule, self.sentences)
            not_covered = [example for example in not_covered if example.match not in found]
            if len(found & self.tagged) >= self.settings.min_cover:
                rules.append(seed.labelled(rule))
        return rules

    def most_specific(self, seed):
        rule, bounds = seed.structure, self.examples.index.bounds
        unconstrained = [[] for _ in rule.nodes]
        sentence, row = self.sentences[seed.match.sentence], [word - bounds[seed.match.sentence] for word in seed.row]
        assert tuple(row) in sentence.alignments(rule, unconstrained)
        for node, fact in self.vocabulary.facts(rule, np.array([seed.row])):
            truth = sentence.holds(fact, row[node], row[rule.nodes[node].parent])
            if truth or fact.startswith(("tag=", "suffix=")):
                yield Constraint(node, fact, bool(truth))

    def learn_rule_from_seed(self, seed):
        specific, size = list(self.most_specific(seed)), len(seed.structure.nodes)
        on_arcs = [constraint for constraint in specific if constraint.kind in ("dep", "dependent")]
        on_words = [constraint for constraint in specific if constraint not in on_arcs]
        rule = self.anneal(seed.structure.constrained(on_arcs), on_arcs, 10 * size, 10, 2)
        return self.anneal(rule, on_words, 50 * size, 100, self.settings.branching)

    def test(self, rule):
        """The error, and then the number of constraints, which breaks ties."""
        found = plain_matches(rule, self.sentences)
        wrong = len(found - self.tagged)
        error = float("inf") if self.settings.disallow_zero_errors and not wrong else wrong / len(found)
        return error, len(rule.constraints)

    def anneal(self, rule, features, iteration_limit, best_limit, branching):
        best, since_best = rule, 0
        cost = best_cost = self.test(rule)
        for _ in range(iteration_limit):
            generalise = self.random.random() >= 0.5
            if changeable := [feature for feature in features if (feature in rule.constraints) == generalise]:
                candidates = [rule.toggled(self.pick(changeable)) for _ in range(branching)]
                tested = [(self.test(candidate), candidate) for candidate in candidates]
                lowest = min(tried for tried, _ in tested)
                candidate = self.pick([candidate for tried, candidate in tested if tried == lowest])
                chance = self.settings.acceptance if lowest < cost else 1 - self.settings.acceptance
                allowed = lowest[0] != float("inf") or cost[0] == float("inf")
                if self.random.random() < chance and allowed:
                    rule, cost = candidate, lowest
            since_best += 1
            if cost < best_cost:
                best, best_cost, since_best = rule, cost, 0
            elif since_best > best_limit:
                rule, cost, since_best = best, best_cost, 0
        return best
