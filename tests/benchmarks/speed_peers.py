"""spaCy and UDPipe as programs that read JSON Lines and write their results: `speed_peers.py PEER MODEL IN OUT`.

Their speed depends on the size of their networks, which is the stock one, so a brief training is enough.
"""

import json
import subprocess
import sys

# Of 16, 32, 64, 256 and spaCy's default of 1,000, none is clearly quicker on these reports.
SPACY_BATCH = 32


def train_spacy(lang, treebank, folder):
    """The pipeline of `spacy init config --optimize efficiency`, with the corpus's phrases as its entities."""
    from itertools import islice

    import spacy
    from spacy.tokens import DocBin
    from spacy.training.converters import conllu_to_docs

    from radbench.document.markup import corpus

    docs = list(islice(conllu_to_docs(treebank.read_text(encoding="utf-8"), n_sents=3, no_print=True), 300))
    blank = spacy.blank(lang)
    for report in islice(corpus(lang), 300):
        docs.append(doc := blank(report.text))
        spans = (doc.char_span(phrase.start, phrase.end, phrase.label) for phrase in report.phrases)
        doc.ents = spacy.util.filter_spans(filter(None, spans))
    folder.mkdir(parents=True, exist_ok=True)
    DocBin(docs=docs).to_disk(folder / "train.spacy")
    DocBin(docs=docs[::40]).to_disk(folder / "dev.spacy")
    for command in (
        f"init config config.cfg --force --lang {lang} --pipeline morphologizer,parser,ner --optimize efficiency",
        "train config.cfg -o . --paths.train train.spacy --paths.dev dev.spacy --training.max_steps 100",
    ):
        subprocess.run([sys.executable, "-m", "spacy", *command.split()], cwd=folder, check=True, stdout=sys.stderr)


def run_spacy(model, reports):
    import spacy

    pairs = ((report["text"], report) for report in reports)
    for doc, report in spacy.load(f"{model}/model-last").pipe(pairs, as_tuples=True, batch_size=SPACY_BATCH):
        # Numbers from one array: `doc.to_json()` would cost spaCy more.
        tokens = doc.to_array(["IDX", "LENGTH", "POS", "MORPH", "HEAD", "DEP"]).tolist()
        yield report | {"tokens": tokens, "phrases": [(e.start_char, e.end_char, e.label_) for e in doc.ents]}


def train_udpipe(lang, treebank, folder):
    from ufal import udpipe

    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(treebank.read_text(encoding="utf-8"))
    while len(sentences) < 500 and reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.append(sentence)
    options = "epochs=2", "iterations=1", "iterations=1"
    model = udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model-last").write_bytes(model)


def run_udpipe(model, reports):
    from ufal import udpipe

    loaded = udpipe.Model.load(f"{model}/model-last")
    pipeline = udpipe.Pipeline(loaded, "tokenize", udpipe.Pipeline.DEFAULT, udpipe.Pipeline.DEFAULT, "conllu")
    for report in reports:  # in this frame, which keeps the model alive
        yield report | {"conllu": pipeline.process(report["text"])}


PEERS = {"spacy": (train_spacy, run_spacy), "udpipe": (train_udpipe, run_udpipe)}

if __name__ == "__main__":
    peer, model, source, target = sys.argv[1:]
    with open(source, encoding="utf-8") as lines, open(target, "w", encoding="utf-8") as out:  # noqa: PTH123
        for result in PEERS[peer][1](model, map(json.loads, lines)):
            out.write(json.dumps(result, ensure_ascii=False) + "\n")
