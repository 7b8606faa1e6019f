from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from radbench import api
from radbench.document import Code, Phrase, Relation, Report, edits
from radbench.document.segmentation import segmented
from radbench.project.project import Project
from tests.formats.files import read, saved

WORDS = ["böbrekte", "bo\u0308brek", "KİST", "📌", "1,5-2", "a=b[2]", "x|y", '<&">', "\\n", "#", "_", "kist", "kist"]
GAPS = [" ", " ", "  ", "\r\n", "\n", "\t", "\u00a0", ". ", "\u2028"]
NAMES = st.sampled_from(["finding", "lies in", "ölçü:2", "", "a,b"])
QUICK = settings(derandomize=True, max_examples=40, deadline=None)


@st.composite
def reports(draw):
    text, spans = draw(st.sampled_from(["", " ", "\r\n"])), []
    for word in draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8)):
        spans.append((len(text), len(text) + len(word)))
        text += word + draw(st.sampled_from(GAPS))
    phrases = []
    places = st.integers(0, len(spans) - 1)
    for first, last in draw(st.lists(st.tuples(places, places).map(sorted).map(tuple), max_size=4, unique=True)):
        phrase = Phrase(f"p{len(phrases)}", spans[first][0], spans[last][1], draw(NAMES))
        if draw(st.booleans()):
            gaps = (spans[first], spans[last]) if last > first + 1 else ()
            details = {"attributes": {"my key": "a b"}, "codes": (Code("ICD 10", "N28.1", "kist"),), "note": "bir\niki"}
            phrase = replace(phrase, assertion="absent", fragments=gaps, suggested=True, **details)
        phrases.append(phrase)
    relations = []
    for size in draw(st.lists(st.integers(2, 3), max_size=3)) if len(phrases) > 2 else ():
        members = draw(st.permutations(phrases))
        args = {role: phrase.id for role, phrase in zip(("one", "the other", "üç")[:size], members, strict=False)}
        relations.append(Relation(f"r{len(relations)}", draw(NAMES) or "t", args))
    name = draw(st.sampled_from(["r1", "../a b", "CON"]))
    return Report(name, text, "tr", {"k": 1}, phrases=tuple(phrases), relations=tuple(relations), reviewed=())


def through(report, to):
    with TemporaryDirectory() as folder:
        out = Path(folder) / ("out.iobes" if to == "iobes" else "out")
        api.export(report, out, to, keep_identifiers=True)
        assert list(Path(folder).iterdir()) == [out]
        (back,) = read(out)
    return back


def tags(report):
    phrases = {phrase.id: replace(phrase, id="") for phrase in report.phrases}
    return list(phrases.values()), [(r.type, {k: phrases[v] for k, v in r.args.items()}) for r in report.relations]


@QUICK
@given(reports())
def test_json_lines_loses_nothing(report):
    assert through(segmented(report), "jsonl") == segmented(report)


@pytest.mark.parametrize("to", ["brat", "xmi"])
@QUICK
@given(reports())
def test_standoff_keeps_text_tags_and_what_is_unconfirmed(to, report):
    back = through(report, to)
    assert (back.id, back.text, back.meta, back.reviewed) == (report.id, report.text, report.meta, ())
    assert tags(back) == tags(report)


@QUICK
@given(reports())
def test_conllu_keeps_the_text_and_every_offset(report):
    def spans(report):
        return [[(token.start, token.end) for token in sentence.tokens] for sentence in report.sentences]

    back = through(report, "conllu")
    assert (back.id, back.text, spans(back)) == (report.id, report.text, spans(segmented(report)))


@QUICK
@given(reports())
def test_iobes_keeps_phrases_that_stand_apart(report):
    def phrases(report):
        return [("".join(report.text[p.start : p.end].split()), p.label) for p in report.phrases]

    report = replace(report, phrases=report.phrases[:1], relations=None)
    assert phrases(through(report, "iobes")) == phrases(report)


@QUICK
@given(reports())
def test_the_thesis_format_keeps_each_relation_or_counts_it_as_lost(report):
    def relations(report):
        found = {p.id: " ".join(report.text[p.start : p.end].split()) for p in report.phrases}
        return [(r.type, {role: found[name] for role, name in r.args.items()}) for r in report.relations]

    from radbench.formats.losses import features

    back = relations(through(report, "thesis"))
    assert all(relation in relations(report) for relation in back)
    assert len(back) + features(report)["crossing"] == len(report.relations)


@pytest.mark.parametrize(
    ("text", "span", "utf16"),
    [
        ("BULGULAR:\r\nKaraciğer normal.\r\nSolda kist.", (36, 40), (36, 40)),
        ("📌 Solda kist.", (8, 12), (9, 13)),
        ("bo\u0308brekte kist", (10, 14), (10, 14)),
        ("SOLDA kistler", (6, 10), (6, 10)),
    ],
)
def test_offsets_are_the_same_in_the_store_and_every_export(tmp_path, text, span, utf16):
    import cassis
    import networkx

    path = tmp_path / "p.radbench"
    api.import_(path, saved(tmp_path, "a.txt", text))
    with Project(path) as project:
        project.edit(
            "a", "Tag", lambda report: edits.add_phrase(report, [span], "finding", "present", by=project.origin())
        )
    for to in ("jsonl", "brat", "xmi", "csv", "graphml", "iobes"):
        api.export(path, tmp_path / to, to)
    for source in ("jsonl", "brat", "xmi"):
        (report,) = read(tmp_path / source)
        assert (report.text, report.phrases[0].spans, report.phrases[0].words(text)) == (text, (span,), "kist")
    assert f"finding {span[0]} {span[1]}\tkist" in (tmp_path / "brat" / "a.ann").read_text(encoding="utf-8")
    assert f";{span[0]};{span[1]};" in (tmp_path / "csv").read_text(encoding="utf-8")
    assert "kist\tS-finding" in (tmp_path / "iobes").read_text(encoding="utf-8")
    ((_, node),) = networkx.read_graphml(tmp_path / "graphml").nodes(data=True)
    assert (node["start"], node["end"], node["text"]) == (*span, "kist")
    assert f'begin="{utf16[0]}" end="{utf16[1]}" label' in (tmp_path / "xmi" / "a.xmi").read_text(encoding="utf-8")
    cas = cassis.load_cas_from_xmi(
        tmp_path / "xmi" / "a.xmi", cassis.load_typesystem(tmp_path / "xmi" / "TypeSystem.xml")
    )
    assert [phrase.get_covered_text() for phrase in cas.select("webanno.custom.RadbenchPhrase")] == ["kist"]
