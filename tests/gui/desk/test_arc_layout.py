from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from radbench.document import Token
from radbench.gui.desk.arc_layout import arrange_arcs


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.data())
def test_no_arc_or_label_hides_a_word_or_another_label(qapp, data):
    words = data.draw(st.lists(st.text("aç.İm", min_size=1, max_size=12), min_size=1, max_size=12))
    order = data.draw(st.permutations(range(len(words))))
    heads = {word: data.draw(st.sampled_from(order[:place])) + 1 if place else 0 for place, word in enumerate(order)}
    layout = arrange_arcs(words, [Token(0, 1, head=heads[index], deprel="nmod:poss") for index in range(len(words))])
    assert len(layout.arcs) == len(words)
    for one, other in combinations([*layout.words, *(arc.label for arc in layout.arcs)], 2):
        assert not one.intersects(other)
    assert all(arc.label.bottom() < layout.words[0].top() for arc in layout.arcs)


def test_an_arc_names_its_group_only_where_the_head_has_several(qapp):
    def label(head):
        tokens = [Token(0, 1, head=2, deprel="obl", head_group=1), Token(2, 3, analysis=head)]
        return arrange_arcs(["a", "b"], tokens).arcs[0].text

    assert (label("kist+Noun"), label("göster+Verb^DB+Adj+PresPart")) == ("obl", "obl ·1")
