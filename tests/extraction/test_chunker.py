from itertools import islice

import pytest

from radbench import api
from radbench.document import Report
from radbench.document.markup import corpus, from_markup
from radbench.extraction.chunker import SvmChunker
from radbench.extraction.extractor import Extractor
from radbench.extraction.passages import Mention, Passage
from radbench.language.pack import load_pack
from radbench.rules.settings import RuleSettings

CHUNKER = RuleSettings(phrase_learner="chunker")


@pytest.fixture(scope="module")
def sentences():
    return list(islice(corpus("en"), 0, 1200, 3))


@pytest.fixture(scope="module")
def model(sentences):
    return Extractor(from_scratch=True, settings=CHUNKER).fit(sentences[:350], learners=["phrases"])


def test_it_finds_the_phrases_of_unseen_sentences(model, sentences):
    assert isinstance(model.knowledge("en").tagger, SvmChunker)
    assert api.evaluate(sentences[350:], model).to_json()["phrase_f1"] > 0.6


def test_a_saved_model_is_the_same_model_and_one_seed_gives_one_model(model, sentences):
    bare = [Report(report.id, report.text, "en") for report in sentences[350:]]
    loaded = Extractor.from_bytes(model.to_bytes())
    assert loaded.settings.phrase_learner == "chunker"
    assert list(loaded.extract(bare)) == list(model.extract(bare))
    assert (
        Extractor(from_scratch=True, settings=CHUNKER).fit(sentences[:350], learners=["phrases"]).version
        == model.version
    )


def test_a_persons_phrase_stays_and_the_rest_is_found_around_it(model):
    known = model.knowledge("en")
    passage = Passage(("No", "pneumothorax", "in", "the", "left", "lung", "."), (Mention(3, 6, "anatomy"),))
    [found] = known.tagger.predict([passage], known.pack)
    assert [mention[:3] for mention in found] == [(3, 6, "anatomy"), (1, 2, "finding")]
    assert known.tagger.disagreement([passage], known.pack)[0] > 0


def test_one_sentence_of_one_word_is_enough_to_train():
    model = Extractor(from_scratch=True, settings=CHUNKER).fit([from_markup("[1 Dalak|A]", lang="tr")])
    [report] = model.extract([Report("r", "Dalak", "tr")])
    assert [(phrase.start, phrase.end, phrase.label) for phrase in report.phrases] == [(0, 5, "anatomy")]


def test_rehearsed_sentences_do_not_count_against_a_label_that_they_lack():
    pack, words = load_pack("en"), ("The", "catheter", "lies", "well")
    own = [Passage(words, (Mention(1, 2, "device"),))] * 2
    rehearsal = [Passage(("The", "catheter", "crosses", "the", "lung"), (Mention(4, 5, "anatomy"),))] * 4
    [found] = SvmChunker().fit(own, pack, rehearsal=rehearsal).predict([Passage(words)], pack)
    assert [mention[:3] for mention in found] == [(1, 2, "device")]
