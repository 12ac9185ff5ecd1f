"""One tab of Chromium or of Firefox, with the few moves that the tests of the reports need.

Playwright drives only its own build of Firefox, so the system's is driven through Selenium.
"""

import contextlib
import shutil

from tests.conftest import without_browser


class ChromiumTab:
    def __init__(self, browser):
        self.page = browser.new_page()
        self.visit, self.back, self.reload = self.page.goto, self.page.go_back, self.page.reload
        self.click, self.evaluate = self.page.click, self.page.evaluate

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def type(self, selector, text):
        self.page.locator(selector).press_sequentially(text)

    def choose(self, selector, value):
        self.page.select_option(selector, value)


class FirefoxTab:
    def __init__(self, driver):
        self._driver = driver
        self.visit, self.back, self.reload = driver.get, driver.back, driver.refresh

    def resize(self, width, height):
        # A window cannot be as narrow as a phone, but what it shows can.
        self._driver.browsing_context.set_viewport(
            context=self._driver.current_window_handle, viewport={"width": width, "height": height}
        )

    def click(self, selector):
        self._driver.find_element("css selector", selector).click()

    def type(self, selector, text):
        self._driver.find_element("css selector", selector).send_keys(text)

    def choose(self, selector, value):
        self.click(f"{selector} option[value='{value}']")

    def evaluate(self, expression):
        return self._driver.execute_script(f"return {expression}")


@contextlib.contextmanager
def firefox_tab():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    geckodriver = shutil.which("geckodriver")
    if not program or not geckodriver:
        without_browser("Firefox and geckodriver are not both on PATH")
    try:
        from selenium import webdriver
    except ImportError:
        without_browser("selenium is not installed")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.enable_bidi = True
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        yield FirefoxTab(driver)
