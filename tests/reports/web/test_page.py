"""The page, in Chromium."""

import pytest

import gmtools
from tests.reports.turns import HOSTILE, hostile_turn
from tests.reports.web.browsing import PHONE, faults_of_access, find, fits
from tests.samples.replay import replay

STANDINGS = "table:has(th:has-text('Territories'))"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "alone.html"
    gmtools.export(replay("demo")[0], format="html", output=path)
    return path


def test_the_charts_show_and_the_links_lead_somewhere(visit, demo):
    page = visit(demo)
    widths = page.eval_on_selector_all("img", "all => all.map(image => image.naturalWidth)")
    assert len(widths) == 4
    assert min(widths) > 500
    for link in page.locator("nav a").all():
        assert page.locator(link.get_attribute("href")).inner_text() == link.inner_text()


def test_the_standings_sort_by_number_and_by_name(visit, demo):
    table = visit(demo).locator(STANDINGS)

    def sorted_by(header):
        headers = table.locator("th").all_inner_texts()
        table.get_by_role("button", name=header).click()
        return table.locator(f"td:nth-child({headers.index(header) + 1})").all_inner_texts()

    falling = list(map(int, sorted_by("Territories")))
    assert falling == sorted(falling, reverse=True)
    assert falling[0] >= 10 > falling[-1]
    assert list(map(int, sorted_by("Territories"))) == sorted(falling)
    assert (names := sorted_by("Nation")) == sorted(names)


def test_a_battles_working_is_folded_until_it_is_asked_for(visit, demo):
    fold = visit(demo).locator("details").first
    assert not fold.locator("li").first.is_visible()
    fold.locator("summary").click()
    assert fold.locator("li").first.is_visible()


def test_it_fits_a_phone_with_all_unfolded(visit, demo):
    page = visit(demo, PHONE)
    page.eval_on_selector_all("details", "all => all.forEach(fold => fold.open = true)")
    assert fits(page)


@pytest.mark.slow
def test_it_passes_axe_with_all_unfolded(visit, demo):
    page = visit(demo, PHONE)
    page.eval_on_selector_all("details", "all => all.forEach(fold => fold.open = true)")
    find(page, "Cuba")
    assert faults_of_access(page) == []


@pytest.mark.slow
def test_hostile_names_are_only_text(visit, tmp_path):
    gmtools.export(hostile_turn(), format="html", output=tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert set(HOSTILE) <= set(page.locator(f"{STANDINGS} td:first-child").all_inner_texts())
    assert page.title() == "<i>[u]*Game*, turn 5"
    assert page.locator("main script").count() == 0
