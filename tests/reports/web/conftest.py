import pytest

from tests.reports.web.browsing import DESKTOP


@pytest.fixture
def visit(browser):
    """Offline. The page must ask for no other file, and nothing on it may go wrong."""
    troubles, contexts = [], []

    def open_page(path, device=DESKTOP, **options):
        options = {"reduced_motion": "reduce", **device, **options}
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda r: r.url == path.as_uri() or troubles.append(r.url))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", lambda dialog: troubles.append(dialog.message))
        page.set_default_timeout(15_000)
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert troubles == []
