"""Compiles the LaTeX with pdflatex and loads the HTML in Chromium, for every kind of document."""
import html
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from support import PATIENCE, PROBLEMS, CliTest, main  # noqa: E402

PHONE_WIDTH = 360
MARKUP = r"50% of <b> & $5_000 \input{x} #1"
ACCENTS = "Écart de Gödel: α, β, Σ"
HOSTILE = {
    "title": MARKUP, "note": f"{ACCENTS} </script> ]]> \\end{{document}} ~^ {MARKUP}",
    "neuron": "sigmoid", "classes": ["<b>&$1_#%", "é}α\\"], "parameters": {"w": [1, -1], "b": 0},
    "data": {"x": [[0, 1], [1, 0], [2, 1]], "y": ["<b>&$1_#%", "é}α\\", "é}α\\"]},
    "symbols": {"loss": "<C>&$#", "x": "%\\x{", "learning_rate": "α"},
    "loss": "binary_cross_entropy", "optimizer": {"name": "gd", "learning_rate": 0.5}, "steps": 12,
    "ask": ["w", "prediction"]}

# Each makes one document. A whole folder is compiled at once, since starting TeX takes the time.
DOCUMENTS = {
    "key": (["solve", PROBLEMS], 0),
    "sheet": (["solve", PROBLEMS, "--question-only"], 0),
    "hostile": (["solve", "hostile.json"], 0),
    "several": (["solve", "hostile.json", PROBLEMS / "backpropagation.json", PROBLEMS / "rnn.json",
                 "--detail", "full", "--decimals", "12"], 0),
    "compare": (["compare", PROBLEMS / "nesterov-neuron.json"], 0),
    "check": (["check", PROBLEMS / "nesterov-neuron.json", "--answer", "w=2.1", "--answer",
               "z=0.17"], 1),
}


class Documents(CliTest):
    def write_all(self, extension):
        self.write("hostile.json", HOSTILE)
        for name, (arguments, status) in DOCUMENTS.items():
            self.gradstep(*arguments, "-o", f"{name}.{extension}", status=status)

    def tool(self, *command):
        run = subprocess.run(command, cwd=self.folder, capture_output=True, timeout=PATIENCE,
                             stdin=subprocess.DEVNULL, encoding="utf-8", errors="replace")
        self.assertEqual(run.returncode, 0, run.stdout[-2000:] + run.stderr[-2000:])
        return run.stdout

    def compile(self, name):
        """Returns the text of the PDF."""
        log = self.tool("pdflatex", "-interaction=nonstopmode", "-halt-on-error",
                        "-no-shell-escape", f"{name}.tex")
        self.assertEqual(re.findall(r"(?m)^(?:Overfull|Missing character).*", log), [], name)
        return self.tool("pdftotext", f"{name}.pdf", "-")

    def browse(self):
        """What documents_probe.js finds in each document, on the screen of a phone."""
        probe = Path(__file__).with_name("documents_probe.js").read_text(encoding="utf-8")
        frames = "".join(
            f'<iframe width={PHONE_WIDTH} srcdoc="{html.escape(self.read(f"{name}.html"))}">'
            "</iframe>" for name in DOCUMENTS)
        self.write("frames.html", f'<meta charset="utf-8"><script>{probe}</script><body>{frames}')
        page = self.tool(shutil.which("chromium") or "chromium-browser", "--headless",
                         "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                         "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=profile",
                         "--dump-dom", (self.folder / "frames.html").as_uri())
        results = json.loads(html.unescape(re.search(r"(?s)<body>(.*)</body>", page)[1]))
        return dict(zip(DOCUMENTS, results, strict=True))

    def test_latex_compiles_and_fits_the_page(self):
        self.write_all("tex")
        texts = {name: self.compile(name) for name in DOCUMENTS}
        self.assertIn(MARKUP, texts["hostile"])
        self.assertIn("Gödel", texts["hostile"])
        count = len(list(PROBLEMS.glob("*.json")))
        self.assertIn(f"Problem {count}:", texts["key"])
        self.assertNotIn("Answer", texts["sheet"])

    def test_fragments_compile_in_a_document_with_narrow_columns(self):
        parts = [self.gradstep("solve", PROBLEMS / name, "-f", "latex", "--fragment").stdout
                 for name in ("backpropagation.json", "momentum.json")]
        self.write("host.tex", "\\documentclass[twocolumn]{article}\\usepackage[T1]{fontenc}\n"
                   "\\usepackage{lmodern, amsmath, amssymb, array, booktabs, graphicx, tikz}\n"
                   "\\begin{document}\n" + "".join(parts) + "\\end{document}\n")
        self.assertEqual(self.compile("host").count("Answers"), 2)

    def test_html_fits_a_phone_offline_and_reveals_its_steps(self):
        self.write_all("html")
        pages = self.browse()
        for name, page in pages.items():
            with self.subTest(name):
                self.assertEqual(page["excess"], 0)
                self.assertEqual(page["requests"], [])
                self.assertEqual(page["overlaps"], [])
        self.assertEqual(pages["hostile"]["titles"], [MARKUP])
        self.assertIn(HOSTILE["note"], pages["hostile"]["text"])
        self.assertEqual([pages[name]["figures"] for name in ("hostile", "compare", "sheet")],
                         [3, 1, 0])
        whole, *counts = pages["key"]["reveal"]
        self.assertGreater(len(counts), 3)
        self.assertEqual(counts, sorted(set(counts)))
        self.assertEqual(counts[-1], whole)

    def test_markdown_links_to_pictures_that_are_valid_svg(self):
        self.write_all("md")
        links = [link for name in DOCUMENTS
                 for link in re.findall(r"(?m)^!\[.*\]\((.*)\)$", self.read(f"{name}.md"))]
        self.assertEqual(sorted(self.folder / unquote(link) for link in links),
                         sorted(self.folder.glob("*-figures/*")))
        self.assertGreater(len(links), 30)
        for link in links:
            root = ElementTree.parse(self.folder / unquote(link)).getroot()
            self.assertEqual(root.tag, "{http://www.w3.org/2000/svg}svg")
        self.assertNotIn("<b>", self.read("hostile.md"))


if __name__ == "__main__":
    main()
