"""Drives both HTML pages in Chromium. Needs selenium, chromium and chromedriver.

Usage: pages.py TEENSHARK [FOLDER FOR SCREENSHOTS]
"""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

DATA = Path(__file__).resolve().parents[2] / "data"
TEENSHARK = Path(sys.argv[1]).resolve()
SCREENSHOTS = Path(sys.argv[2]) if len(sys.argv) > 2 else None
HOSTILE_NAME = "<img src=x onerror=\"document.title='owned'\">.py"
HOSTILE_OUTPUT = "</script><script>document.title='owned'</script><!--"


class Pages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        quiet = ["disable-background-networking", "disable-component-update", "disable-sync", "disable-quic"]
        for flag in ["headless", "disable-gpu", "no-first-run", "force-prefers-reduced-motion", *quiet]:
            options.add_argument(f"--{flag}")
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def open(self, *arguments, code=0):
        page = self.folder / f"{self._testMethodName}.html"
        done = subprocess.run([TEENSHARK, *arguments, "-q", "-o", page], cwd=self.folder)
        self.assertEqual(done.returncode, code)
        self.browser.get(page.as_uri())

    def find(self, selector):
        return WebDriverWait(self.browser, 20).until(lambda it: it.find_element(By.CSS_SELECTOR, selector))

    def click(self, label):
        self.browser.find_element(By.XPATH, f"//button[contains(., '{label}')]").click()

    def assert_sound(self, name):
        """No script failed, nothing was fetched, and nothing sticks out at either width."""
        for width in (360, 900):
            for height in (600, None):
                height = height or self.browser.execute_script("return document.body.scrollHeight")
                metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
                self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
            self.assertLessEqual(self.browser.execute_script("return document.documentElement.scrollWidth"), width)
            if SCREENSHOTS:
                self.browser.save_screenshot(str(SCREENSHOTS / f"{name}-{width}.png"))
        self.assertEqual(self.browser.get_log("browser"), [])
        self.assertEqual(self.browser.execute_script("return performance.getEntriesByType('resource').length"), 0)

    def test_a_hunt_is_stepped_through_by_button_and_keyboard(self):
        self.open("explain", DATA / "published.csv")
        self.assertIn("eats 7", self.find(".caption").text)
        self.click("Next")
        self.assertIn("Fish 1 swims", self.find(".caption").text)
        self.find("body").send_keys(Keys.ARROW_RIGHT)
        self.assertIn("Fish 2 ", self.find(".caption").text)
        self.find("body").send_keys(Keys.ARROW_DOWN)
        self.assertIn("It takes 15", self.find(".caption").text)
        self.assertEqual(len(self.browser.find_elements(By.CSS_SELECTOR, ".sea > .choose")), 3)
        self.assert_sound("hunt")
        self.find("body").send_keys(Keys.END)
        self.assertEqual(self.find(".score").text, "score 33")

    def test_a_wrong_rule_runs_beside_the_right_one(self):
        self.open("explain", DATA / "published.csv", "--mistake", "clockwise")
        self.find("body").send_keys(Keys.HOME)
        self.assertEqual(self.find(".side .caption").text, self.find(".side + .side .caption").text)
        self.click("Where they part")
        self.assertNotEqual(self.find(".side .caption").text, self.find(".side + .side .caption").text)
        self.assert_sound("mistake")

    def test_a_report_diagnoses_and_keeps_names_and_output_as_text(self):
        (self.folder / "class").mkdir()
        shutil.copy(DATA / "solutions/almost.py", self.folder / "class/김상어.py")
        (self.folder / "class" / HOSTILE_NAME).write_text(f"print({HOSTILE_OUTPUT!r})")
        (self.folder / "class/broken.py").write_text("def <b>(:")
        self.open("grade", "-s", "class", code=1)
        self.assertEqual(self.find(".row a").text, f"class/{HOSTILE_NAME}")
        self.find(".row svg").send_keys(Keys.ARROW_RIGHT)
        self.assertIn("suite#2: WA, expected", self.find("#readout").text)
        self.find("#s1 summary").click()
        self.assertIn(HOSTILE_OUTPUT, self.find("#s1 .message").text)
        self.find("#s1 summary").click()
        self.browser.find_element(By.LINK_TEXT, "class/김상어.py").click()
        self.assertIn("never recorded", self.find("#s3 .side + .side .caption").text)
        self.assertIn("score-only-at-wall", self.find("#s3 .mistake").text)
        self.find("#s3 .copy").click()
        self.assertEqual(len(self.browser.execute_script("return getSelection().toString()").split()), 32)
        self.assertEqual(self.browser.find_elements(By.TAG_NAME, "img"), [])
        self.assertNotIn("owned", self.browser.title)
        self.assert_sound("report")


unittest.main(argv=sys.argv[:1])
