"""What a reader does with a page in Chromium."""

import json
import re

from axe_playwright_python.sync_playwright import Axe

import gmtools

DESKTOP = {"viewport": {"width": 1200, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 720}, "is_mobile": True, "has_touch": True}


def saved(book, folder, name="page", **options):
    gmtools.export(book, format="html", output=(path := folder / f"{name}.html"), **options)
    return path


def data_in(html, name):
    return json.loads(re.search(f'id="{name}">(.*?)</script>', html)[1])


def faults_of_access(page):
    violations = Axe().run(page).response["violations"]
    return [(each["id"], node["html"]) for each in violations for node in each["nodes"]]


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def find(page, name):
    """Search by name, and give the panel of details."""
    page.get_by_role("searchbox", name="Find a place").fill(name)
    page.keyboard.press("Enter")
    return page.locator(".panel")


def spot(page, name):
    """Where the middle of a place is in the window."""
    page.locator(".frame").scroll_into_view_if_needed()
    page.wait_for_function("explorer.drawing.isShown")
    box = page.locator(".frame").bounding_box()
    x, y = page.evaluate(
        """name => { const at = explorer.world.places.find(place => place.name === name).at;
        const {x, y} = explorer.drawing.map.latLngToContainerPoint(at); return [x, y]; }""",
        name,
    )
    return box["x"] + x, box["y"] + y


def press_on(page, name):
    """With a finger on a phone, and else with the mouse."""
    is_phone = page.viewport_size == PHONE["viewport"]
    (page.touchscreen.tap if is_phone else page.mouse.click)(*spot(page, name))
    return page.locator(".panel")


def facts(panel):
    titles, values = (panel.locator(tag).all_inner_texts() for tag in ("dt", "dd"))
    return dict(zip(titles, (x.replace("\n", "") for x in values), strict=True))
