"""Reads the Moodle and Canvas exports back as their importers would."""
import html
import re
import zipfile
from decimal import Decimal
from xml.etree import ElementTree

from generate_support import HOSTILE, NESTEROV, GenerateTest, classifier, flat, neuron
from support import PROBLEMS, main, parabola

GAP = re.compile(r"\{\d*:([A-Z_]+):(.*?)(?<!\\)\}")
NUMBER = r"-?\d+\.?\d*(?:e-?\d+)?"
MATRICES = PROBLEMS / "backpropagation.json"


def texts(answers):
    return [text for answer in answers for text in flat(answer["text"])]


def decimals(strings):
    return [Decimal(text) for text in strings]


def numbers_in(markup):
    return decimals(re.findall(NUMBER, re.sub(r"\\phantom{.*?}", "", markup)))


def alternatives(gap):
    """Each one's (is right, answer, feedback), with Moodle's one round of decoding."""
    for alternative in gap.split("~"):
        mark, answer, feedback = re.fullmatch(r"(=|%0%)(.+?)(?:(?<!&)#(.*))?", alternative).groups()
        yield mark == "=", html.unescape(answer), html.unescape(feedback or "")


def accepts(answer, text):
    value, _, tolerance = answer.partition(":")
    return abs(Decimal(value) - Decimal(text)) <= Decimal(tolerance or 0)


class Moodle(GenerateTest):
    def questions(self, problem, count, *arguments):
        self.gradstep("generate", self.saved(problem), "-n", count, "-o", "quiz.xml", *arguments)
        category, *questions = ElementTree.parse(self.folder / "quiz.xml").getroot()
        self.assertEqual((category.get("type"), len(questions)), ("category", count))
        return questions

    def gaps(self, question):
        self.assertEqual(question.get("type"), "cloze")
        found = GAP.findall(question.findtext("questiontext/text"))
        return [(kind, list(alternatives(gap))) for kind, gap in found]

    def test_every_gap_holds_the_answer_of_solve(self):
        for problem in (NESTEROV, MATRICES, PROBLEMS / "adam.json"):
            for question, answers in zip(self.questions(problem, 10), self.solved(problem, 10)):
                gaps = [listed for _, listed in self.gaps(question)]
                for listed in gaps:
                    self.assertEqual([each[0] for each in listed].count(True), 1)
                    for _, answer, _ in listed:
                        self.assertRegex(answer, f"^{NUMBER}(:{NUMBER})?$")
                self.assertEqual(decimals(listed[0][1].split(":")[0] for listed in gaps),
                                 decimals(texts(answers)))
                self.assertIn(texts(answers)[-1], question.findtext("generalfeedback/text"))

    def test_a_tolerance_takes_honest_rounding_and_no_slip(self):
        gaps = [listed for question in self.questions(NESTEROV, 40)
                for _, listed in self.gaps(question)]

        def entered(*arguments, **slip):
            lines = self.gradstep("generate", NESTEROV, "-n", 40).stdout
            options = ["--mistake", slip["mistake"]] if slip else arguments
            return self.gradstep("solve", "-", "-f", "value", *options, stdin=lines).stdout.split()

        right = entered()
        for arguments in (["--decimals", 10], ["--decimals", 4], ["--carry"]):
            taken = [accepts(listed[0][1], text) for listed, text in zip(gaps, entered(*arguments))]
            # Only a slip that is as near as the rounding can narrow a tolerance.
            self.assertGreaterEqual(sum(taken), len(gaps) * (1 if 10 in arguments else 0.97))
        for slip in ("no-lookahead", "wrong-direction", "state-ignored", "no-input-factor"):
            for listed, text, answer in zip(gaps, entered(mistake=slip), right):
                if abs(Decimal(text) - Decimal(answer)) >= Decimal("0.0001"):
                    is_right, _, feedback = next(each for each in listed if accepts(each[1], text))
                    self.assertFalse(is_right)
                    self.assertIn("slip", feedback)

    def test_one_number_is_a_numerical_question(self):
        arguments = ["--ask", "w"]
        for question, [answer] in zip(self.questions(NESTEROV, 5, *arguments),
                                      self.solved(NESTEROV, 5, *arguments)):
            right, *slips, rest = question.findall("answer")
            self.assertEqual((question.get("type"), right.get("fraction"), rest.findtext("text")),
                             ("numerical", "100", "*"))
            self.assertEqual(Decimal(right.findtext("text")), Decimal(answer["text"]))
            self.assertIn("look-ahead", "".join(slip.findtext("feedback/text") for slip in slips))
            self.assertEqual({slip.get("fraction") for slip in slips}, {"0"})

    def test_multiple_choice(self):
        for question, answers in zip(self.questions(MATRICES, 5, "--choices", 5),
                                     self.solved(MATRICES, 5)):
            for (kind, listed), answer in zip(self.gaps(question), answers, strict=True):
                self.assertEqual((kind, len({each[1] for each in listed})), ("MULTICHOICE_V", 5))
                [right] = [text for is_right, text, _ in listed if is_right]
                self.assertEqual(numbers_in(right), decimals(flat(answer["text"])))
        [question] = self.questions(NESTEROV, 1, "--choices", 3, "--ask", "w")
        [right] = question.findall("answer[@fraction='100']")
        self.assertEqual(question.get("type"), "multichoice")
        self.assertEqual(len(question.findall("answer")), 3)
        self.assertEqual(numbers_in(right.findtext("text")),
                         decimals(texts(self.solved(NESTEROV, 1, "--ask", "w")[0])))

    def test_slips_pass_through_an_assumed_value(self):
        problem = {"given": {"x": 2}, "parameters": {"w": 1}, "vary": {"w": [3]},
                   "equations": ["h = relu(w*x)", "o = tanh(w*h)"],
                   "assume": {"h": 0.5, "o": 0.5}, "ask": "do/dw"}
        [question] = self.questions(problem, 1)
        # (1 - o^2)*(h + w*x), and the same without the first factor.
        right, *slips = [each.findtext("text") for each in question.findall("answer")]
        self.assertEqual(right, "4.875")
        self.assertIn("6.5", slips)

    def test_an_exact_answer_allows_no_neighbour(self):
        problem = {"given": {"x": 2}, "ask": "x^2", "vary": {"x": [3]}, "round": {"decimals": 0}}
        [question] = self.questions(problem, 1)
        self.assertEqual(question.findtext("answer/tolerance"), "0.5")

    def test_zero_is_never_taken_for_a_small_key(self):
        for value, rounding in [("1e-30", {}), ("0.013", {"round": {"decimals": 2}})]:
            problem = {"given": {"x": 1}, "ask": f"x*{value}", "vary": {"x": [1]}, **rounding}
            [question] = self.questions(problem, 1)
            right = question.find("answer[@fraction='100']")
            if question.get("type") == "numerical":  # Moodle adds 1e-28 to a tolerance.
                self.assertGreater(Decimal(right.findtext("text")),
                                   Decimal(right.findtext("tolerance")) + Decimal("1e-28"))

    def test_a_key_of_more_digits_than_moodle_keeps(self):
        problem = {"given": {"x": 1}, "ask": "x/3", "vary": {"x": [2]}, "round": {"decimals": 18}}
        [question] = self.questions(problem, 1)
        kept = f"0.66666666666667:{question.findtext('answer/tolerance')}"
        self.assertTrue(accepts(kept, "0.666666666666666667"))
        self.assertFalse(accepts(kept, "0.666666666666"))

    def test_nothing_turns_into_an_icon_or_upsets_mathjax(self):
        problem = {"given": {"y": 1}, "ask": [f"y + {i}" for i in range(25)] + ["ln(y)"],
                   "vary": {"y": [2]}, "title": "t" * 300, "note": "An open { brace."}
        [question] = self.questions(problem, 1)
        text = question.findtext("questiontext/text") + question.findtext("generalfeedback/text")
        self.assertNotRegex(re.sub('<span class="nolink">.*?</span>', "", text),
                            r"\([hny]\)|open {")
        self.assertIn(">(h)<", text)
        self.assertLessEqual(len(question.findtext("name/text")), 255)

    def test_no_key_means_no_feedback(self):
        [question] = self.questions(NESTEROV, 1, "--key", "none")
        self.assertFalse(question.findtext("generalfeedback/text"))
        self.assertFalse(any(each[2] for _, listed in self.gaps(question) for each in listed))

    def test_text_stays_text(self):
        classes = ["a}~#b\\", "<i>&amp;", "=%100%c"]
        problem = classifier(classes, title=HOSTILE, note=HOSTILE, ask=["prediction", "loss"])
        for question, answers in zip(self.questions(problem, 6), self.solved(problem, 6)):
            (_, listed), _ = self.gaps(question)
            shown = {html.unescape(re.sub("</?span>", "", text)): is_right
                     for is_right, text, _ in listed}
            self.assertEqual(shown, {label: label == answers[0]["text"] for label in classes})
            for markup in ("<b> &", "<i>", "{#1}", "_____"):
                self.assertNotIn(markup, question.findtext("questiontext/text"))


class Canvas(GenerateTest):
    def groups(self, problem, count, *arguments):
        self.gradstep("generate", self.saved(problem), "-n", count, "-o", "quiz.zip", *arguments)
        with zipfile.ZipFile(self.folder / "quiz.zip") as archive:
            self.assertIsNone(archive.testzip())
            manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
            path = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
            quiz = ElementTree.fromstring(archive.read(path))
        idents = [each.get("ident") for each in quiz.findall(".//{*}item")]
        self.assertEqual(len(idents), len(set(idents)))
        groups = quiz.findall("{*}assessment/{*}section/{*}section")
        for group in groups:
            self.assertEqual(group.findtext(".//{*}selection_number"), "1")
        return [group.findall("{*}item") for group in groups]

    def right(self, item):
        """The numbers that earn the mark."""
        [condition] = item.findall(".//{*}respcondition[{*}setvar]")
        value = condition.findtext(".//{*}varequal")
        if item.findtext(".//{*}fieldentry") == "multiple_choice_question":
            label = item.find(f".//{{*}}response_label[@ident='{value}']")
            return numbers_in(label.findtext(".//{*}mattext"))
        low, high = decimals(condition.findtext(".//{*}" + name) for name in ("vargte", "varlte"))
        self.assertEqual(high - Decimal(value), Decimal(value) - low)
        self.assertLess(low, high)
        return [Decimal(value)]

    def test_every_item_holds_the_answer_of_solve(self):
        for problem, choices in [(NESTEROV, []), (MATRICES, []), (MATRICES, ["--choices", 4])]:
            versions = zip(*self.groups(problem, 6, *choices))
            for items, answers in zip(versions, self.solved(problem, 6), strict=True):
                self.assertEqual([number for item in items for number in self.right(item)],
                                 decimals(texts(answers)))

    def test_an_answer_that_canvas_would_take_for_zero_has_options(self):
        problem = {"given": {"x": 1}, "ask": "x/100000", "vary": {"x": [3, 30]}, "title": HOSTILE}
        [items] = self.groups(problem, 2)
        self.assertEqual({item.findtext(".//{*}fieldentry"): self.right(item) for item in items},
                         {"multiple_choice_question": [Decimal("0.00003")],
                          "numerical_question": [Decimal("0.0003")]})

    def test_every_number_can_be_typed_in_four_decimals(self):
        problem = parabola(ask="change(w)", optimizer={"name": "gd", "learning_rate": 0.000731},
                           vary={"w": {"from": 0.57, "to": 3.99}})
        [items] = self.groups(problem, 30)
        typed = 0
        for item, [answer], [slip] in zip(items, self.solved(problem, 30),
                                          self.solved(problem, 30, mistake="loss-factor")):
            if item.findtext(".//{*}fieldentry") == "numerical_question":
                typed += 1
                low, high = decimals(item.findtext(".//{*}" + end) for end in ("vargte", "varlte"))
                self.assertTrue(low <= round(Decimal(answer["text"]), 4) <= high)
                self.assertFalse(low <= round(Decimal(slip["text"]), 4) <= high)
        self.assertGreater(typed, 20)

    def test_feedback_stays_within_its_cap(self):
        for items in self.groups(MATRICES, 1):
            [feedback] = items[0].findall(".//{*}itemfeedback[@ident='general_fb']")
            self.assertLessEqual(len(feedback.findtext(".//{*}mattext").encode()), 5000)

    def test_a_seed_gives_the_same_bytes(self):
        self.write("q.json", neuron(vary={"w": [2, 3, 4]}))
        for name in ("a.zip", "b.zip"):
            self.gradstep("generate", "q.json", "-n", 3, "-o", name)
        self.assertEqual((self.folder / "a.zip").read_bytes(), (self.folder / "b.zip").read_bytes())
        with zipfile.ZipFile(self.folder / "a.zip") as archive:
            self.assertEqual({each.date_time[:3] for each in archive.infolist()}, {(1980, 1, 1)})


main()
