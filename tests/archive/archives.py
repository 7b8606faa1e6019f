"""Archives made from the corpus, and the command as a process."""

import json
import subprocess
import sys
from functools import cache
from random import Random

from radbench.document.markup import corpus

NAME = "Kıvılcım Karabacak"
# The command with small batches, so that a small archive has many.
COMMAND = [
    sys.executable,
    "-c",
    # A test run in the background would pass on that Ctrl+C is ignored.
    "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
    "from radbench import cli, process; process.tune(); from radbench.extraction import extractor;"
    "extractor.BATCH_CHARACTERS = 4000; cli.main()",
]


@cache
def sentences(lang):
    return [report.text for report in corpus(lang)]


def write_archive(path, size, languages=("tr", "en")):
    random = Random(size)
    with path.open("w", encoding="utf-8") as file:
        for number in range(size):
            lang = languages[number % len(languages)]
            text = f"Hasta adı: {NAME}\n" + " ".join(random.sample(sentences(lang), 5))
            print(json.dumps({"id": f"r{number}", "lang": lang, "text": text}), file=file)
    return path


def start(*arguments):
    """In a process group of its own, as a shell starts it."""
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True)


def finish(process):
    try:
        printed, said = process.communicate(timeout=300)
    finally:
        process.kill()
    return process.returncode, printed, said


def has_begun(out):
    """Whether some of the output is written, and so in the journal too."""
    return any(draft.stat().st_size for draft in out.parent.glob(f".{out.name}.*.part"))
