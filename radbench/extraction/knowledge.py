"""What an extractor has learned of one language, and the built-in knowledge that it starts from."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

from radbench.extraction.chunker import restored_tagger
from radbench.extraction.model_file import Files, inside, json_bytes, network_files, network_parts, under, unpacked
from radbench.extraction.phrases import PhraseTagger
from radbench.extraction.relations import RelationScorer
from radbench.language.pack import LanguagePack, load_pack
from radbench.paths import RESOURCES

if TYPE_CHECKING:
    from radbench.rules.covering import CoveringLearner
    from radbench.rules.svm import StructureSvm

MODELS = RESOURCES / "models"


@dataclass(frozen=True)
class Knowledge:
    """Kept as the files of a model, each part read when first used. A part that is missing comes from `base`."""

    lang: str
    files: Files
    base: "Knowledge | None" = None

    @cached_property
    def pack(self) -> LanguagePack:
        return load_pack(self.lang).with_adaptation(inside("pack", self.files))

    @cached_property
    def tagger(self) -> PhraseTagger:
        if files := inside("phrases", self.files):
            return restored_tagger(*network_parts(files))
        return self.base.tagger if self.base else PhraseTagger()

    @cached_property
    def scorer(self) -> RelationScorer:
        if files := inside("relations", self.files):
            return RelationScorer.restored(*network_parts(files))
        return self.base.scorer if self.base else RelationScorer()

    @cached_property
    def rules(self) -> "CoveringLearner":
        from radbench.rules.covering import CoveringLearner

        if "rules.json" in self.files:
            return CoveringLearner.from_json(json.loads(self.files["rules.json"]))
        return self.base.rules if self.base else CoveringLearner()

    @cached_property
    def svm(self) -> "StructureSvm":
        from radbench.rules.svm import StructureSvm

        if "svm.json" in self.files:
            return StructureSvm.from_json(json.loads(self.files["svm.json"]))
        return self.base.svm if self.base else StructureSvm()

    def check(self) -> None:
        """Read every part that the files hold, so that damage shows when a model is opened and not in mid-job."""
        parts = {"pack": "pack", "phrases": "tagger", "relations": "scorer", "rules.json": "rules", "svm.json": "svm"}
        for name in {name.partition("/")[0] for name in self.files}:
            getattr(self, parts[name])


def files_of(part: "LanguagePack | PhraseTagger | RelationScorer | CoveringLearner | StructureSvm", name: str) -> Files:
    if isinstance(part, LanguagePack):
        return under(name, part.adaptation())
    if isinstance(part, PhraseTagger | RelationScorer):
        return under(name, network_files(part.settings(), part.arrays()))
    return {f"{name}.json": json_bytes(part.to_json())}


@cache
def builtin_knowledge(lang: str) -> Knowledge | None:
    path = {path.stem: path for path in MODELS.glob("*.model")}.get(lang)
    return Knowledge(lang, inside(lang, unpacked(path.read_bytes(), path.name)[1])) if path else None
