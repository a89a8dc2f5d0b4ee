#include "export/page_markup.hpp"

#include "render/escape.hpp"

namespace gradstep::exporting {
namespace {

// clang-format off
constexpr std::string_view html_page_break = "\n<div style=\"break-before: page\"></div>\n\n";

constexpr PageMarkup latex_pages{
    .escape = render::append_latex,
    .definitions = R"(\makeatletter
\providecommand{\ps@gsexam}{\def\@oddhead{}\def\@evenhead{}%
  \def\@oddfoot{\small\gsfoot}\let\@evenfoot\@oddfoot}
% \gspages{label}{name}{likely count}: the second run of LaTeX has the true count. Under the class
% option twoside, each version starts on a sheet of its own.
\providecommand{\gspages}[3]{\cleardoublepage\setcounter{page}{1}\pagestyle{gsexam}%
  \gdef\gsfoot{#2\hfill page \thepage\ of
  \@ifundefined{r@#1}{\ifnum\value{page}>#3 \thepage\else#3\fi}{\pageref{#1}}}}
\makeatother
% \gspart{letter}{text}{points} is one box, so that no page break parts it from its options.
\providecommand{\gspart}[3]{\par\medskip\noindent\hbox to\linewidth{\makebox[2.2em][l]{\bfseries#1}%
  \begin{minipage}[t]{\dimexpr\linewidth-8em}\setlength{\parskip}{0.4em}#2\end{minipage}\hss#3}\par}
\providecommand{\gsroom}[2]{\par\nopagebreak\vspace{#1mm plus #2fill}\nopagebreak}
\providecommand{\gscell}[2]{\frame{\makebox[#1mm]{\rule{0pt}{#2mm}}}}
\providecommand{\gsbox}[2]{\quad\gsfit{#1\enspace$\vcenter{\offinterlineskip#2}$}}
)",
    .new_page = "\\clearpage\n",
    .first_page = "\\gspages{gs:#}{#}{#}\n",
    .last_page = "\\label{gs:#}\n",
    .head = R"(\parbox[b]{0.7\linewidth}{\raggedright\large\bfseries\strut #}\hfill
\fbox{\large\bfseries #}\par\bigskip
Name \hrulefill\quad Student number \rule{35mm}{0.4pt}\par
)",
    .cover = R"(\vspace*{8mm}{\centering\LARGE\bfseries #\par\bigskip\large\fbox{#}\par}\vspace{14mm}
Name \hrulefill\quad Student number \rule{35mm}{0.4pt}\par\vspace{8mm}
)",
    .part = "\\gspart{#}{#}{#}\n",
    .option = "\\mbox{#) #}\\hskip2.2em\n",
    .options = "\\begingroup\\raggedright\\lineskip=2mm\\lineskiplimit=2mm\n#\\par\\endgroup\n",
    .room = "\\gsroom{#}{#}\n",
    .boxes = "{\\raggedleft\\lineskip=2mm\\lineskiplimit=2mm\\interlinepenalty=10000\n#\\par}\n",
    .box = "\\gsbox{#}{#}%\n",
    .box_row = "\\hbox{#}",
    .cell = "\\gscell{#}{#}",
    .ruled_line = "\\nopagebreak\\rule{0pt}{7mm}\\hspace{2.2em}\\dotfill\\par\n",
    .points_table = R"(\par\bigskip{\centering\renewcommand{\arraystretch}{1.6}
\begin{tabular}{|c|>{\raggedright\arraybackslash}p{0.5\linewidth}|r|p{18mm}|}\hline
\bfseries Question & & \bfseries Points & \bfseries Score\\\hline
#\end{tabular}\par}
)",
    .points_row = "# & # & # & \\\\\\hline\n",
    .rubric = R"(\gsfit{\begin{minipage}{\linewidth}{\large\bfseries #}\par\smallskip\footnotesize #\par\medskip
\begin{tabular}{@{}l>{\raggedright}p{0.15\linewidth}>{\raggedright}p{0.33\linewidth}%
>{\raggedright}p{0.28\linewidth}r@{}}
#\bottomrule\end{tabular}\end{minipage}}\par
)",
    .rubric_question = "\\midrule\\multicolumn{5}{@{}p{0.97\\linewidth}@{}}{\\bfseries #}\\\\\n",
    .rubric_right = "\\addlinespace[3pt]\\bfseries # & # & \\bfseries\\boldmath # & \\bfseries # & \\bfseries #\\\\\n",
    .rubric_slip = "& & # & # & #\\\\\n",
    .rubric_words = "\\addlinespace[3pt]\\bfseries # & \\multicolumn{3}{>{\\raggedright}p{0.8\\linewidth}}{By hand. #} & \\bfseries #\\\\\n"};

constexpr PageMarkup html_pages{
    .escape = render::append_html,
    .definitions = R"(<style>
.head { display: flex; justify-content: space-between; gap: 1em; font-size: 1.2em; font-weight: bold; }
.cover { text-align: center; margin: 2em 0; }
.names { display: flex; gap: .5em; margin: 1.5em 0; white-space: nowrap; }
.names span { flex: 1; border-bottom: 1px solid; }
.question { display: flex; gap: .5em; align-items: baseline; break-inside: avoid; break-after: avoid; }
.question > b { min-width: 1.8em; } .question > div { flex: 1; min-width: 0; }
.sheet { display: flex; flex-direction: column; min-height: 225mm; padding-right: 2px; }
.room { break-after: avoid; }
.boxes { display: flex; flex-wrap: wrap; justify-content: end; gap: .6em 1.5em; break-inside: avoid; }
.boxes > div { display: flex; align-items: center; gap: .5em; max-width: 100%; }
.cells { display: flex; } .cells span { outline: 1px solid; margin: .5px; }
.ruled { height: 8mm; margin-left: 2.3em; border-bottom: 1px dotted; }
.options span { display: inline-block; margin-right: 2em; }
.points { margin: 2em auto; } .points td, .points th { border: 1px solid; padding: .5em 1em; }
.rubric { font-size: .8em; width: 100%; } .rubric td { padding: 0 .5em; border: 0; }
.rubric .right td { padding-top: .3em; font-weight: bold; }
</style>
)",
    .new_page = html_page_break,
    .first_page = "<style>@page # { @bottom-left { content: \"#\"; } }</style>\n<div data-pages=\"#\" style=\"page: #\">\n",
    .last_page = "</div>\n",
    .page_name = "<p class=\"remark\" style=\"text-align: right\">#</p>\n",
    .head = R"(<header><p class="head"><span>#</span> <span style="white-space: nowrap">#</span></p>
<p class="names">Name <span style="flex: 2"></span> Student number <span></span></p></header>
)",
    .cover = R"(<header><div class="cover"><h1>#</h1><p><b>#</b></p></div>
<p class="names">Name <span style="flex: 2"></span> Student number <span></span></p></header>
)",
    .question_start = "<div class=\"sheet\">\n",
    .question_end = "</div>\n",
    .part = "<div class=\"question\"><b>#</b><div>#</div><span>#</span></div>\n",
    .option = "<span>#) #</span>\n",
    .options = "<p class=\"options\">#</p>\n",
    .room = "<div class=\"room\" style=\"min-height: #mm; flex-grow: #\"></div>\n",
    .boxes = "<div class=\"boxes\">#</div>\n",
    .box = "<div><span>#</span><div>#</div></div>\n",
    .box_row = "<div class=\"cells\">#</div>",
    .cell = "<span style=\"width: #mm; height: #mm\"></span>",
    .ruled_line = "<div class=\"ruled\"></div>\n",
    .points_table = "<table class=\"points\">\n<tr><th>Question</th><th></th><th>Points</th><th>Score</th></tr>\n#</table>\n",
    .points_row = "<tr><td>#</td><td>#</td><td class=\"number\">#</td><td></td></tr>\n",
    .rubric = "<h2>#</h2>\n<p class=\"remark\">#</p>\n<table class=\"rubric\">\n#</table>\n",
    .rubric_question = "<tr><th colspan=\"5\">#</th></tr>\n",
    .rubric_right = "<tr class=\"right\"><td>#</td><td>#</td><td>#</td><td>#</td><td class=\"number\">#</td></tr>\n",
    .rubric_slip = "<tr><td></td><td></td><td>#</td><td>#</td><td class=\"number\">#</td></tr>\n",
    .rubric_words = "<tr><td><b>#</b></td><td colspan=\"3\">By hand. #</td><td class=\"number\"><b>#</b></td></tr>\n"};

constexpr std::string_view markdown_head = R"(---

#

**#** &emsp; Name: \_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_\_ &emsp; Student number: \_\_\_\_\_\_\_\_\_\_

)";

constexpr PageMarkup markdown_pages{
    .escape = render::append_markdown,
    .new_page = html_page_break,
    .page_name = "#\n\n",
    .head = markdown_head,
    .cover = markdown_head,
    .part = "\n# #\n#\n",
    .option = "#) # &emsp;\n",
    .options = "\n#",
    .room = "\n<div style=\"height: calc(#mm + # * 8mm)\"></div>\n",
    .boxes = "\n#",
    .box = "# #\n\n",
    .box_row = "#<br>",
    .cell = "\\_\\_\\_\\_\\_\\_\\_\\_\\_\\_ &emsp;",
    .ruled_line = "\n&nbsp;\n",
    .points_table = "\n| Question | | Points | Score |\n|:--|:--|--:|--:|\n#",
    .points_row = "| # | # | # | |\n",
    .rubric = "**#**\n\n#\n\n| part | asked | value | from | points |\n|:--|:--|:--|:--|--:|\n#",
    .rubric_question = "| | **#** | | | |\n",
    .rubric_right = "| # | # | # | # | # |\n",
    .rubric_slip = "| | | # | # | # |\n",
    .rubric_words = "| # | by hand | # | | # |\n"};
// clang-format on

}  // namespace

const PageMarkup& page_markup(render::Format format) {
  return format == render::Format::Latex  ? latex_pages
         : format == render::Format::Html ? html_pages
                                          : markdown_pages;
}

}  // namespace gradstep::exporting
