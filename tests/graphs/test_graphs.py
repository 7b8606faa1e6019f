from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench.document import Phrase, Relation, Report, Sentence, default_scheme
from radbench.document.markup import from_markup
from radbench.graphs.concepts import concept_graph, sentence_groups
from radbench.graphs.drawing import Look, SentenceGraph
from radbench.graphs.layout import LayoutProcess, Sketch
from radbench.graphs.shapes import Arrow, Box, Text, stacked
from radbench.graphs.svg import to_svg

REPORT = from_markup("[1 Dalakta|A] [2 9 mm|M] [3 çaplı|D] [4 kist|F-] yok.", "loc 1>4; meas 2,3>4", "tr")
LOOK = Look(default_scheme())


def report_figure(report, look, width=720, *, place):
    graphs = [SentenceGraph(group, report.text, look) for group in sentence_groups(report) if group.phrases]
    return stacked([graph.figure(place(graph.sketch), width) for graph in graphs])


@pytest.fixture(scope="module")
def place():
    process = LayoutProcess()
    yield lambda sketch: process.submit(sketch).result()
    process.close()


def nodes(figure):
    return {shape.tag: shape for shape in figure.shapes if isinstance(shape, Box) and shape.tag}


def test_roles_are_edges_that_run_through_the_relation():
    edges = set(concept_graph(REPORT, default_scheme()).edges(data="role"))
    assert {(("phrase", "p1"), ("relation", "r1"), "where"), (("relation", "r1"), ("phrase", "p4"), "what")} < edges
    assert len(edges) == 5


def test_concepts_are_ovals_and_relations_rectangles(place):
    figure = report_figure(REPORT, LOOK, place=place)
    for (kind, _), box in nodes(figure).items():
        assert (box.radius == box.height / 2) == (kind == "phrase")
    texts = {shape.text: shape for shape in figure.shapes if isinstance(shape, Text)}
    assert {"where", "what", "location", "∅ absent"} < set(texts)
    assert texts["kist"].struck
    assert figure.tag_at(texts["kist"].x, texts["kist"].y) == ("phrase", "p4")


def test_the_compact_form_keeps_a_rectangle_only_for_three_roles(place):
    figure = report_figure(REPORT, replace(LOOK, compact=True), place=place)
    assert [name for kind, name in nodes(figure) if kind == "relation"] == ["r2"]


def test_a_relation_across_sentences_is_drawn_with_the_later_one():
    report = from_markup("[1 Dalak|A] büyük. [2 Kist|F+] var.", "loc 1>2")
    first, second = sentence_groups(replace(report, sentences=(Sentence(0, 12), Sentence(13, 22))))
    assert (len(first.phrases), len(first.relations), len(second.phrases), len(second.relations)) == (1, 0, 2, 1)


def test_svg_keeps_report_text_as_text(place):
    report = Report("r", '<b>&"\x00', phrases=(Phrase("p1", 0, 6, "<i>"),))
    root = ElementTree.fromstring(to_svg(report_figure(report, LOOK, place=place)))
    assert {'<b>&" ', "<i>"} <= {element.text for element in root.iter()}


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=7), st.booleans())
def test_every_edge_is_drawn_and_no_nodes_overlap(place, pairs, compact):
    phrases = tuple(Phrase(str(n), n, n + 1) for n in range(5))
    relations = tuple(Relation(str(n), "link", {"a": str(a), "b": str(b)}) for n, (a, b) in enumerate(pairs))
    report = Report("r", "abcde", phrases=phrases, relations=relations)
    figure = report_figure(report, replace(LOOK, compact=compact), 300, place=place)
    assert sum(isinstance(shape, Arrow) for shape in figure.shapes) == len(pairs) * (1 if compact else 2)
    for a, b in combinations(nodes(figure).values(), 2):
        assert a.x + a.width <= b.x or b.x + b.width <= a.x or a.y + a.height <= b.y or b.y + b.height <= a.y
    assert all(box.x + box.width <= figure.width for box in nodes(figure).values())


def test_layout_starts_again_after_its_process_dies():
    process, sketch = LayoutProcess(), Sketch(((40, 20),), ())
    before = process.submit(sketch).result()
    (worker,) = process._pool._processes.values()
    worker.kill()
    process._pool._executor_manager_thread.join()
    assert process.submit(sketch).result() == before
    process.close()
