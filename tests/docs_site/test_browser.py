"""The site in headless Chromium, opened from disk."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.docs_site import chromium
from tests.docs_site.conftest import SAMPLE
from tests.docs_site.pages import Reference

pytestmark = pytest.mark.skipif(
    not all(chromium.PROGRAMS), reason="needs Debian's chromium and chromium-driver"
)


class Tab:
    def __init__(self, browser, root):
        self.browser, self.root = browser, root

    def open(self, path, **device):
        chromium.emulate(self.browser, **device)
        self.browser.get(f"{self.root.as_uri()}/{path}")

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def follow(self, text):
        self.browser.find_element("link text", text).click()

    def type(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def evaluate(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def wait_for(self, expression, value):
        wait = WebDriverWait(self.browser, 20, poll_frequency=0.05)
        wait.until(lambda _: self.evaluate(expression) == value, f"{expression} is not {value}")

    def wait_for_page(self, title):
        self.wait_for("document.querySelector('h1')?.textContent", title)


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    site = Reference(SAMPLE, tmp_path_factory.mktemp("site"))
    with chromium.start() as browser:
        yield Tab(browser, site.root)


@pytest.fixture
def tab(session):
    yield session
    assert session.browser.get_log("browser") == []


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("add", ["Add", "BiasAdd"]),
        ("ops.nn.bias_add", ["BiasAdd"]),
        ("shift", ["BiasAdd"]),
        ("strassen quick", ["MatMul"]),
        ("<img src=x> (", []),
    ],
)
def test_search_finds_names_aliases_and_text(tab, query, names):
    tab.open("ops/Awkward.html")
    tab.type("/", query)
    tab.wait_for("Boolean(document.getElementById('tally').textContent)", True)
    tab.wait_for("[...document.querySelectorAll('#results strong')].map(e => e.textContent)", names)


def test_search_works_from_the_keyboard(tab):
    tab.open("index.html")
    tab.type("/", "add")
    tab.wait_for("document.getElementById('search').ariaExpanded", "true")
    tab.type(Keys.DOWN)
    assert tab.find("#search").get_attribute("aria-activedescendant") == "result-1"
    tab.type(Keys.ESCAPE)
    assert not tab.find("#found").is_displayed()
    tab.type("/", "add", Keys.DOWN, Keys.ENTER)
    tab.wait_for_page("BiasAdd")


def test_links_lead_from_page_to_page(tab):
    tab.open("index.html")
    for text in ["nn", "OldBias", "BiasAdd", "MatMul", "linalg"]:
        tab.follow(text)
        tab.wait_for_page(text)
    assert tab.find("#sidebar [aria-current]").text == "linalg"


def test_an_anchor_opens_the_details_that_hold_it(tab):
    tab.open("ops/BiasAdd.html#Inputs.T")
    assert tab.find("[id='Inputs.T']").is_displayed()


def test_the_theme_follows_the_system_until_one_is_chosen(tab):
    colour = "getComputedStyle(document.body).backgroundColor"
    tab.open("index.html", scheme="light")
    light = tab.evaluate(colour)
    tab.open("index.html", scheme="dark")
    assert tab.evaluate(colour) != light
    tab.find("#theme").click()
    tab.browser.refresh()
    assert tab.evaluate(colour) == light


def test_pages_fit_a_phone(tab):
    for path in ["index.html", "common.html", "groups/nn.html", "ops/Awkward.html"]:
        tab.open(path, width=320, height=640)
        assert tab.evaluate("document.documentElement.scrollWidth") == 320
    tab.find("#menu").click()
    tab.follow("Add")
    tab.wait_for_page("Add")
