"""The picture that shows a GM where their own map needs mending."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from gmtools.colours import Colour
from gmtools.reports.map.lettering import WHITE, lettered, shorten
from gmtools.reports.map.painter import as_png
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
    radius = max(max(image.size) // 160, 9)
    for fault in sorted(faults, key=lambda fault: fault.stops):
        _ring(image, fault, radius)
    return as_png(image)


def _ring(image: Image.Image, fault: Fault, radius: int) -> None:
    draw, colour = ImageDraw.Draw(image), ALARM if fault.stops else NOTICE
    caption = lettered(shorten(fault.caption, 60), radius + 4, "Bold", colour, WHITE)
    for x, y in fault.spots:
        ring = x - radius, y - radius, x + radius, y + radius
        draw.ellipse(ring, outline=colour, width=max(radius // 5, 2))
    x, y = fault.spots[0]
    left = max(min(x - caption.width // 2, image.width - caption.width), 0)
    fits_below = y + radius + caption.height <= image.height
    image.paste(caption, (left, y + radius if fits_below else y - radius - caption.height), caption)
