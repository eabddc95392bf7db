"""The picture that shows a GM where their own map needs mending."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from gmtools.colours import Colour
from gmtools.reports.map.lettering import WHITE, lettered, shorten
from gmtools.reports.map.painter import as_png
from gmtools.reports.map.space import Space
from gmtools.reports.map.symbols import ALARM
from gmtools.reports.map.tracing import Fault, Tracing

NOTICE: Colour = (20, 84, 200)


def mark_spots(tracing: Tracing, faults: Sequence[Fault]) -> bytes:
    """The GM's picture, faded and at its own size. Red is a problem, and blue a warning."""
    grey = tracing.image.convert("L").point(lambda value: 110 + value * 145 // 255)
    image = grey.convert("RGB")
    for stops, colour in ((False, NOTICE), (True, ALARM)):
        regions = [fault.region for fault in faults if fault.region and fault.stops == stops]
        image.paste(colour, mask=Image.fromarray(np.isin(tracing.regions, regions) * np.uint8(48)))
    radius = max(max(image.size) // 200, 9)
    space = Space(np.zeros((1, 1), np.uint16), image.size)
    ordered = sorted(faults, key=lambda fault: not fault.stops)
    for fault in reversed(ordered):
        for x, y in fault.spots:
            ring = x - radius, y - radius, x + radius, y + radius
            ImageDraw.Draw(image).ellipse(ring, outline=_ink(fault), width=max(radius // 5, 2))
            space.take(space.centred((x, y), (2 * radius, 2 * radius)))
    for fault in ordered:
        caption = lettered(shorten(fault.caption, 60), radius + 4, "Bold", _ink(fault), WHITE)
        if room := space.find(fault.spots[0], (0,), caption.size, 4 * radius):
            image.paste(caption, room.box[:2], caption)
            space.take(room.box)
    return as_png(image)


def _ink(fault: Fault) -> Colour:
    return ALARM if fault.stops else NOTICE
