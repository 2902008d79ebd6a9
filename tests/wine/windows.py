"""Uses the Windows binary under Wine, which .ci/windows has set up: windows.py BINARY [TEST...]"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

BINARY = sys.argv.pop(1)
PROJECT = Path(__file__).resolve().parents[2]
DRIVE = Path(os.environ["WINEPREFIX"]) / "drive_c"
SAMPLE = (PROJECT / "tests/fixtures/programs/sample.in").read_text()
# Wine counts no CPU time, so it is the clock that stops a program: after twice the limit and 1 s.
PATIENT = ["--time-limit", "20"]
WRONG = 'int main() { puts("fish"); return 0; }'
FEW_BOARDS = ["--count", "5", "--seed", "1", "--kind", "uniform", *PATIENT]
# It starts a child, which leaves a sign that it lives and then waits far longer than any test.
PARENT = """import os, subprocess, sys, time
subprocess.Popen([sys.executable, "-c", "import time; open('born', 'w'); time.sleep(999)", {!r}])
while not os.path.exists("born"): time.sleep(0.05)
"""


def eventually(happened):
    deadline = time.monotonic() + 120
    while not happened():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def is_running(word):
    def command_line(path):
        try:
            return path.read_bytes()
        except OSError:
            return b""

    return any(word.encode() in command_line(path) for path in Path("/proc").glob("*/cmdline"))


def temporary_folders():
    return {*DRIVE.glob("users/**/teenshark-*"), *DRIVE.glob("ProgramData/teenshark-*")}


class Windows(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="상어 test ", dir=DRIVE))
        self.addCleanup(shutil.rmtree, self.folder)
        self.write("sample.in", SAMPLE)
        self.temporary = temporary_folders()

    def tearDown(self):
        self.assertEqual(temporary_folders(), self.temporary)
        self.assertEqual(list(self.folder.glob(".teenshark-*")), [])

    def write(self, name, text):
        (self.folder / name).write_text(text, newline="\r\n")

    def start(self, *words):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen(["wine", BINARY, *words], cwd=self.folder, text=True, **pipes)

    def teenshark(self, code, *words):
        # On a busy machine, Wine may kill a process that is slow to exit, and its exit code is lost.
        for _ in range(3):
            process = self.start(*words)
            out, err = process.communicate()
            if process.returncode != -signal.SIGKILL:
                break
        self.assertEqual(process.returncode, code, out + err)
        return out, err

    def grade(self, verdict, name, text, flags=PATIENT):
        """The whole report on a program, as text."""
        self.write(name, text)
        words = ["grade", "sample.in", "-s", name, "--format", "json", *flags]
        out, err = self.teenshark(int(verdict != "AC"), *words)
        self.assertEqual(json.loads(out)["submissions"][0]["verdict"], verdict, out)
        self.assertEqual(err.count("there is none on Windows"), 1, err)
        return out

    def test_it_solves(self):
        out, _ = self.teenshark(0, "solve", PROJECT / "data/published.csv")
        self.assertEqual(out.split(), "33 43 76 39 7 42 55 88".split())

    def test_a_file_is_replaced_only_by_a_finished_run(self):
        self.write("out", "76\n43\n")
        self.write("bad.in", SAMPLE + "\n1 2 3\n")
        os.link(self.folder / "out", self.folder / "alias")
        self.teenshark(2, "solve", "bad.in", "-o", "out")
        self.teenshark(2, "solve", "sample.in", "-o", "SAMPLE.IN")
        self.assertEqual((self.folder / "out").read_text(), "76\n43\n")
        for name in ["out", "new", "NUL"]:
            self.teenshark(0, "solve", "sample.in", "-o", name)
        for name in ["alias", "new"]:
            self.assertEqual((self.folder / name).read_bytes(), b"33\n")

    def test_ctrl_c_leaves_the_old_file(self):
        self.write("out", "76")
        process = self.start("solve", "-o", "out")
        eventually(lambda: list(self.folder.glob(".teenshark-*")))
        process.send_signal(signal.SIGINT)
        process.wait(120)
        process.communicate()
        self.assertEqual(process.returncode, 0xC000013A % 256)
        self.assertEqual((self.folder / "out").read_text(), "76")

    def test_ctrl_c_ends_a_program_and_its_child(self):
        word = f"interrupted-{os.getpid()}"
        self.write("a.py", PARENT.format(word) + "time.sleep(999)")
        process = self.start("grade", "sample.in", "-s", "a.py", "--time-limit", "60")
        eventually(lambda: is_running(word))
        process.send_signal(signal.SIGINT)
        process.wait(60)
        process.communicate()
        eventually(lambda: not is_running(word))

    def test_a_child_does_not_outlive_its_run(self):
        word = f"orphan-{os.getpid()}"
        self.grade("AC", "a.py", PARENT.format(word) + "print(33)")
        eventually(lambda: not is_running(word))

    def test_a_right_program_in_cpp(self):
        self.grade("AC", "a.cpp", (PROJECT / "benches/baseline.cpp").read_text())

    def test_the_stack_is_as_deep_as_the_judges(self):
        body = 'volatile char deep[50 << 20]; deep[0] = 33; printf("%d\\n", deep[0]);'
        self.grade("AC", "a.c", f"#include <stdio.h>\nint main() {{ {body} return 0; }}")

    def through_python(self, code):
        """What this prints in a Windows process, which has the binary's path as `binary`."""
        start = "import os, subprocess, sys; binary = 'Z:' + sys.argv[1].replace('/', os.sep); "
        words = ["wine", "python", "-c", start + code, BINARY]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.run(words, cwd=self.folder, text=True, **pipes).stdout

    def test_a_korean_temporary_folder(self):
        self.write("a.c", 'int main() { puts("33"); return 0; }')
        self.write("b.py", "import os\nprint(33 if os.getcwd().isascii() else 0)")
        out = self.through_python(
            "os.environ.update(TMP=os.getcwd(), TEMP=os.getcwd()); "
            "subprocess.run([binary, *'grade sample.in -s a.c -s b.py --time-limit 20'.split()])"
        )
        self.assertIn("2 of 2 submissions passed", out)

    def test_the_printed_command_works_in_cmd(self):
        self.write("a b.c", WRONG)
        out, _ = self.teenshark(1, "stress", "-s", "a b.c", *FEW_BOARDS)
        line = out.split("Next: ")[1].strip()
        self.write("again.bat", "@" + line.replace("teenshark", "%1") + "\n")
        self.assertIn("got fish", self.through_python("subprocess.run(['again.bat', binary])"))

    def test_a_pause_prints_no_prompt(self):
        self.grade("AC", "a.c", 'int main() { puts("33"); system("pause"); return 0; }')

    def test_a_program_that_reads_its_own_file(self):
        source = r"print(int(open('C:\\boj\\input.txt').read(1)) + 26)"
        self.assertIn("input.txt", self.grade("LOCAL", "a.py", source))

    def test_a_link_error_names_what_is_undefined(self):
        self.assertIn("`main` is never defined", self.grade("CE", "a.c", "int mian;"))

    def test_a_wrong_answer(self):
        self.assertIn("expected 33, got fish", self.grade("WA", "a.c", WRONG))

    def test_a_runtime_error_names_its_line(self):
        self.assertIn("division by zero, at a.py:2", self.grade("RE", "a.py", "\n1 / 0"))

    def test_a_crash_names_its_exception(self):
        report = self.grade("RE", "a.c", "int main() { return *(volatile int *) 0; }")
        self.assertIn("an access violation", report)

    def test_an_endless_loop(self):
        self.grade("TLE", "a.py", "while True: pass", ["--time-limit", "0.5"])

    def test_too_much_memory(self):
        program = "import time\nheld = b'x' * (200 << 20)\ntime.sleep(999)"
        self.grade("MLE", "a.py", program, [*PATIENT, "--memory-limit", "64"])

    def test_too_much_output(self):
        self.grade("OLE", "a.py", "while True: print('3' * 99999)")

    def test_a_compile_error(self):
        self.assertIn("a.c:1", self.grade("CE", "a.c", "int main() { return shark; }"))

    def test_a_command_with_a_space_and_backslashes(self):
        (self.folder / "my tools").mkdir()
        self.write("my tools/right.bat", "@echo 33\n")
        self.teenshark(0, "grade", "sample.in", "-c", r'".\my tools\right.bat"', *PATIENT)

    def test_stress_passes_a_right_program(self):
        source = PROJECT / "benches/baseline.cpp"
        self.teenshark(0, "stress", "-s", source, *FEW_BOARDS)

    def test_stress_shows_the_first_wrong_step(self):
        source = PROJECT / "data/solutions/shark.py"
        out, _ = self.teenshark(1, "stress", "-s", source, "--seed", "1", *PATIENT)
        self.assertIn("WA: expected 26, got 95", out)
        self.assertIn("wrong  Moving the fish", out)

    def test_stress_finds_an_endless_loop(self):
        self.write("a.c", "int main() { for (;;) {} }")
        out, _ = self.teenshark(1, "stress", "-s", "a.c", "--seed", "1", "--time-limit", "0.5")
        self.assertIn("TLE: did not finish in time", out)
        self.assertNotIn("differently", out)

    def test_stress_finds_a_crash(self):
        self.write("a.c", "int main() { return 7; }")
        out, _ = self.teenshark(1, "stress", "-s", "a.c", *FEW_BOARDS)
        self.assertIn("RE: exited with code 7", out)

    def test_stress_reports_a_compile_error(self):
        self.write("a.c", "int main() { return shark; }")
        out, _ = self.teenshark(1, "stress", "-s", "a.c", *FEW_BOARDS, "--format", "json")
        self.assertIn("a.c:1", json.loads(out)["compile_error"])


unittest.main(verbosity=2)
