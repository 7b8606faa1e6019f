"""JSON files: the project's own JSON Lines, and by their fields those of FHIR, doccano and Label Studio."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from radbench.document import Report
from radbench.document.serial import report_from_json, report_to_json
from radbench.errors import RadbenchError
from radbench.formats import limits
from radbench.formats.outputs import Context, text_output
from radbench.formats.plain import text_lines
from radbench.formats.source import Faults, Source, check_size

_OWN_FIELDS = frozenset(field.name for field in fields(Report))
# pandas writes NaN for an empty cell, which is not JSON and could not be written again.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SPACE = re.compile(r"\s*")


def read(source: Source) -> Iterator[Report]:
    from_fhir, faults = [], Faults(source)
    for number, (place, value) in enumerate(_values(source.path), 1):
        if isinstance(value, RadbenchError):
            faults.add(str(value))
            continue
        try:
            if isinstance(value, dict) and "resourceType" in value:
                check_size(source.path)
                from_fhir.append(value)
            else:
                yield from _reports(value, f"{source.name}-{number}", source, place)
        except RadbenchError as error:
            faults.add(f"{place}: {error}")
        else:
            faults.pass_over()
    faults.end()
    if from_fhir:  # resources refer to each other, also from line to line
        from radbench.formats import fhir

        yield from fhir.reports(from_fhir, source)


def _reports(value: Any, name: str, source: Source, place: str) -> list[Report]:
    if not isinstance(value, dict) or value.keys() <= _OWN_FIELDS:
        return [report_from_json(value, name)]
    from radbench.formats import doccano, label_studio, patients

    if label_studio.is_task(value):
        return label_studio.reports(value, name, source)
    if doccano.is_example(value):
        return [doccano.report(value, name, lambda message: source.warn(f"{place}: {message}"))]
    report = report_from_json(value, name)
    others = {key: item for key, item in value.items() if key not in _OWN_FIELDS}
    return [patients.with_fields(replace(report, meta={}), others, report.meta)]


def _values(path: Path) -> Iterator[tuple[str, Any]]:
    """Each object with its place, whether there is one to a line, a list of them, or they are spread over lines.

    A line that is not JSON gives its error instead, since the lines after it can still be read.
    """
    lines = ((number, line) for number, line in enumerate(text_lines(path), 1) if not line.isspace())
    first = list(islice(lines, 2))
    if not first:
        return
    goes_on = first[0][1].lstrip().startswith("[") or first[0][1].rstrip().endswith(("[", ":"))
    if not goes_on and any(line.rstrip().endswith("}") and _is_whole(line) for _, line in first):
        for number, line in chain(first, lines):
            try:
                values: list[Any] = [value for _, value in _parsed(line, number)]
            except RadbenchError as error:
                values = [error]
            yield from ((f"line {number}", value) for value in values)
        return
    check_size(path)
    for number, value in _parsed("".join(text_lines(path)), 1):
        if isinstance(value, list):
            yield from ((f"item {position}", item) for position, item in enumerate(value, 1))
        else:
            yield f"line {number}", value


def _is_whole(line: str) -> bool:
    try:
        _DECODER.decode(line)
    except ValueError:
        return False
    return True


def _parsed(text: str, line: int) -> Iterator[tuple[int, Any]]:
    """The values in a text that starts on `line`, each with its own line."""
    start = len(text) - len(text.lstrip())
    line += text.count("\n", 0, start)
    while start < len(text):
        try:
            value, end = _DECODER.raw_decode(text, start)
            if _SURROGATE.search(text, start, end):
                json.dumps(value, ensure_ascii=False).encode()
            _check_nesting(value.get("meta") if isinstance(value, dict) and "text" in value else value, 1)
        except json.JSONDecodeError as error:
            line += text.count("\n", start, min(error.pos, len(text.rstrip())))
            raise RadbenchError(f"line {line}: this is not JSON: {error.msg.removesuffix(' at').lower()}") from None
        except UnicodeEncodeError:
            raise RadbenchError(f"line {line}: a \\u escape holds half of a character (a lone surrogate)") from None
        except ValueError:
            raise RadbenchError(f"line {line}: a number has too many digits") from None
        except (RecursionError, RadbenchError):
            raise RadbenchError(f"line {line}: nested more than {limits.NESTING} levels deep") from None
        yield line, value
        following = match.end() if (match := _SPACE.match(text, end)) else end
        line, start = line + text.count("\n", start, following), following


def _check_nesting(value: Any, depth: int) -> None:
    if isinstance(value, dict | list):
        limits.check_depth(depth)
        for item in value.values() if isinstance(value, dict) else value:
            _check_nesting(item, depth + 1)


# These end a line for some programs, though not for JSON.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=str)


def json_line(report: Report) -> str:
    line = _ENCODER.encode(report_to_json(report))
    if "\x85" in line or "\u2028" in line or "\u2029" in line:
        line = _LINE_ENDS.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
    return line + "\n"


def write(reports: Iterable[Report], out: Path | None, context: Context) -> None:
    with text_output(out) as file:
        file.writelines(map(json_line, reports))
