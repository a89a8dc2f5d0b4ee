"""gradstep compare."""
import csv
import io
import json

from support import CliTest, json_lines, main, parabola, values

# The first gradient is -6, so a first step of momentum moves w by 0.1*6, or where the velocity is
# an average by 0.1*(1 - 0.9)*6.
MOMENTUM = parabola(optimizer={"name": "momentum", "learning_rate": 0.1, "beta": 0.9})
EXPECTED = {"pytorch": 0.6, "goodfellow": 0.6, "ng": 0.06, "prince": 0.06}


class Compare(CliTest):
    def compare(self, *options):
        return self.gradstep("compare", self.write("p.json", MOMENTUM), *options).stdout

    def test_json_groups_the_conventions(self):
        groups = json.loads(self.compare("--format", "json"))["groups"]
        found = {name: values(group)["w"] for group in groups for name in group["conventions"]}
        self.assertEqual({name: found[name] for name in EXPECTED}, EXPECTED)
        self.assertTrue(all(group["equations"] for group in groups))
        self.assertTrue(all(group["certified"] for group in groups))

    def test_csv_has_rows_for_each_convention(self):
        rows = csv.DictReader(io.StringIO(self.compare("--format", "csv")))
        found = {row["source"]: float(row["value"]) for row in rows}
        self.assertEqual({name: found[name] for name in EXPECTED}, EXPECTED)

    def test_text_names_the_conventions_and_their_answers(self):
        text = self.compare()
        for name, value in EXPECTED.items():
            self.assertIn(name, text)
            self.assertIn(str(value), text)

    def test_runs_of_different_lengths_keep_to_their_rows(self):
        """Summed, the velocity takes w past 0.5 in one step. Averaged, w is 0.06, 0.1728,
        0.330864 and then past it."""
        problem = {**MOMENTUM, "steps": 20, "until": "w > 0.5",
                   "ask": ["w after every 1", "step_count"]}
        text = self.gradstep("compare", self.write("p.json", problem)).stdout
        rows = [line.split() for line in text.splitlines()]
        counts = next(row[1:] for row in rows if row[:1] == ["step_count"])
        self.assertEqual(set(counts), {"1", "4"})

    def test_digits_that_are_not_proved_are_pointed_out(self):
        problem = {**MOMENTUM, "steps": 200000}
        self.assertIn("floating point", " ".join(
            self.gradstep("compare", self.write("p.json", problem)).stdout.split()))
        self.assertIn("not proved", self.gradstep("compare", "p.json", "--format", "csv").stderr)

    def test_bad_input_is_located(self):
        self.assert_refused(["compare", "-"], "<stdin>:2:", stdin='{\n"los": "w"}')
        self.assert_refused(["compare", "-"], "several", stdin=json_lines([MOMENTUM] * 2))


main()
