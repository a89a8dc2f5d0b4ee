"""What users stored under an earlier release still gives what it gave then.

Each folder of tests/releases holds a release's examples, some answer files, and what that release
printed for them. Nothing there is ever rewritten.
"""
import json
import shutil

from support import PROBLEMS, ROOT, CliTest, main, records

ACCEPTED = ("correct", "rounding")


class FirstRelease(CliTest):
    release = ROOT / "tests/releases/0.1.0"

    def setUp(self):
        super().setUp()
        shutil.copytree(self.release / "problems", self.folder, dirs_exist_ok=True)
        shutil.copy(PROBLEMS / "penguins.csv", self.folder)

    def recorded(self, name):
        lines = (self.release / name).read_text(encoding="utf-8").splitlines()
        return [json.loads(line) for line in lines]

    def test_examples_give_the_same_answers(self):
        then = self.recorded("solved.jsonl")
        run = self.gradstep("solve", *(each["problem"] for each in then), "--format", "json")
        self.assertEqual([{answer["ask"]: answer["text"] for answer in now["answers"]}
                          for now in records(run)], [each["answers"] for each in then])

    def test_a_seed_gives_the_same_variants(self):
        varied = [each for each in self.recorded("solved.jsonl") if "key" in each]
        self.assertEqual(len(varied), 26)
        for then in varied:
            with self.subTest(then["problem"]):
                run = self.gradstep("generate", then["problem"], "--count", 3, "--seed", 7,
                                    "--format", "csv")
                self.assertEqual(run.stdout, then["key"])

    def test_answer_files_get_the_same_marks(self):
        for then in self.recorded("checked.jsonl"):
            with self.subTest(then["answers"]):
                [now] = records(self.gradstep(
                    "check", then["answers"].split(".")[0] + ".json",
                    self.release / "answers" / then["answers"], "--format", "json",
                    status=then["status"]))
                self.assertEqual(now.get("first_wrong"), then["first_wrong"])
                results = {result["ask"]: result for result in now["results"]}
                self.assertEqual({ask: row["verdict"] in ACCEPTED for ask, row in results.items()},
                                 {ask: each in ACCEPTED for ask, each in then["verdicts"].items()})
                for ask, slip in then["mistakes"].items():
                    self.assertEqual(results[ask]["mistakes"][0], slip)


if __name__ == "__main__":
    main()
