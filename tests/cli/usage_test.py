"""Commands, options, help, and what is made from the options."""
import json
import re
import shlex
import subprocess

from support import CliTest, json_lines, main, parabola

FORMULA = ["--loss", "(w-3)^2", "--start", "w=0", "--rate", "0.1"]


class Help(CliTest):
    def commands(self):
        section = self.gradstep("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        return re.findall(r"^  (\w+)", section, re.M)

    def test_version(self):
        self.assertRegex(self.gradstep("--version").stdout, r"\Agradstep \d+\.\d+\.\d+\n\Z")

    def test_every_help_has_examples_and_fits(self):
        self.assertIn("solve", self.commands())
        for command in [[]] + [[name] for name in self.commands()]:
            text = self.gradstep(*command, "--help").stdout
            self.assertRegex(text, r"Examples:\n  # .*\n  .*gradstep ")
            self.assertLessEqual(max(map(len, text.splitlines())), 80, command)

    def test_the_examples_of_solve_and_compare_run(self):
        self.gradstep("new", "nesterov", "-o", "problem.json")
        self.write("homework/1.json", parabola())
        self.write("set.jsonl", json_lines([parabola()]))
        for command in ("solve", "compare", "list"):
            for example in re.findall(r"^  gradstep (.*)", self.gradstep(command, "-h").stdout,
                                      re.M):
                self.assertEqual(self.gradstep(*shlex.split(example)).stderr, "")

    def test_the_manual_and_completions_have_every_option(self):
        manual = self.gradstep("manual").stdout.replace("\\-", "-")
        scripts = [self.gradstep("completions", shell).stdout for shell in ("bash", "zsh")]
        fish = self.gradstep("completions", "fish").stdout.replace(" -l ", " --")
        for command in self.commands():
            options = set(re.findall(r"--[a-z-]+", self.gradstep(command, "--help").stdout))
            for text in (manual, fish, *scripts):
                for word in {command, *options} - {"--help"}:
                    self.assertIn(word, text)

    def test_bash_completes(self):
        script = self.gradstep("completions", "bash").stdout
        for line, expected in (("gradstep so", "solve"), ("gradstep solve --ans", "--answers-only"),
                               ("gradstep solve -f la", "latex"), ("gradstep new ls", "lstm")):
            words = line.split()
            run = subprocess.run(
                ["bash"], capture_output=True, text=True, check=True,
                input=f"{script}\nCOMP_WORDS=({line}); COMP_CWORD={len(words) - 1}\n"
                      f"_gradstep gradstep {words[-1]} {words[-2]}; echo ${{COMPREPLY[@]}}")
            self.assertEqual(run.stdout.strip(), expected)

    def test_the_schema_is_json(self):
        self.assertIn("optimizer", json.loads(self.gradstep("schema").stdout)["properties"])


class Mistakes(CliTest):
    def test_each_gets_its_cause_and_a_way_out(self):
        self.write("p.json", parabola())
        for line, *words in (
            ("", "Usage"),
            ("slove", 'did you mean "solve"'),
            ("p.json", "gradstep solve p.json"),
            ("solve", "no problem was given"),
            ("solve p.json --fromat json", 'did you mean "--format"'),
            ("solve p.json --format jsno", 'did you mean "json"'),
            ("solve p.json --ask", "--ask needs a value"),
            ("solve p.json --jobs 0", "--jobs takes a whole number from 1"),
            ("solve p.json --decimals 2.5", "--decimals takes a whole number"),
            ("solve p.json --decimals 2 --significant 2", "not both"),
            ("solve p.json --rate 0.5", "--set learning_rate="),
            ("solve p.json -o key.pdf", "pdflatex"),
            ("solve --loss w^2 --rate 1", "--start w=0"),
            ("solve --loss w^2 --start 1", "NAME=VALUE"),
            ("solve --loss w^2 --start w=1 --steps 2", "--rate"),
            ("solve absent.json", "absent.json"),
            ("compare", "no problem was given"),
            ("list optimizers losses", "one argument too many"),
            ("completions", "SHELL is missing"),
        ):
            with self.subTest(line):
                self.assert_refused(line.split(), *words)


class Options(CliTest):
    def value(self, *arguments):
        return self.gradstep("solve", *arguments, "--format", "value").stdout.split()

    def test_a_formula_needs_no_file(self):
        self.assertAlmostEqual(self.answers(*FORMULA, "--steps", 3)["w"], 3 - 3 * 0.8**3)

    def test_a_formula_takes_an_optimizer_and_its_settings(self):
        # v = 0.5*0 + 0.5*(-6) under the averaging form.
        self.assertEqual(self.value(*FORMULA, "--optimizer", "momentum", "--convention", "average",
                                    "--set", "beta=0.5"), ["0.3"])

    def test_a_formula_may_start_with_a_minus_and_have_several_parameters(self):
        answers = self.answers("--loss", "-a*sum(w)", "--start", "w=[1,2], a=-3", "--rate", "1")
        self.assertEqual(answers, {"w": [-2, -1], "a": 0})

    def test_asks_are_taken_whole(self):
        self.assertEqual(self.answers("--ask", "[w, 2w]", "--ask", "grad(w)", self.problem()),
                         {"[w, 2w]": [0.6, 1.2], "grad(w)": -6})

    def test_rounding(self):
        third = [self.problem(), "--ask", "w/9"]
        self.assertEqual(self.value(*third, "--decimals", 2), ["0.07"])
        self.assertEqual(self.value(*third, "--significant", 2), ["0.067"])
        self.assertEqual(self.value(*third, "--fractions"), ["1/15"])

    def test_answers_only_leaves_out_the_working(self):
        def solve(*options):
            return self.gradstep("solve", self.problem(), *options).stdout

        self.assertTrue(json.loads(solve("-f", "json"))["lines"])
        self.assertNotIn("lines", json.loads(solve("-f", "json", "--answers-only")))
        self.assertIn("0.6", solve("--answers-only"))
        self.assertLess(len(solve("--answers-only")), len(solve()))

    def test_ascii(self):
        self.assertTrue(self.gradstep("solve", self.problem(), "--ascii").stdout.isascii())

    def problem(self):
        return self.write("p.json", parabola())


main()
