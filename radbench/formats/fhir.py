"""FHIR DiagnosticReport resources in JSON: alone, in a Bundle, or one to a line. No reference is ever fetched."""

from collections.abc import Iterator
from typing import Any

from radbench.document import Report
from radbench.document.masking import Known
from radbench.errors import RadbenchError
from radbench.formats.documents import embedded_text
from radbench.formats.markup import html_text
from radbench.formats.messages import headed, iso_date
from radbench.formats.patients import with_fields
from radbench.formats.source import Source, at, expecting

Json = dict[str, Any]


def reports(values: list[Json], source: Source) -> list[Report]:
    with expecting("FHIR"):
        entries = [entry for value in values for entry in _entries(value, "")]
    by_reference = {name: r for url, r in entries for name in (url, f"{r.get('resourceType')}/{r.get('id')}")}
    wanted = [resource for _, resource in entries if resource.get("resourceType") == "DiagnosticReport"]
    found = []
    for number, resource in enumerate(wanted, 1):
        with at(f"DiagnosticReport {number}"), expecting("FHIR"):
            contained = {f"#{each.get('id')}": each for each in resource.get("contained", ())}
            name = str(resource.get("id") or f"{source.name}-{number}")
            if resource.get("status") != "entered-in-error":
                found.append(_Resource(resource, by_reference, contained).report(name))
    found = [report for report in found if report.text.strip()]
    if not found:
        raise RadbenchError("there is no DiagnosticReport with text in the file")
    if len(found) < len(wanted):
        source.warn(f"{len(wanted) - len(found)} of the reports have no text or were entered in error")
    return found


def _entries(resource: Json, url: str) -> Iterator[tuple[str, Json]]:
    yield str(url), resource
    for entry in resource.get("entry", ()) if resource.get("resourceType") == "Bundle" else ():
        yield from _entries(entry.get("resource") or {}, entry.get("fullUrl", ""))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _concept(concept: Json) -> str:
    return str(concept.get("text") or next((c["display"] for c in concept.get("coding", ()) if "display" in c), ""))


def _names(person: Json) -> list[str]:
    parts = (
        [*_listed(name.get("given")), *_listed(name.get("family"))] or [name.get("text", "")]
        for name in _listed(person.get("name"))
        if isinstance(name, dict)
    )
    return [" ".join(each) for each in parts]


class _Resource:
    def __init__(self, resource: Json, others: dict[str, Json], contained: dict[str, Json]) -> None:
        self._resource, self._others, self._contained = resource, others, contained

    def _resolved(self, reference: Json) -> Json:
        target = str(reference.get("reference"))
        return (
            self._contained.get(target)
            or self._others.get(target)
            or self._others.get("/".join(target.split("/")[-2:]), {})
        )

    def report(self, name: str) -> Report:
        resource = self._resource
        subject = resource.get("subject") or {}
        patient = self._resolved(subject)
        identifiers = [*patient.get("identifier", ()), *_listed(subject.get("identifier"))]
        numbers = [str(each["value"]) for each in identifiers if each.get("value")]
        reference = str(subject.get("reference", ""))
        names = [*_names(patient), *_listed(subject.get("display"))]
        fields = {
            "patient id": next(iter(numbers), "" if reference.startswith("#") else reference.rpartition("/")[2]),
            "patient name": " ".join(names),
            "birth date": patient.get("birthDate"),
            "sex": patient.get("gender"),
            "type": _concept(resource.get("code") or {}),
            "date": iso_date(resource.get("effectiveDateTime") or resource.get("issued") or ""),
            "status": resource.get("status"),
        }
        others: list[Known] = [(number, "number") for number in numbers]
        others += ((str(contact.get("value", "")), "phone") for contact in patient.get("telecom", ()))
        for performer in (*_listed(resource.get("performer")), *resource.get("resultsInterpreter", ())):
            if "Organization" not in performer.get("reference", ""):
                others += (
                    (n, "doctor") for n in (*_names(self._resolved(performer)), *_listed(performer.get("display")))
                )
        return with_fields(Report(name, self._text()), fields, others=others)

    def _text(self) -> str:
        """The report as it was issued if it is there; else its observations, or else its narrative."""
        resource = self._resource
        conclusion = str(resource.get("conclusion") or "").strip()
        observations = (self._resolved(reference) for reference in resource.get("result", ()))
        written = (
            headed(_concept(o.get("code") or {}), o["valueString"]) for o in observations if o.get("valueString")
        )
        narrative = html_text((resource.get("text") or {}).get("div", ""))
        # A server's own rendering only lists the fields, the patient's name among them.
        narrative = "" if narrative.startswith("Generated Narrative") else narrative
        body = self._presented(has_other_text=bool(conclusion or narrative)) or "\n".join(written) or narrative
        if " ".join(conclusion.split()) in " ".join(body.split()):
            return body
        return f"{body}\n{headed('Conclusion', conclusion)}" if body else conclusion

    def _presented(self, has_other_text: bool) -> str:
        forms = [
            form
            for form in self._resource.get("presentedForm", ())
            if not form.get("contentType", "").startswith("image")
        ]
        for form in sorted(forms, key=lambda form: not form.get("contentType", "").startswith("text/plain")):
            if data := form.get("data") or self._resolved({"reference": form.get("url")}).get("data"):
                try:
                    return embedded_text(data)
                except RadbenchError:
                    if not has_other_text:
                        raise
        return ""
