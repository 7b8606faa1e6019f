"""Reads an amount such as `1,5-2 cm'ye` or `6x4.5 mm` as millimetres."""

import re

from radbench.text.folding import fold

_MILLIMETRES = {"mm": 1, "cm": 10, "milimet": 1, "millimet": 1, "santim": 10, "centimet": 10}
_NUMBER = re.compile(r"\d*[.,]?\d+")
# A unit of area or volume (`cm3`, `cm²`, `mmHg`, `cm/sn`) is no length.
_UNIT = re.compile(rf"(?<![a-wyz])({'|'.join(_MILLIMETRES)})(?![\d²³/]| ?hg| ?kup| ?kare)")
_TIMES = re.compile(r"(?<![a-z])(?:x|\*|by)|(?<=m)x")


def millimetres(amount: str) -> tuple[float, ...]:
    """One size for each dimension; a range counts as its upper end. Empty if the amount is no length."""
    sizes: list[float] = []
    scale = 0
    # In `12 x 8 mm` the last unit serves the numbers before it.
    for dimension in reversed(_TIMES.split(fold(amount))):
        unit = _UNIT.search(dimension)
        numbers = _NUMBER.findall(dimension[: unit.start()] if unit else dimension)
        scale = _MILLIMETRES[unit[1]] if unit else scale
        if numbers and scale:
            sizes.append(round(float(numbers[-1].replace(",", ".")) * scale, 3))
    return tuple(reversed(sizes))
