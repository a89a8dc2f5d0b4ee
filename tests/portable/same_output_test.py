"""Holds a build for another target to the native one: python3 same_output_test.py OTHER NATIVE"""
import json
import subprocess
import sys
import unittest
from pathlib import Path

EXAMPLES = sorted((Path(__file__).resolve().parents[2] / "problems").glob("*.json"))
OTHER, NATIVE = sys.argv[1:3]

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


def outcome(binary, arguments, text):
    run = subprocess.run([binary, *map(str, arguments)], input=text, capture_output=True,
                         text=True, timeout=300, check=False)
    return run.returncode, run.stdout, run.stderr


class SameOutput(unittest.TestCase):
    maxDiff = 4000

    def assert_same(self, *arguments, text=""):
        with self.subTest(arguments=arguments, text=text):
            for ours, theirs in zip(outcome(NATIVE, arguments, text),
                                    outcome(OTHER, arguments, text)):
                self.assertEqual(ours, theirs)

    def test_every_example_prints_the_same(self):
        for example in EXAMPLES:
            for name in ("text", "markdown", "latex", "html"):
                self.assert_same("solve", example, "--format", name)
            # The last bits of an uncertified double depend on the processor's instructions.
            arguments = ("solve", example, "--format", "json")
            if json.loads(outcome(NATIVE, arguments, "")[1])["certified"]:
                self.assert_same(*arguments)

    def test_a_seed_gives_the_same_variants(self):
        for example in EXAMPLES:
            if '"vary"' in example.read_text(encoding="utf-8"):
                self.assert_same("generate", example, "--count", 3, "--seed", 5000000001)

    def test_numbers_past_32_bits_are_not_cut_short(self):
        for problem in WIDE:
            self.assert_same("solve", "-", text=json.dumps(problem))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
