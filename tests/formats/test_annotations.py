import json

import pytest

from radbench import api
from radbench.document import Code
from radbench.errors import RadbenchError, RadbenchWarning
from tests.formats.files import read, saved


def words(report):
    return [phrase.words(report.text) for phrase in report.phrases]


def roles(report):
    phrases = report.phrases_by_id()
    return [
        (r.type, {role: phrases[name].words(report.text) for role, name in r.args.items()}) for r in report.relations
    ]


ANN = """\ufeffT1\tOrgan 0 3;11 17\tsağ böbrek
T2\tGrowth 18 24\tbüyümüş
T3\tCause 26 31\tneden
E2\tCause:T3 Effect:E1
E1\tGrowth:T2 Theme:T1
R1\tNear Arg1:T1 Arg2:T2\t
*\tSame T1 T3
A1\tNegation E1
A2\tGrade T1 high
N1\tReference T1 RadLex:RID29662\tright kidney
#1\tAnnotatorNotes R1\tbak
""".replace("18 24", "18 25")


def test_brat_events_attributes_codes_notes_and_gaps(tmp_path):
    saved(tmp_path, "a.ann", ANN)
    (report,) = read(saved(tmp_path, "a.txt", "sağ ve sol böbrek büyümüş neden"))
    assert words(report) == ["sağ … böbrek", "büyümüş", "neden"]
    assert roles(report) == [
        ("Cause", {"Effect": "büyümüş", "trigger": "neden"}),
        ("Growth", {"Theme": "sağ … böbrek", "trigger": "büyümüş"}),
        ("Near", {"Arg1": "sağ … böbrek", "Arg2": "büyümüş"}),
        ("Same", {"Arg1": "sağ … böbrek", "Arg2": "neden"}),
    ]
    assert report.phrases[0].codes == (Code("RadLex", "RID29662", "right kidney"),)
    assert (report.phrases[0].attributes, report.relations[1].attributes) == ({"Grade": "high"}, {"Negation": "true"})
    assert report.relations[2].note == "bak"
    api.export(report, tmp_path / "out", "brat")
    assert roles(read(tmp_path / "out")[0]) == roles(report)
    assert "Cause:T3 Effect:E2" in (tmp_path / "out" / "a.ann").read_text(encoding="utf-8")


def test_brat_offsets_are_mended_aloud_or_refused(tmp_path):
    text = saved(tmp_path, "a.txt", "Normal.\r\nSolda kist.")
    saved(tmp_path, "a.ann", "T1\tfinding 14 18\tkist\n")
    with pytest.warns(RadbenchWarning, match="CRLF"):
        assert words(read(text)[0]) == ["kist"]
    saved(tmp_path, "a.ann", "\nT1\tfinding 10 14\tkist\n")
    with pytest.raises(RadbenchError, match=r"a\.ann: line 2: the text at these offsets"):
        read(text)


def test_doccano_offsets_that_count_crlf_as_one_are_never_silently_shifted(tmp_path):
    spans = [
        {"id": 4, "start_offset": 0, "end_offset": 5, "label": "A"},
        {"id": 9, "start_offset": 12, "end_offset": 16, "label": "F"},
    ]
    example = {
        "text": "Solda basit\r\nkist",
        "entities": spans,
        "relations": [{"from_id": 4, "to_id": 9, "type": "in"}],
    }
    with pytest.warns(RadbenchWarning, match="line 1: its offsets count CRLF"):
        (report,) = read(saved(tmp_path, "a.jsonl", json.dumps(example, indent=1)))
    assert roles(report) == [("in", {"from": "Solda", "to": "kist"})]


def test_doccano_lists_of_spans_leave_relations_unannotated(tmp_path):
    (report,) = read(saved(tmp_path, "a.jsonl", '{"id": 7, "text": "böbrekte", "label": [[0, 6, "A"], [0, 6, "A"]]}'))
    assert (report.id, words(report), report.relations) == ("7", ["böbrek"], None)


def test_label_studio_annotations_are_confirmed_and_predictions_are_suggestions(tmp_path):
    def region(name, start, end, text):
        return {"id": name, "type": "labels", "value": {"start": start, "end": end, "text": text, "labels": ["x"]}}

    link = {"type": "relation", "from_id": "b", "to_id": "a", "direction": "left", "labels": []}
    tags = {"result": [region("a", 3, 9, "Solda "), region("b", 9, 13, "kist"), link]}
    tasks = [{"id": 1, "data": {"rapor": "📌 Solda kist."}, key: [tags]} for key in ("annotations", "predictions")]
    with pytest.warns(RadbenchWarning, match="emoji"):
        tagged, predicted = read(saved(tmp_path, "a.json", json.dumps(tasks)))
    assert roles(tagged) == [("related", {"from": "Solda", "to": "kist"})]
    assert [report.phrases[0].suggested for report in (tagged, predicted)] == [False, True]


THESIS = """7:klinikbilgi:Yan ağrısı

7:bulgular:Sağ overde ve sol overde 2,5cm çaplı kist vardır
yer,nerede=overde[2],ne=kist
olcum,miktar=2\\,5cm,tur=çaplı,tamlanan=kist

"""


def test_the_thesis_format_round_trips(tmp_path):
    (report,) = read(saved(tmp_path, "a.txt", THESIS))
    assert [section.kind for section in report.sections] == ["clinical", "findings"]
    assert roles(report)[1] == ("measurement", {"amount": "2,5cm", "kind": "çaplı", "head": "kist"})
    assert report.phrases[0].start == report.text.rindex("overde")
    api.export(report, tmp_path / "b.txt", "thesis")
    assert (tmp_path / "b.txt").read_text(encoding="utf-8") == THESIS


CONLLU = """# newdoc id = d1
# sent_id = 1
# checked by hand
# text = Kist küçüktür, del x.
1\tKist\tkist\tNOUN\tN\tCase=Nom\t2\tnsubj\t2:nsubj\t_
2-3\tküçüktür\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
2\tküçük\tküçük\tADJ\t_\t_\t0\troot\t0:root\t_
3\ttür\ti\tAUX\t_\t_\t2\tcop\t2:cop\tGloss=is
3.1\tvar\tvar\tADJ\t_\t_\t_\t_\t2:conj\t_
4\t,\t,\tPUNCT\t_\t_\t2\tpunct\t2:punct\t_
5-6\tdel\t_\t_\t_\t_\t_\t_\t_\t_
5\tde\tde\tADP\t_\t_\t7\tcase\t7:case\t_
6\tel\tel\tDET\t_\t_\t7\tdet\t7:det\t_
7\tx.\tx.\tX\t_\t_\t2\tobl\t2:obl\t_

"""


def test_conllu_comments_multiword_tokens_and_empty_nodes_round_trip_through_a_project(tmp_path):
    api.import_(tmp_path / "p.radbench", saved(tmp_path, "a.conllu", CONLLU))
    api.export(tmp_path / "p.radbench", tmp_path / "b.conllu", "conllu")
    assert (tmp_path / "b.conllu").read_text(encoding="utf-8") == CONLLU
    (report,) = read(tmp_path / "b.conllu")
    assert report.sentences[0].words(report.text) == ["Kist", "küçük", "tür", ",", "de", "el", "x."]
    assert report.sentences[0].tokens[1].feats == {}


def test_a_conllu_column_that_is_empty_throughout_is_a_missing_layer(tmp_path):
    (report,) = read(saved(tmp_path, "a.conllu", "1\tKist\t_\tNOUN\t_\t_\t_\t_\t_\t_\n"))
    token = report.sentences[0].tokens[0]
    assert (token.lemma, token.upos, token.feats, token.head, report.phrases) == (None, "NOUN", None, None, None)


def test_iob_is_read_like_iobes(tmp_path):
    (report,) = read(saved(tmp_path, "a.bio", "Sol B-P\nsafra B-A\nkesesi I-A\nve O\ndalak I-A\n"))
    assert words(report) == ["Sol", "safra kesesi", "dalak"]


def test_xmi_with_layers_of_another_name(tmp_path):
    xmi = """<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
    xmlns:custom="http:///webanno/custom.ecore">
    <custom:Thing xmi:id="2" sofa="1" begin="3" end="8" tur="yer"/>
    <custom:Thing xmi:id="3" sofa="1" begin="9" end="13"/>
    <custom:Link xmi:id="4" sofa="1" begin="9" end="13" Governor="2" Dependent="3" value="lies in"/>
    <cas:Sofa xmi:id="1" sofaID="_InitialView" sofaString="&#128204; Solda kist."/></xmi:XMI>"""
    (report,) = read(saved(tmp_path, "a.xmi", xmi))
    assert [phrase.label for phrase in report.phrases] == ["yer", "Thing"]
    assert roles(report) == [("lies in", {"from": "Solda", "to": "kist"})]
