"""A rule as one line of text, and back.

location: what(finding) {near(+before -over_tag=Verb) where(anatomy +tag=Loc)}
modifier of words: head(+tag=Noun) {arc(+dependent +dep=amod) modifier()}
"""

import json
import re
from difflib import get_close_matches
from typing import NoReturn

from radbench.errors import RadbenchError
from radbench.rules.facts import LINK_FACTS, NODE_FACTS, WITHOUT_VALUE
from radbench.rules.rule import MAX_NODES, Constraint, Link, Node, Rule, Unit
from radbench.rules.settings import ByLanguage

_NAME = re.compile(r"\w[\w.]*")
_VALUE = re.compile(r'[^\s(){}"]+')
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_SPACE = re.compile(r"\s*")
_MAX_LENGTH = 100_000


class NotationError(RadbenchError):
    """Text that is not a rule or a template. `position` counts from 0. The window translates `cause`, then fills it."""

    def __init__(self, text: str, position: int, cause: str, **values: object) -> None:
        self.line, self.column = text.count("\n", 0, position) + 1, position - text.rfind("\n", 0, position)
        super().__init__(f"line {self.line}, column {self.column}: {cause.format(**values)}")
        self.position, self.cause, self.values = position, cause, values

    def __reduce__(self) -> tuple[object, ...]:
        # From a worker, only the message travels.
        return RadbenchError, self.args


def _quoted(name: str, plain: re.Pattern[str] = _NAME) -> str:
    return name if plain.fullmatch(name) and name != "_" else json.dumps(name, ensure_ascii=False)


def constraint_text(constraint: Constraint) -> str:
    value = "" if constraint.kind in WITHOUT_VALUE else f"={_quoted(constraint.value, _VALUE)}"
    return f"{'+' if constraint.required else '-'}{constraint.kind}{value}"


def rule_text(rule: Rule) -> str:
    def written(number: int) -> str:
        node, constraints = rule.nodes[number], rule.constraints_on(number)
        own = ["|".join(map(_quoted, node.labels))] if node.labels else []
        own += [constraint_text(c) for c in constraints if c.kind in NODE_FACTS]
        text = f"{_quoted(node.role) if node.role else '_'}({' '.join(own)})"
        text += "".join(f" {{{written(child)}}}" for child in rule.children(number))
        on_link = " ".join(constraint_text(c) for c in constraints if c.kind in LINK_FACTS)
        return f"{node.link}({on_link}) {text}" if number else text

    return f"{_quoted(rule.type)}{' of words' if rule.unit == 'words' else ''}: {written(0)}"


def parse_rule(text: str) -> Rule:
    return _Parser(text).rule()


def chosen_rules(choices: ByLanguage, lang: str) -> list[Rule]:
    return list(dict.fromkeys(parse_rule(text) for language, text in choices if language == lang))


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.unit: Unit = "phrases"
        self.nodes: list[Node] = []
        self.constraints: set[Constraint] = set()

    def fail(self, cause: str, position: int | None = None, **values: object) -> NoReturn:
        raise NotationError(self.text, self.at if position is None else position, cause, **values)

    def skip(self) -> int:
        space = _SPACE.match(self.text, self.at)
        self.at = space.end() if space else self.at
        return self.at

    def take(self, sign: str) -> bool:
        found = self.text.startswith(sign, self.skip())
        self.at += len(sign) * found
        return found

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            self.fail("expected '{sign}'", sign=sign)

    def name(self, missing: str, plain: re.Pattern[str] = _NAME) -> str:
        found = _QUOTED.match(self.text, self.at) or plain.match(self.text, self.at)
        if not found:
            self.fail(missing)
        try:
            name: str = json.loads(found[0]) if found[0].startswith('"') else found[0]
        except ValueError:
            self.fail("inside quotes, write a backslash twice and keep to one line")
        self.at = found.end()
        return name

    def rule(self) -> Rule:
        if len(self.text) > _MAX_LENGTH:
            self.fail("the text may have at most {limit} characters", limit=_MAX_LENGTH)
        self.skip()
        kind = self.name("expected a relation type")
        if self.take("of"):
            self.expect("words")
            self.unit = "words"
        self.expect(":")
        start = self.skip()
        self.node(-1, "arc")
        if self.skip() < len(self.text):
            self.fail("expected '{sign}' or the end of the rule", sign="{")
        if not any(node.role for node in self.nodes):
            self.fail("no node fills a role", start)
        return Rule(kind, self.unit, tuple(self.nodes), frozenset(self.constraints))

    def node(self, parent: int, link: Link) -> None:
        number, start = len(self.nodes), self.skip()
        if number == MAX_NODES:
            self.fail("a rule has at most {limit} nodes", limit=MAX_NODES)
        role = self.name("expected a role, or _ for a node without one")
        role = "" if self.text[start : self.at] == "_" else role
        if role and self.unit == "phrases" and any(node.role == role for node in self.nodes):
            self.fail("the role '{role}' is filled twice", start, role=role)
        self.expect("(")
        labels: list[str] = []
        if self.text[self.skip() : self.at + 1] not in "+-)":
            while not labels or self.take("|"):
                self.skip()
                labels.append(self.name("expected a label"))
        self.nodes.append(Node(role, parent, link, tuple(sorted(set(labels)))))
        self.facts(number, on_link=False)
        while self.take("{"):
            self.child(number)

    def child(self, parent: int) -> None:
        start = self.skip()
        link: Link = "near" if self.take("near") else "arc"
        if link == "arc" and not self.take("arc"):
            self.fail("expected a link: arc or near")
        if link == "near" and self.unit == "words":
            self.fail("words are joined by arc; near joins phrases", start)
        self.expect("(")
        self.facts(len(self.nodes), on_link=True)
        self.node(parent, link)
        self.expect("}")

    def facts(self, node: int, on_link: bool) -> None:
        while not self.take(")"):
            required = self.take("+")
            if not required and not self.take("-"):
                self.fail("expected ')', or a constraint that starts with + or -")
            start = self.at
            fact = self.fact(on_link)
            if Constraint(node, fact, not required) in self.constraints:
                self.fail("this fact is both required and forbidden", start)
            self.constraints.add(Constraint(node, fact, required))

    def fact(self, on_link: bool) -> str:
        start, kinds = self.at, list(LINK_FACTS if on_link else NODE_FACTS)
        kind = self.name("expected the name of a fact")
        if kind not in kinds:
            if kind in LINK_FACTS or kind in NODE_FACTS:
                self.fail("{kind} is a fact of a node" if on_link else "{kind} is a fact of a link", start, kind=kind)
            if close := get_close_matches(kind, kinds, 1):
                self.fail("there is no fact '{kind}'; did you mean {other}?", start, kind=kind, other=close[0])
            self.fail("there is no fact '{kind}'; choose from {all}", start, kind=kind, all=", ".join(kinds))
        if kind in WITHOUT_VALUE:
            return kind
        self.expect("=")
        start = self.at
        value = self.name("expected a value", _VALUE)
        if kind == "gap" and not re.fullmatch("[0-9]{1,3}", value):
            self.fail("gap takes a number of phrases", start)
        if kind in ("over_with", "over_without", "over_both") and "/" not in value:
            self.fail("{kind} takes two values with / between them", start, kind=kind)
        return f"{kind}={value}"
