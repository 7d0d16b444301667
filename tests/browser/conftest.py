import pytest
from playwright.sync_api import expect

from tests.browser import hosts
from tests.browser.driver import Notebook

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    with hosts.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with hosts.serve(tmp_path_factory.mktemp("lab"), hosts.LAB) as server:
        yield server


@pytest.fixture
def page(browser):
    with hosts.offline_page(browser) as page:
        yield page


@pytest.fixture
def notebook(page, server):
    notebook = Notebook(page, server)
    yield notebook
    notebook.shut_down()
    assert page.outside == []
    assert [crash for crash in page.crashes if "blob:" in crash] == []
