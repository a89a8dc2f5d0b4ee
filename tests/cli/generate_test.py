"""gradstep generate: which variants it chooses, the sheets and keys, and the round trip."""
import csv
import io
import json
import os
import pty
import re
from collections import Counter
from itertools import islice

from generate_support import NESTEROV, GenerateTest, distinct_draws, neuron
from support import PROBLEMS, main, parabola, records


def drawn(variant):
    return variant["given"]["x"], variant["parameters"]["w"]


class Variants(GenerateTest):
    def test_a_seed_gives_the_documented_draws(self):
        problem = neuron(vary={"x": [2, 3, 5], "w": {"from": 1.25, "to": 9, "step": 0.25}})
        for seed in (0, 7, 2 ** 63 - 1):
            expected = distinct_draws(seed, [2, 3, 5], [n / 4 for n in range(5, 37)])
            self.assertEqual([drawn(each) for each in self.variants(problem, 96, "--seed", seed)],
                             list(expected))

    def test_those_that_hide_a_slip_come_last(self):
        """At x = 1, a gradient without its factor x is still right."""
        problem = neuron(vary={"x": [1, 2, 3], "w": {"from": 2, "to": 11}})
        order = list(distinct_draws(3, [1, 2, 3], range(2, 12)))
        self.assertEqual([drawn(each) for each in self.variants(problem, 30, "--seed", 3)],
                         sorted(order, key=lambda draw: draw[0] == 1))
        run = self.gradstep("generate", "q.json", "--count", 23, "--seed", 3)
        self.assertIn("in 3 variants a common slip goes unnoticed", run.stderr)

    def test_a_variant_does_not_depend_on_the_count(self):
        many = self.variants(NESTEROV, 200)
        self.assertEqual(len({json.dumps(each) for each in many}), 200)
        for count in (1, 2, 17, 100):
            self.assertEqual(self.variants(NESTEROV, count), many[:count])
        self.assertNotEqual(self.variants(NESTEROV, 17, "--seed", 2), many[:17])

    def test_a_requirement_holds_and_is_counted(self):
        problem = neuron(vary={"x": [2, 3], "w": {"from": 2, "to": 11}}, require="abs(z) < 20")
        order = distinct_draws(1, [2, 3], range(2, 12))
        expected = [(x, w) for x, w in order if w * x + 1 < 20]
        variants = self.variants(problem, len(expected))
        self.assertEqual([drawn(each) for each in variants], expected)
        self.assertFalse({"vary", "require"} & variants[0].keys())
        self.assert_refused(["generate", "q.json", "--count", 14], "q.json:1:",
                            "only 13 of the 20 possible", '7 failing "abs(z) < 20"')

    def test_unfair_variants_are_left_out(self):
        cases = [  # In each, only the last value of w is fair.
            ("on a kink", "kinks", neuron("relu", vary={"w": [-0.5, 1]})),
            ("with no gradient", "no-gradient", neuron("relu", vary={"w": [-3, 1]})),
            ("with no gradient", "no-gradient", parabola(vary={"w": [3, 1]})),
            ("on a rounding tie", "ties", parabola(vary={"w": [0.0625, 1]}, round={"decimals": 1})),
            ("that cannot be solved", None, parabola(loss="ln(w)", vary={"w": [-1, 1]}))]
        for reason, word, problem in cases:
            with self.subTest(reason):
                self.assertEqual(self.variants(problem, 1)[0]["parameters"]["w"], 1)
                self.assertIn(f"left out 1 {reason}", self.gradstep("generate", "q.json").stderr)
                self.assert_refused(["generate", "q.json", "--count", 2], "only 1 of the 2", reason)
                if word:
                    allowed = ["--allow", word, "--allow", "no-gradient"]
                    self.assertEqual(len(self.variants(problem, 2, *allowed)), 2)

    def test_too_few_is_an_error_that_writes_nothing(self):
        self.write("few.json", parabola(vary={"w": [1, 2]}))
        self.write("huge.json", parabola(vary={"w": {"from": 1, "to": 1e15, "step": 1}},
                                         require="w < 0"))
        self.write("none.json", parabola())
        self.assert_refused(["generate", "few.json", "-n", 3, "-o", "out"], "only 2 variants")
        self.assert_refused(["generate", "huge.json", "-o", "out"], "only 0 of the first")
        self.assert_refused(["generate", "none.json", "-n", 3, "-o", "out"], 'no "vary"')
        self.assertNotIn("out", self.files())

    def test_the_method_can_vary_without_favour(self):
        names = ["sigmoid", "identity", "tanh"]
        problem = neuron(vary={"neuron": names, "w": {"from": 2, "to": 99}})
        variants = self.variants(problem, 20)
        self.assertEqual([(each["neuron"], each["parameters"]["w"]) for each in variants],
                         list(islice(distinct_draws(1, names, range(2, 100)), 20)))
        self.write("typo.json", json.dumps(neuron(vary={"neuron": ["sigmod"]}), indent=1))
        self.assert_refused(["generate", "typo.json"], '"sigmod"\n', 'did you mean "sigmoid"')

    def test_a_data_set_is_found_from_where_the_variants_are(self):
        self.write("course/d.csv", "x,y\n2,3\n4,9\n")
        problem = neuron(dataset={"csv": "d.csv", "x": ["x"], "y": "y"}, vary={"w": [3, 4]})
        del problem["given"]
        self.write("course/q.json", problem)
        self.write("piped/v.jsonl", self.gradstep("generate", "course/q.json", "-n", 2).stdout)
        self.gradstep("generate", "course/q.json", "-n", 2, "-o", "piped/w.jsonl")
        self.assertIn('"../course/d.csv"', self.read("piped/w.jsonl"))
        self.assertEqual(len(records(self.gradstep("solve", "piped", "--format", "json"))), 4)

    def test_every_example_with_vary_makes_a_class_of_variants(self):
        paths = [path for path in PROBLEMS.glob("*.json") if '"vary"' in path.read_text("utf-8")]
        self.assertGreater(len(paths), 20)
        for path in paths:
            with self.subTest(path.name):
                self.assertEqual(len(self.solved(path, 30)), 30)


class Paper(GenerateTest):
    def table(self, *arguments):
        run = self.gradstep("generate", *arguments, "--format", "csv")
        return list(csv.DictReader(io.StringIO(run.stdout)))

    def test_sheets_hold_no_answer_and_keys_hold_each(self):
        answers = [each[-2]["text"] for each in self.solved(NESTEROV, 3)]
        for extension in ("md", "tex", "html"):
            exam, key = f"exam.{extension}", f"key.{extension}"
            self.gradstep("generate", NESTEROV, "-n", 3, "-o", exam, "--key-file", key)
            self.gradstep("generate", NESTEROV, "-n", 3, "-o", "all." + extension, "--key=answers")
            sheets, _, keys = self.read("all." + extension).partition("Key")
            for number, answer in enumerate(answers, 1):
                for text in (self.read(exam), sheets):
                    self.assertIn(f"Version {number}", text)
                    self.assertNotIn(answer, text)
                self.assertIn(answer, self.read(key))
                self.assertIn(answer, keys)
            self.assertEqual(self.read(exam).count("Student number"), 3)
            self.assertIn("Forward pass", self.read(key))
            self.assertNotIn("Forward pass", keys)

    def test_a_problem_has_the_same_variants_in_an_exam_as_alone(self):
        self.write("fixed.json", parabola())
        matrices = PROBLEMS / "backpropagation.json"
        rows = self.table("fixed.json", matrices, "-n", 4)
        self.assertEqual([row["variant"] for row in rows], ["1", "2", "3", "4"])
        for row, answers in zip(rows, self.solved(matrices, 4)):
            self.assertEqual(row["1: w"], "0.6")
            for answer in answers:
                cell = json.loads(row["2: " + answer["ask"]], parse_float=str, parse_int=str)
                self.assertEqual(cell, answer["text"])

    def test_options_are_slips_with_the_right_one_anywhere(self):
        count, arguments = 200, ["--ask", "w"]
        self.gradstep("generate", NESTEROV, "-n", count, *arguments, "--choices", 4,
                      "-o", "exam.md", "--key", "answers")
        sheets, *keys = self.read("exam.md").split("# Key to version")
        letters = [row["w (option)"] for row in self.table(NESTEROV, "-n", count, *arguments,
                                                           "--choices", 4)]
        printed = re.findall(r"([A-D])\\?\) \$(\S+)\$", sheets)
        right = self.solved(NESTEROV, count, *arguments)
        flipped = self.solved(NESTEROV, count, *arguments, mistake="wrong-direction")
        ranks, sources = Counter(), Counter()
        for i, key in enumerate(keys):
            rows = re.findall(r"\| ([A-D]) \| (\S+) \| (.*) \|", key.replace("−", "-"))
            self.assertEqual([row[:2] for row in rows], printed[4 * i:4 * i + 4])
            by_source = {source.replace("\\", ""): value for _, value, source in rows}
            self.assertIn((letters[i], right[i][0]["text"], "right"), rows)
            self.assertIn(by_source.get("slip: wrong-direction"), (None, flipped[i][0]["text"]))
            values = sorted(float(value) for _, value, _ in rows)
            self.assertGreater(min(b - a for a, b in zip(values, values[1:])), 2.9e-4)
            ranks[values.index(float(by_source["right"]))] += 1
            sources.update(source.split(":")[0] for _, _, source in rows)
        self.assertGreater(sources["slip"], 2 * sources["made up"])
        for tally in (ranks, Counter(letters)):  # 50 are expected, with a deviation of 6.
            self.assertEqual(len(tally), 4)
            self.assertGreater(min(tally.values()), 28)

    def test_the_key_says_where_no_slip_gives_an_option(self):
        self.write("q.json", {"given": {"x": 2}, "ask": "x^2", "vary": {"x": [0, 3]}})
        run = self.gradstep("generate", "q.json", "-n", 2, "--choices", 10, "-f", "markdown",
                            "--key", "answers")
        self.assertEqual(run.stdout.count("no slip gives it"), 18)

    def test_bad_usage_is_refused_before_anything_is_written(self):
        self.write("q.json", parabola(vary={"w": [1, 2]}))
        for arguments, words in [
                (["-o", "q.json"], "would overwrite"),
                (["-o", "e.tex", "--key-file", "q.json"], "would overwrite"),
                (["-o", "e.tex", "--key-file", "./e.tex"], "--key-file names"),
                (["-o", "e.tex", "--key-file", "missing/k.tex"], "cannot write"),
                (["-o", "e.tex", "--key-file", "k.pdf"], "PDF"),
                (["-o", "e.xml", "--fractions"], "decimals"),
                (["--key", "worked"], "not keys"),
                (["q.json"], "once for each file")]:
            self.assert_refused(["generate", "q.json", *arguments], words)
        self.assertEqual(self.files(), ["q.json"])

    def test_an_exam_is_not_left_without_its_key(self):
        self.assert_refused(["generate", NESTEROV, "-o", "e.tex", "--key-file", "/dev/full"],
                            "cannot write /dev/full")
        self.assertEqual(self.files(), [])

    def test_a_zip_file_stays_off_the_terminal(self):
        ends = pty.openpty()
        for end in ends:
            self.addCleanup(os.close, end)
        self.assert_refused(["generate", NESTEROV, "-f", "qti"], "--output quiz.zip",
                            stdout=ends[1])


class RoundTrip(GenerateTest):
    def marked(self, answers, status):
        run = self.gradstep("check", "variants.jsonl", "--class", answers, "-f", "json",
                            status=status)
        return json.loads(run.stdout)["students"]

    def test_each_student_is_marked_against_their_own_variant(self):
        self.gradstep("generate", NESTEROV, "-n", 12, "-o", "variants.jsonl")
        right = self.solved(NESTEROV, 12)
        slipped = self.solved(NESTEROV, 12, mistake="wrong-direction")
        rows = [("right", 9, right[8]), ("slipped", 4, slipped[3]), ("copied", 2, right[8])]
        self.write("answers.csv", "name,variant,w\n" + "".join(
            f"{name},{variant},{answers[-2]['text']}\n" for name, variant, answers in rows))
        results = {each["name"]: each["results"][0] for each in self.marked("answers.csv", 1)}
        self.assertEqual(results["right"]["verdict"], "correct")
        self.assertIn("wrong-direction", results["slipped"]["mistakes"])
        self.assertEqual(results["copied"]["verdict"], "wrong")

    def test_the_table_of_answers_gets_full_marks(self):
        self.gradstep("generate", PROBLEMS / "backpropagation.json", "-n", 12,
                      "-o", "variants.jsonl", "--key-file", "key.csv")
        self.assertEqual([each["mark"] for each in self.marked("key.csv", 0)], [7] * 12)

    def test_negative_fractions_in_the_table_get_full_marks(self):
        problem = self.write("q.json", parabola(loss="(w + 1/3)^2", vary={"w": [-2, -3]}))
        self.gradstep("generate", problem, "-n", 2, "--fractions",
                      "-o", "variants.jsonl", "--key-file", "key.csv")
        self.assertIn(",-5/3\n", self.read("key.csv"))  # -2 - 0.1*2*(-2 + 1/3)
        self.assertEqual([each["mark"] for each in self.marked("key.csv", 0)], [1, 1])


main()
