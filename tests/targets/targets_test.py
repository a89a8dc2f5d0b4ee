"""Holds the builds for other machines to the native one: python3 targets_test.py CHECKOUT

The Windows and Arm programs are taken from their packages, and run under wine and qemu.
"""
import json
import os
import pty
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(sys.argv[1])
NATIVE = [ROOT / "build/gradstep"]
EXAMPLES = sorted(path.name for path in (ROOT / "problems").glob("*.json"))
# Wine reads file names in the locale's encoding.
os.environ.update(LC_ALL="C.UTF-8", WINEDEBUG="-all", WINEDLLOVERRIDES="mscoree,mshtml=")

# Whole numbers between 2^31 and 2^64, as values, sizes, steps and indices.
WIDE = [
    {"ask": ["sin(0.12345678901)", "5000000001 + 1e30 - 1e30", "4^(1/4294967298)"]},
    {"ask": ["zeros(65536, 65536)"]},
    {"ask": ["zeros(4294967297)"]},
    {"ask": ["outer(ones(65536), ones(65536))"]},
    {"ask": ["concat(" + ", ".join(["v"] * 4295) + ")"], "given": {"v": "ones(1000000)"}},
    {"ask": ["[1, 2][4294967297]"]},
    {"ask": ["round(1.5, 4294967297)"]},
    {"ask": ["conv(ones(3, 3), ones(2, 2), stride=4294967297)"]},
    {"ask": ["conv(ones(3, 3), ones(2, 2), padding=32767)"]},
    {"architecture": {"input": [100000], "layers": [{"dense": 100000}]}},
    *({"parameters": {"w": 1}, "loss": "w^2", "optimizer": {"name": "gd", "learning_rate": 0.1},
       **more} for more in (
        {"steps": 4294967297},
        {"steps": 1000000, "ask": ["w*ones(4295) after every 1"]},
        {"steps": 2, "ask": ["w after 4294967297"]},
        {"round": 4294967297},
        {"data": {"x": [1, 2]}, "loss": "(w - x)^2", "batch_size": 4294967297},
        {"data": {"x": [1, 2]}, "loss": "(w - x)^2", "epochs": 4294967297})),
]


def outcome(program, arguments, text="", folder=ROOT / "problems"):
    run = subprocess.run([*program, *map(str, arguments)], input=text.encode(), cwd=folder,
                         capture_output=True, timeout=300, check=False)
    return run.returncode, run.stdout.decode(), run.stderr.decode()


class SameOutput:
    maxDiff = 4000

    @classmethod
    def unpack(cls, system):
        version = outcome(NATIVE, ["--version"])[1].split()[1]
        [package] = (ROOT / "build").glob(f"gradstep-{version}-{system}.*")
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        shutil.unpack_archive(package, folder)
        return next(folder.iterdir())

    def assert_same(self, *arguments, text=""):
        with self.subTest(arguments=arguments[-4:]):
            native = outcome(NATIVE, arguments, text)
            other = outcome(self.program, arguments, text)
            self.assertEqual(native[0], other[0], other[2])
            for ours, theirs in zip(native[1:], other[1:]):
                self.assertEqual([pair for pair in zip(ours.split("\n"), theirs.split("\n"),
                                                       strict=True) if pair[0] != pair[1]], [])

    def test_every_example_prints_the_same(self):
        for name in ("text", "markdown", "latex", "html"):
            self.assert_same("solve", *EXAMPLES, "--format", name)
        # The last bits of an uncertified double depend on the processor's instructions.
        records = outcome(NATIVE, ["solve", *EXAMPLES, "--format", "json"])[1].splitlines()
        proved = [record["source"] for record in map(json.loads, records) if record["certified"]]
        self.assertGreater(len(proved), 40)
        self.assert_same("solve", *proved, "--format", "json")

    def test_a_seed_gives_the_same_variants(self):
        for example in ("nesterov-neuron.json", "backpropagation.json", "exam/exam.json"):
            self.assert_same("generate", example, "--count", 3, "--seed", 5000000001, "-f", "csv")

    def test_a_slip_gets_the_same_diagnosis(self):
        self.assert_same("check", "nesterov-neuron.json", "--answer", "z=1.25", "--answer", "w=7")

    def test_numbers_past_32_bits_are_not_cut_short(self):
        self.assert_same("solve", "-", text="".join(json.dumps(each) + "\n" for each in WIDE))


class ThirtyTwoBits(SameOutput, unittest.TestCase):
    program = [ROOT / "build-i386/gradstep"]


class Arm(SameOutput, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.program = ["qemu-aarch64", cls.unpack("Linux-aarch64") / "bin/gradstep"]


class Windows(SameOutput, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.package = cls.unpack("Windows-x86_64")
        cls.program = ["wine", cls.package / "gradstep.exe"]
        # Wine's own services would otherwise start with each run, and hold its pipes open.
        Path(os.environ["WINEPREFIX"]).mkdir(parents=True, exist_ok=True)
        for command in (["wineserver", "--persistent=60"], ["wineboot"]):
            subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                           check=False)
        cls.addClassCleanup(subprocess.run, ["wineserver", "--kill"], check=False)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_here(self, *arguments, text="", status=0):
        found, output, errors = outcome(self.program, arguments, text, self.folder)
        self.assertEqual(found, status, errors)
        return output + errors

    def test_the_package_is_one_program_and_its_licences(self):
        self.assertEqual(sorted(path.name for path in self.package.iterdir()),
                         ["LICENSE", "gradstep.exe", "licences.md"])

    def test_paths_with_spaces_and_accents_and_wildcards(self):
        (self.folder / "Übung 1").mkdir()
        for name in ("é 一", "é 😀", "é 一"):  # The last replaces a file.
            (self.folder / f"Übung 1/{name}.txt").write_text("old")
            self.run_here("solve", "--loss", "(θ-3)^2", "--start", "θ=0", "--rate", 0.1,
                          "-o", f"Übung 1\\{name}.txt")
            self.assertIn("θ₁ = 0.6", (self.folder / f"Übung 1/{name}.txt").read_text())
        for name in ("é 一", "é 😀"):
            self.run_here("new", "nesterov", "-o", f"Übung 1\\{name}.json")
        self.assertEqual(self.run_here("solve", "Übung 1\\é*.json", "--ask", "z", "-f", "value"),
                         "0.17\n0.17\n")  # (2.5 - 0.9*0.8)*0.5 - 0.9*0.8
        self.assertEqual(len(list((self.folder / "Übung 1").iterdir())), 4)

    def test_a_formula_is_no_wildcard(self):
        (self.folder / "w.docx").touch()
        self.assertEqual(self.run_here("solve", "-", "--ask", "w*x", "-f", "value",
                                       text='{"given": {"w": 2, "x": 3}}'), "6\n")

    def test_an_input_is_not_overwritten_under_another_name(self):
        self.run_here("new", "nesterov", "-o", "q.json")
        self.assertIn("would overwrite", self.run_here("solve", "q.json", "-o", ".\\Q.JSON",
                                                       status=2))

    def test_an_exam_is_written_and_marked(self):
        self.run_here("new", "exam", "-o", "exam.json")
        self.run_here("generate", "exam.json", "--count", 2, "-o", "Prüfung\\")
        key = self.run_here("generate", "exam.json", "--count", 2, "-f", "csv").splitlines()
        (self.folder / "class.csv").write_text(f"name,{key[0]}\r\nZoë,{key[1]}\r\n")
        self.run_here("check", "Prüfung", "--class", "class.csv", "-o", "marks\\")
        self.assertIn("Zoë", (self.folder / "marks/gradebook.csv").read_text())

    def test_the_console_shows_the_symbols(self):
        ours, theirs = pty.openpty()
        subprocess.run([*self.program, "derive", "x^T A x", "--by", "x", "--answers-only",
                        "--letters", "A[n,n], x[n]"], stdin=theirs, stdout=theirs, stderr=theirs,
                       check=True, timeout=60)
        shown = os.read(ours, 1 << 16).decode()
        for descriptor in (ours, theirs):
            os.close(descriptor)
        self.assertIn("Aᵀ", shown)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
