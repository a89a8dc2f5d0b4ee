"""Many problems: files, folders, JSON Lines and pipes."""
import json
import os
import resource
import select
import unittest

from support import (PATIENCE, SANITIZED, CliTest, json_lines, main, parabola, records, values)

ANSWERS = ["--format", "json", "--answers-only"]


def stepped(start):
    return (8 * start + 6) / 10


class Inputs(CliTest):
    def assert_starts(self, run, starts):
        """The run solved `parabola` from these starts; None stands for a failure."""
        self.assertEqual([None if "error" in r else values(r)["w"] for r in records(run)],
                         [None if start is None else stepped(start) for start in starts])

    def test_a_folder_is_taken_in_natural_order(self):
        self.write("set/q10.json", parabola(4))
        self.write("set/Q2.jsonl", json_lines([parabola(2), parabola(3)]))
        self.write("set/q1.json", parabola(1))
        self.write("set/notes.txt", "not a problem")
        run = self.gradstep("solve", "set", *ANSWERS)
        self.assert_starts(run, [1, 2, 3, 4])
        self.assertEqual([record["source"] for record in records(run)],
                         ["set/q1.json", "set/Q2.jsonl:1", "set/Q2.jsonl:2", "set/q10.json"])

    def test_json_lines_as_an_editor_saves_them(self):
        first, second = (json.dumps(parabola(start)) for start in (1, 2))
        text = f"\ufeff{first}\r\n\r\n  \r\n// the second\r\n{second}"
        self.assert_starts(self.gradstep("solve", self.write("s.jsonl", text), *ANSWERS), [1, 2])
        self.assert_starts(self.gradstep("solve", "-", *ANSWERS, stdin=text), [1, 2])

    def test_lines_may_end_in_a_carriage_return_alone(self):
        # The first line's end is the last byte of the first block that is read.
        lines = [json.dumps(parabola(1)).ljust(65535), json.dumps(parabola(2)), "{]", ""]
        for ending in ("\r", "\r\n"):
            name = self.write("s.jsonl", ending.join(lines))
            run = self.gradstep("solve", name, *ANSWERS, status=2)
            self.assertEqual([record["source"] for record in records(run)],
                             ["s.jsonl:1", "s.jsonl:2", "s.jsonl:3"])
            self.assertEqual(run.stdout.count('"answers"'), 2)

    def test_standard_input_may_be_one_problem_over_many_lines(self):
        flat = json.dumps(parabola(5))
        for text in (json.dumps(parabola(5), indent=2), f"/* not\n{{}}\nthis */ {flat}",
                     f"// a {{ comment\n{flat} // and }} another\n",
                     flat.replace('"parameters": {"w": 5}', '"parameters":\n{"w": 5}\n')):
            self.assert_starts(self.gradstep("solve", "-", *ANSWERS, stdin=text), [5])

    def test_a_broken_first_line_does_not_hide_the_rest(self):
        for broken in ('{"loss": "w^2"', '{"parameters": {"w": 1},', "oops"):
            text = broken + "\n" + json_lines([parabola(1), parabola(2)])
            run = self.gradstep("solve", "-", *ANSWERS, stdin=text, status=2)
            self.assert_starts(run, [None, 1, 2])

    def test_empty_inputs_are_errors(self):
        self.write("folder/notes.txt", "")
        self.assert_refused(["solve", "folder"], "no .json or .jsonl file")
        self.assert_refused(["solve", self.write("s.jsonl", "\n")], "holds no problem")
        self.assert_refused(["solve", "-"], "<stdin>:1:1:")

    def test_the_rest_are_solved_after_a_failure(self):
        self.write("s.jsonl", json_lines([parabola(1), parabola(stpes=2), parabola(3)]))
        run = self.gradstep("solve", "absent.jsonl", "s.jsonl", *ANSWERS, status=2)
        self.assert_starts(run, [None, 1, None, 3])
        column = json.dumps(parabola(stpes=2)).index('"stpes"') + 1
        error = records(run)[2]["error"]
        self.assertEqual(error["line"], 2)
        self.assertIn(error["column"], (column, column + 1))
        self.assertIn(f"s.jsonl:2:{error['column']}: error:", run.stderr)

    def test_an_error_in_a_variant_is_placed_in_its_own_line(self):
        bad = json_lines([parabola(0, loss="ln(w)")])
        alone = records(self.gradstep("solve", "-", *ANSWERS, stdin=bad, status=2))[0]["error"]
        both = json_lines([parabola(12345.678, loss="ln(w)")]) + bad
        run = self.gradstep("solve", "-", *ANSWERS, "--jobs", 1, stdin=both, status=2)
        self.assertEqual(records(run)[1]["error"], {**alone, "line": 2})

    def test_the_same_text_reads_the_data_of_its_own_folder(self):
        problem = {"neuron": "identity", "parameters": {"w": 0}, "loss": "squared_error",
                   "dataset": {"csv": "d.csv", "x": ["x"], "y": "y"}, "ask": ["loss"]}
        for target in (2, 3):
            self.write(f"{target}/p.json", problem)
            self.write(f"{target}/d.csv", f"x,y\n1,{target}\n2,{target}\n")
        run = self.gradstep("solve", 2, 3, *ANSWERS, "--jobs", 1)
        self.assertEqual([values(record)["loss"] for record in records(run)], [4, 9])

    def test_order_and_output_do_not_depend_on_jobs(self):
        # More structures than the cache holds, among variants of one, with some failures.
        starts = [None if i % 97 == 5 else i for i in range(1500)]
        self.write("s.jsonl", json_lines(
            parabola(i, loss="(w" if start is None else f"(w - 3)^2 + {i if i % 5 == 0 else 0}")
            for i, start in enumerate(starts)))
        self.assert_starts(self.gradstep("solve", "s.jsonl", *ANSWERS, "-j", 4, status=2), starts)
        one, five = (self.gradstep("solve", "s.jsonl", "-j", jobs, status=2) for jobs in (1, 5))
        self.assertTrue((one.stdout, one.stderr) == (five.stdout, five.stderr))

    def test_several_problems_make_one_numbered_document(self):
        text = json_lines(parabola(title=title) for title in ("First", "Second"))
        page = self.gradstep("solve", "-", "--format", "html", stdin=text).stdout
        self.assertEqual((page.count("<html"), page.count("</html>")), (1, 1))
        self.assertRegex(self.gradstep("solve", "-", stdin=text).stdout,
                         r"(?s)1\W+First.*2\W+Second")
        alone = self.gradstep("solve", "-", stdin=json_lines([parabola(title="First")]))
        self.assertTrue(alone.stdout.startswith("First"))


class Pipes(CliTest):
    def test_each_answer_comes_before_the_next_question(self):
        process = self.start("solve", "-", *ANSWERS, bufsize=0)
        for start in range(20):
            process.stdin.write(json_lines([parabola(start)]).encode())
            self.assertTrue(select.select([process.stdout], [], [], PATIENCE)[0])
            self.assertEqual(values(json.loads(process.stdout.readline()))["w"], stepped(start))
        process.stdin.close()
        self.assertEqual(process.wait(PATIENCE), 0)

    def test_a_closed_pipe_ends_quietly(self):
        process = self.start("solve", self.write("s.jsonl", json_lines([parabola()] * 5000)))
        process.stdout.readline()
        process.stdout.close()
        self.assertEqual((process.wait(PATIENCE), process.stderr.read()), (0, b""))

    @unittest.skipIf(SANITIZED, "the sanitizers take memory of their own")
    def test_a_batch_may_be_larger_than_the_memory(self):
        cap = 48 << 20
        line = json_lines([parabola(title="long " * 200)])
        self.write("s.jsonl", line * (2 * cap // len(line)))
        run = self.gradstep("solve", "s.jsonl", *ANSWERS, "-j", 2, "-o", os.devnull,
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)))
        self.assertEqual(run.stderr, "")

    @unittest.skipIf(SANITIZED, "the sanitizers take memory of their own")
    def test_running_out_of_memory_is_a_message(self):
        cap = 16 << 20
        self.write("p.json", {"parameters": {"W": "ones(2000, 2000)"}, "loss": "sum(W^2)"})
        self.assert_refused(["solve", "p.json"], "memory",
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)))


main()
