"""Drives both HTML pages in a browser. Needs selenium, and chromium with chromedriver, or with
BROWSER=firefox, firefox-esr with geckodriver.

Usage: pages.py TEENSHARK [FOLDER FOR SCREENSHOTS [TEST...]]
"""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

DATA = Path(__file__).resolve().parents[2] / "data"
TEENSHARK = Path(sys.argv[1]).resolve()
SCREENSHOTS = Path(sys.argv[2]) if len(sys.argv) > 2 else None
IS_FIREFOX = os.environ.get("BROWSER") == "firefox"
HOSTILE_NAME = "<img src=x onerror=\"document.title='owned'\">.py"
HOSTILE_OUTPUT = "</script><script>document.title='owned'</script><!--"

# Gives each badge's contrast ratio, as WCAG 2 defines it.
CONTRASTS = """
const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
  .map((byte) => byte / 255).map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
  .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0.05);
return [...document.querySelectorAll(".verdict")].filter((badge) => badge.textContent.trim()).map((badge) => {
  const pair = ["color", "backgroundColor"].map((key) => luminance(getComputedStyle(badge)[key]));
  return Math.max(...pair) / Math.min(...pair);
});
"""

# Lists what is hard to read: text under 12 px, and boxes that hide part of their width.
UNREADABLE = """
const hasText = (box) => [...box.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
return [...document.querySelectorAll("main *")].filter((box) => box.checkVisibility() && hasText(box))
  .filter((box) => parseFloat(getComputedStyle(box).fontSize) < 12 || box.scrollWidth > box.clientWidth + 1 && box.clientWidth)
  .map((box) => box.outerHTML.slice(0, 200));
"""


def start_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    offline = ["disable-background-networking", "no-proxy-server", "host-resolver-rules=MAP * ~NOTFOUND"]
    for flag in ["headless", "disable-gpu", "force-prefers-reduced-motion", "disable-smooth-scrolling", *offline]:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=webdriver.chrome.service.Service(shutil.which("chromedriver")), options=options)


def start_firefox(profile):
    # Without this style, the window is never as narrow as a phone.
    (profile / "chrome").mkdir(parents=True)
    (profile / "chrome/userChrome.css").write_text("* { min-width: 0 !important }")
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    for argument in ("--headless", "--profile", str(profile)):
        options.add_argument(argument)
    options.set_preference("toolkit.legacyUserProfileCustomizations.stylesheets", True)
    offline = {"network.dns.disabled": True, "network.proxy.type": 0}
    for name, value in {"ui.prefersReducedMotion": 1, "general.smoothScroll": False, **offline}.items():
        options.set_preference(name, value)
    service = webdriver.firefox.service.Service(shutil.which("geckodriver"), log_path=os.devnull)
    return webdriver.Firefox(service=service, options=options)


class Pages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        cls.browser = start_firefox(cls.folder / "profile") if IS_FIREFOX else start_chromium()
        cls.addClassCleanup(cls.browser.quit)

    def open(self, *arguments, code=0):
        page = self.folder / f"{self._testMethodName}.html"
        done = subprocess.run([TEENSHARK, *arguments, "-q", "--force", "-o", page], cwd=self.folder, capture_output=True)
        self.assertEqual(done.returncode, code, done.stderr)
        self.resize(900)
        self.browser.get(page.as_uri())

    def resize(self, width, height=700):
        if IS_FIREFOX:
            self.browser.set_window_size(width, height + self.run_script("return outerHeight - innerHeight"))
        else:
            metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.wait_until(lambda: self.run_script("return innerWidth") == width)

    def run_script(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def wait_until(self, condition):
        WebDriverWait(self.browser, 20, 0.05).until(lambda _: condition())

    def captions(self):
        return [caption.text for caption in self.browser.find_elements(By.CSS_SELECTOR, ".caption")]

    def box(self, element):
        return self.run_script("return arguments[0].getBoundingClientRect().toJSON()", element)

    def is_in_sight(self, element):
        box = self.box(element)
        return -1 < box["top"] and box["bottom"] < self.run_script("return innerHeight") + 1

    def tap(self, x, y):
        finger = ActionBuilder(self.browser, mouse=PointerInput("touch", "finger"))
        finger.pointer_action.move_to_location(round(x), round(y)).pointer_down().pointer_up()
        finger.perform()

    def wait_for(self, selector, text):
        self.wait_until(lambda: text in self.run_script("return document.querySelector(arguments[0])?.innerText ?? ''", selector))

    def find(self, selector):
        return WebDriverWait(self.browser, 20).until(lambda page: page.find_element(By.CSS_SELECTOR, selector))

    def button(self, label):
        return self.browser.find_element(By.XPATH, f"//button[contains(., '{label}')]")

    def click(self, label):
        self.button(label).click()

    def assert_sound(self, name):
        """No script failed, nothing was fetched, and everything can be read at either width."""
        for width in (360, 900):
            self.resize(width, 600)
            self.resize(width, self.run_script("return document.body.scrollHeight"))
            self.assertLessEqual(self.run_script("return document.documentElement.scrollWidth"), width)
            self.assertEqual(self.run_script(UNREADABLE), [])
            if SCREENSHOTS:
                self.browser.save_screenshot(str(SCREENSHOTS / f"{name}-{width}.png"))
        self.assertNotIn("`", self.find("main").text)
        if not IS_FIREFOX:
            self.assertEqual(self.browser.get_log("browser"), [])
        self.assertEqual(self.run_script("return performance.getEntriesByType('resource').length"), 0)

    def test_a_hunt_is_stepped_through_by_button_and_keyboard(self):
        self.open("explain", DATA / "published.csv")
        self.assertIn("eats 7", self.find(".caption").text)
        self.click("Next")
        self.assertIn("Fish 1 swims", self.find(".caption").text)
        self.press(Keys.ARROW_RIGHT)
        self.assertIn("Fish 2 ", self.find(".caption").text)
        self.press(Keys.ARROW_DOWN)
        self.assertIn("It takes 15", self.find(".caption").text)
        self.assertEqual(len(self.browser.find_elements(By.CSS_SELECTOR, ".sea > .choose")), 3)
        self.assert_sound("hunt")
        self.press(Keys.END)
        self.assertEqual(self.find(".score").text, "score 33")

    def test_a_wrong_rule_runs_beside_the_right_one(self):
        self.open("explain", DATA / "published.csv", "--mistake", "clockwise")
        self.press(Keys.HOME)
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
        self.find(".row svg").send_keys(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT)
        self.assertIn("suite#2: Wrong answer: expected", self.find("#held-title").text)
        self.assertIn(HOSTILE_OUTPUT, self.find("#held-error").text)
        self.click("Close")
        self.find("#s1 summary").click()
        self.assertIn(HOSTILE_OUTPUT, self.find("#s1 .message").text)
        self.find("#s1 summary").click()
        self.browser.find_element(By.LINK_TEXT, "class/김상어.py").click()
        self.assertIn("never recorded", self.find("#s3 .side + .side .caption").text)
        self.assertIn("score-only-at-wall", self.find("#s3 .mistake").text)
        self.find("#s3 .copy").click()
        self.assertEqual(len(self.run_script("return getSelection().toString()").split()), 32)
        self.assertNotEqual(self.find("#s3 .copy").text, "Copy board")
        self.assertEqual(self.browser.find_elements(By.TAG_NAME, "img"), [])
        self.assertNotIn("owned", self.browser.title)
        self.assert_sound("report")

    def test_a_report_draws_the_first_wrong_step_and_lists_what_was_not_graded(self):
        (self.folder / "study").mkdir()
        shutil.copy(DATA / "solutions/shark.py", self.folder / "study")
        (self.folder / "study/청소년상어.swift").write_text("print(33)")
        self.open("grade", DATA / "published.csv", "-s", "study", code=2)
        self.assertIn("study/청소년상어.swift", self.find(".not-graded").text)
        line = int(self.find(".excerpt > b").text)
        source = (DATA / "solutions/shark.py").read_text().splitlines()
        self.assertEqual(self.find(".excerpt > code").text, source[line - 1].strip())
        self.assertIn("a fish and its direction", self.find(".step .legend").text)
        test = self.find("#s1 h3 code").text
        self.find("#search input").send_keys(test, Keys.ENTER)
        self.assertEqual(self.find("#held .input pre").text, self.find("#s1 .input pre").text)
        self.assertIn("the move in question", self.find(".status").text)
        self.assertEqual(len(self.browser.find_elements(By.CSS_SELECTOR, ".stills figure")), 2)
        self.assertTrue(self.find(".stills mark").is_displayed())
        self.assert_sound("step")

    def test_a_report_says_how_strong_the_tests_are(self):
        self.open("grade", DATA / "published.csv", "--strength")
        self.assertIn("full-hunt-unscored\n    A hunt that eats all 16", self.find(".strength").text)
        self.assertIn("teenshark gen --kind suite --only", self.find(".strength").text)
        self.assert_sound("strength")

    def test_where_two_hunts_part_the_captions_and_marks_say_what_differs(self):
        self.open("explain", DATA / "published.csv", "--mistake", "turn-not-kept")
        right, wrong = self.captions()
        self.assertIn("turns and swims ↙", right)
        self.assertIn("left facing ←", wrong)
        self.open("explain", DATA / "published.csv", "--board", "2", "--mistake", "prey-not-restored")
        right, wrong = self.captions()
        self.assertIn("Fish 15 is at row", right)
        self.assertIn("No fish is at row", wrong)
        self.assertEqual(len(self.browser.find_elements(By.CSS_SELECTOR, ".differs")), 2)
        self.assert_sound("parting")
        self.click("Back")
        self.assertEqual(self.browser.find_elements(By.CSS_SELECTOR, ".differs"), [])

    def test_a_side_says_where_its_answer_comes_from(self):
        self.open("explain", DATA / "published.csv", "--board", "3", "--mistake", "swim-not-undone")
        self.assertEqual(self.find(".side b").text, "Right rule: 76")
        self.assertRegex(self.find(".side .source").text, "follows the other side.*The 76 comes from eating 12 . 14")
        self.assert_sound("source")
        self.open("explain", DATA / "published.csv", "--mistake", "fish-16-still")
        self.assertIn("not this board's answer", self.find(".remark").text)

    def test_a_chosen_route_and_the_tree_are_shown(self):
        self.open("explain", DATA / "published.csv", "--route", "7 12")
        self.press(Keys.END)
        self.assertEqual(self.find(".score").text, "score 25")
        self.assertIn("The 33 comes from eating 7 + 15 + 11", self.find(".source").text)
        self.open("explain", DATA / "published.csv", "--board", "3", "--tree")
        self.assertIn("score 76 best", self.find(".branches").text)
        self.assert_sound("tree")

    def test_a_branch_opens_its_hunt_and_a_reload_keeps_the_step(self):
        self.open("explain", DATA / "published.csv", "--tree")
        self.browser.find_element(By.LINK_TEXT, "fish 12, score 19").click()
        self.wait_for(".caption", "The shark eats 12")
        self.assertTrue(self.is_in_sight(self.find(".sea")))
        self.press(Keys.END)
        self.browser.refresh()
        self.assertIn("The hunt ends with 25", self.find(".caption").text)
        self.browser.back()
        self.wait_for(".caption", "The shark eats 7")
        self.assertTrue(self.is_in_sight(self.browser.find_element(By.LINK_TEXT, "fish 12, score 19")))
        self.press(Keys.ARROW_RIGHT)
        self.open("explain", DATA / "published.csv", "--board", "2")
        self.assertIn("Step 1 of", self.find(".status").text)

    def test_an_eaten_fish_that_moves_is_drawn(self):
        self.open("explain", DATA / "published.csv", "--mistake", "eaten-fish-moves")
        self.assertIn("Fish 7, which has been eaten,", self.captions()[1])
        self.assertEqual(self.find(".side + .side .token.eaten").text, "7")
        self.assert_sound("eaten")

    def test_a_program_opens_at_its_wrong_step_and_keys_scroll_to_it(self):
        shutil.copy(DATA / "solutions/shark.py", self.folder / "mine.py")
        self.open("explain", DATA / "published.csv", "--board", "7", "-s", "mine.py", code=1)
        status = self.find(".status").text
        self.assertIn("the move in question", status)
        self.assertRegex(self.find("h1").text, "^mine.py on .*published.csv#7$")
        self.assert_sound("program")
        self.resize(900, 300)
        self.press(Keys.ARROW_RIGHT, Keys.ARROW_DOWN, Keys.END)
        self.wait_until(lambda: self.is_in_sight(self.find(".copy")))
        self.assertEqual(self.find(".status").text, status)
        (self.folder / "mine.py").write_text("def broken(:")
        self.open("explain", DATA / "published.csv", "-s", "mine.py", code=1)
        self.assertIn("SyntaxError", self.find(".message").text)

    def test_in_a_class_of_30_a_test_is_held_under_its_row(self):
        commands = [word for number in range(30) for word in ("-c", f"sh -c 'echo {number}; exit 1'")]
        self.open("grade", DATA / "published.csv", *commands, code=1)
        for width, number in ((900, 3), (900, 16), (360, 30), (360, 12)):
            self.resize(width)
            self.find(f"#r{number} svg").click()
            self.assertTrue(self.is_in_sight(self.find(f"#r{number}")) and self.is_in_sight(self.find("#held")))
            self.assertGreaterEqual(self.box(self.find("#held"))["top"] + 1, self.box(self.find(f"#r{number}"))["bottom"])
        if SCREENSHOTS:
            self.browser.save_screenshot(str(SCREENSHOTS / "class-360.png"))
        self.press(Keys.HOME, Keys.TAB * 3, Keys.ENTER)
        self.assertIn("Runtime error", self.find("#held-title").text)
        self.assertIn("Expected 33. Failed by 30 of 30.", self.find("#held-facts").text)
        self.assertNotEqual(self.find("#held .copy").text, "Copy board")
        self.find("#next").click()
        self.assertEqual(self.find("#held .copy").text, "Copy board")

        self.find("#r12 a").click()
        self.wait_until(lambda: not self.is_in_sight(self.find("#r12")))
        self.browser.back()
        self.wait_until(lambda: self.is_in_sight(self.find("#r12")))

        self.find("#search input").send_keys("SAMPLE3", Keys.ENTER)
        self.assertIn("Expected 76.", self.find("#held-facts").text)
        self.find("#search input").send_keys("?", Keys.ENTER)
        self.assertEqual(self.find("#search input").get_property("validationMessage"), "No test or member has that name.")
        self.find("#search input").clear()
        self.find("#search input").send_keys("echo 27;", Keys.ENTER)
        self.assertIn("echo 27;", self.find("details[open]:target .name").text)

    def test_a_missed_bite_opens_on_the_hunt_that_makes_it(self):
        source = (DATA.parent / "tests/fixtures/watched/nested_lists.py").read_text()
        (self.folder / "near.py").write_text(source.replace("(1, 2, 3)", "(1, 3)"))
        self.open("explain", DATA / "published.csv", "-s", "near.py", code=1)
        self.assertIn("never goes on from fish 15", self.find(".step h3").text)
        self.assertIn("before the bite in question", self.find(".status").text)
        self.assertIn("It takes 15", self.find(".caption").text)

    def test_two_boards_stay_in_line_when_one_title_wraps(self):
        source = (DATA / "solutions/shark.py").read_text()
        (self.folder / "long.py").write_text(source.replace("sea", "the_sea_in_which_all_the_fish_swim"))
        program, mistake = ["--board", "7", "-s", "long.py"], ["--mistake", "clockwise"]
        for flags, code, boards in ((program, 1, ".stills figure > div"), (mistake, 0, ".sea")):
            self.open("explain", DATA / "published.csv", *flags, code=code)
            for width in (280, 360, 420, 480):
                self.resize(width)
                left, right = self.browser.find_elements(By.CSS_SELECTOR, boards)
                self.assertAlmostEqual(self.box(left)["top"], self.box(right)["top"], delta=1)

    def test_buttons_stay_put_and_stop_at_the_ends(self):
        self.open("explain", DATA / "published.csv", "--mistake", "turn-not-kept")
        for width in (360, 900):
            self.resize(width)
            self.press(Keys.HOME)
            self.assertFalse(self.button("Back").is_enabled())
            places = self.run_script(
                """const [button, places] = [arguments[0], []];
                while (!button.disabled && places.length < 500) {
                  button.click();
                  places.push(`${button.offsetLeft} ${button.offsetTop}`);
                }
                return places;""",
                self.button("Next"),
            )
            self.assertEqual(len(set(places)), 1)
            self.assertIn(f"Step {len(places) + 1} of {len(places) + 1}", self.find(".status").text)
            self.assertTrue(self.button("Back").is_enabled())

    def test_every_entry_gives_its_reason_and_its_link_brings_it_to_the_top(self):
        (self.folder / "reasons").mkdir()
        sources = {"ce": f"x = [{'1, ' * 60}(:", "re": "print([][1])", "local": "print('#1 33')", "tle": "while True: pass", "wa": "print(5)"}
        for name, source in sources.items():
            (self.folder / f"reasons/{name}.py").write_text(source)
        shutil.copy(DATA / "solutions/almost.py", self.folder / "reasons/ac.py")
        self.open("explain", DATA / "published.csv")
        (self.folder / "one.in").write_text(self.find(".input pre").text)
        self.open("grade", "one.in", "-s", "reasons", code=1)
        reasons = [reason.text for reason in self.browser.find_elements(By.CSS_SELECTOR, ".reason")]
        wanted = ["Accepted", "Compile error: SyntaxError", self.find(".legend > :nth-child(2)").text.removeprefix("LOCAL ")]
        wanted += ["Runtime error: exited with code 1: IndexError", "Time limit exceeded: ", "Wrong answer: expected 33, got 5"]
        for reason, start in zip(reasons, wanted, strict=True):
            self.assertTrue(reason.startswith(start), reason)
        self.assertIn("MLE Memory limit exceeded", self.find(".legend").text)
        for scheme in ("dark", "light"):
            if not IS_FIREFOX:
                features = [{"name": "prefers-color-scheme", "value": scheme}]
                self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
            self.assertGreaterEqual(min(self.run_script(CONTRASTS)), 4.5)
        self.assert_sound("closed")
        self.resize(360)
        for name, entry in (("wa", "#s6"), ("wa", "#s6"), ("ce", "#s2"), ("re", "#s4")):
            self.run_script("scrollTo(0, 0); arguments[0].open = false", self.find(entry))
            self.browser.find_element(By.LINK_TEXT, f"reasons/{name}.py").click()
            self.assertTrue(self.find(entry).get_property("open"))
            self.assertAlmostEqual(self.box(self.find(entry))["top"], 0, delta=1)
        self.assertIn("the expected hunt", self.find("#s4 .remark").text)
        self.assertIn("Expected 33", self.find("#s4 .expected").text)
        self.assert_sound("opened")

    def test_each_of_a_few_failures_among_1500_tests_is_reached_by_mouse_touch_and_keyboard(self):
        boards = [line.split() for line in (DATA / "boards.txt").read_text().splitlines()[:1500]]
        (self.folder / "many.txt").write_text("".join(" ".join(board) + "\n" for board in boards))
        failing = [400, 401, 1100]
        crashes = "".join(f'"{" ".join(boards[number - 1])}") echo no.{number} >&2; exit 3;; ' for number in failing)
        script = f'set -- $(cat); case "$*" in {crashes} esac; echo "$*" | "{TEENSHARK}" solve -q -j1'
        (self.folder / "few.sh").write_text(script)
        self.open("grade", "many.txt", "-c", f"sh {self.folder / 'few.sh'}", code=1)
        strip = self.find(".row svg")

        def assert_held(number):
            self.wait_for("#held-title", f"#{number}: Runtime error")
            self.assertEqual(self.find("#held .input pre").text.split(), boards[number - 1])
            self.assertIn(f"no.{number}", self.find("#held-error").text)

        beside_the_mark = round(self.box(strip)["width"] * (1100 / 1500 - 0.5)) + 2
        ActionChains(self.browser).move_to_element_with_offset(strip, beside_the_mark, 0).perform()
        self.assertIn("#1100: Runtime error", self.find(".row").get_property("title"))
        ActionChains(self.browser).click().move_to_element(strip).perform()
        self.assertIn("Accepted", self.find(".row").get_property("title"))
        assert_held(1100)
        self.assertFalse(self.find("#next").is_enabled())
        place = self.box(self.find("#previous"))
        for number in (401, 400):
            self.find("#previous").click()
            assert_held(number)
            self.assertEqual(self.box(self.find("#previous")), place)

        strip.send_keys(Keys.END)
        self.assertIn("#1500: Accepted", self.find("#held-title").text)
        strip.send_keys(Keys.HOME)
        self.assertIn("#1: Accepted", self.find("#held-title").text)
        for number in [*failing, 1100]:
            strip.send_keys(Keys.ARROW_DOWN)
            assert_held(number)
        strip.send_keys(Keys.ESCAPE)
        self.assertFalse(self.find("#held").is_displayed())
        self.press(Keys.ARROW_DOWN)
        self.assertTrue(self.find("#held").is_displayed())
        self.press(Keys.HOME)
        self.find("#next").click()
        self.press(Keys.ARROW_DOWN)
        assert_held(401)
        self.press(Keys.ESCAPE)

        self.resize(360)
        box = self.box(strip)
        self.tap(box["left"] + box["width"] * 400 / 1500 - 9, box["top"] + 8)
        assert_held(400)
        box = self.box(self.find("#next"))
        self.tap(box["left"] + 20, box["top"] + 20)
        assert_held(401)
        self.assert_sound("held")


unittest.main(argv=sys.argv[:1] + sys.argv[3:])
