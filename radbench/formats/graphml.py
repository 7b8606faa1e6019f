"""The conceptual graphs of all the reports as one GraphML graph, written a report at a time."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from radbench.document import Report
from radbench.formats.markup import quoted
from radbench.formats.outputs import Context, text_output
from radbench.graphs.concepts import concept_graph

_NODE_KEYS = dict.fromkeys(("report", "kind", "label", "text", "assertion"), "string")
_NODE_KEYS |= {"start": "int", "end": "int", "suggested": "boolean"}


def _data(values: Mapping[str, object]) -> str:
    shown = {key: str(value).lower() if isinstance(value, bool) else value for key, value in values.items()}
    return "".join(f'<data key="{key}">{quoted(value)[1:-1]}</data>' for key, value in shown.items() if value != "")


def write(reports: Iterable[Report], out: Path | None, context: Context) -> None:
    with text_output(out) as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for key, kind in _NODE_KEYS.items():
            file.write(f'<key id="{key}" for="node" attr.name="{key}" attr.type="{kind}"/>\n')
        file.write('<key id="role" for="edge" attr.name="role" attr.type="string"/>\n<graph edgedefault="directed">\n')
        for number, report in enumerate(reports, 1):
            graph = concept_graph(report, context.scheme)
            names = {node: f"n{number}.{position}" for position, node in enumerate(graph, 1)}
            for node, values in graph.nodes(data=True):
                known = {key: value for key, value in values.items() if key in _NODE_KEYS}
                file.write(
                    f'<node id="{names[node]}">{_data({"report": report.id, "kind": node[0], **known})}</node>\n'
                )
            for source, target, values in graph.edges(data=True):
                file.write(f'<edge source="{names[source]}" target="{names[target]}">{_data(values)}</edge>\n')
        file.write("</graph>\n</graphml>\n")
