// A document for pdflatex, lualatex or xelatex. Lines are broken by an estimate of their width; TeX
// then measures each piece and shrinks the rare one that is still too large, so that no box is
// overfull.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "render/aligned.hpp"
#include "render/columns.hpp"
#include "render/drawing.hpp"
#include "render/escape.hpp"
#include "render/math.hpp"
#include "render/table.hpp"
#include "render/writers.hpp"

namespace gradstep::render {
namespace {

using document::Calculation;
using document::Prose;

constexpr std::string_view preamble = R"(\documentclass[11pt]{article}
\usepackage{iftex}
\iftutex\usepackage{fontspec}\else\usepackage[T1]{fontenc}\usepackage{lmodern}\fi
\usepackage[#paper, margin=24mm]{geometry}
\usepackage{amsmath, amssymb, array, booktabs, graphicx, xcolor, tikz}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.45em}
)";

constexpr std::string_view macros =
    R"(% These need the packages amsmath, amssymb, array, booktabs, graphicx, xcolor and tikz.
% \gsfit shrinks what is wider than the line or taller than the page.
\providecommand{\gsfit}[1]{\leavevmode\begingroup\sbox0{#1}%
  \ifdim\dimexpr\ht0+\dp0\relax>0.85\textheight\sbox0{\resizebox*{!}{0.85\textheight}{\usebox0}}\fi
  \ifdim\wd0>\linewidth\resizebox{0.99\linewidth}{!}{\usebox0}\else\usebox0\fi\endgroup\allowbreak}
\providecommand{\gsmath}[1]{\gsfit{$\displaystyle #1$}}
\providecommand{\gsremark}[1]{\hskip1.5em{\small\color{black!60}(#1)}}
% \gslabel{width}{text} keeps a figure's label in the room that was left for it.
\providecommand{\gslabel}[2]{{\linewidth=#1\gsfit{#2}}}
\providecommand{\gsfigure}[2]{\par\medskip\begin{minipage}{\linewidth}\centering
  \gsfit{#1}\par\smallskip\small\color{black!70}#2\end{minipage}\par\medskip}
% \gschar{code}{character} is a letter of a script other than Latin. With fontspec it comes from
% the first of \gsfonts that is installed and has it; pdflatex can only show its code.
\providecommand{\gsfonts}{DejaVu Serif,Noto Serif,Times New Roman,Noto Serif CJK SC,%
  Noto Sans CJK SC,Droid Sans Fallback,Songti SC,SimSun,FandolSong,Malgun Gothic,DejaVu Sans}
\providecommand{\gschar}[2]{\begingroup\ifdefined\IfFontExistsTF
  \foreach\gsname in\gsfonts{\ifcsname gs#1\endcsname\else\gstryfont{#1}\fi}\fi
  \ifcsname gs#1\endcsname\csname gs#1\endcsname#2\else\footnotesize[U+#1]\fi\endgroup}
\providecommand{\gstryfont}[1]{\ifcsname gs\gsname\endcsname\else
  \expandafter\gdef\csname gs\gsname\endcsname{}\IfFontExistsTF{\gsname}{\fontspec{\gsname}%
  \expandafter\xdef\csname gs\gsname\endcsname{\noexpand\fontfamily{\csname f@family\endcsname}%
  \noexpand\selectfont}}{}\fi\csname gs\gsname\endcsname\iffontchar\font"#1
  \expandafter\xdef\csname gs#1\endcsname{\noexpand\csname gs\gsname\noexpand\endcsname}\fi}
% \gskeep holds the next \gsline on the page of the sentence that leads up to it.
\providecommand{\gskeep}{\nopagebreak\csname @nobreaktrue\endcsname}
% \gsline[indent]{label}{content}
\providecommand{\gsline}[3][1.5em]{\begin{list}{}{\leftmargin=#1\labelwidth=#1\labelsep=0pt
  \topsep=1pt\partopsep=0pt}\item[\bfseries#2\hfill]\lineskiplimit=3pt\lineskip=5pt #3\end{list}}
)";

/// In the order of solution::Tone.
constexpr std::string_view tones[] = {"#", "{\\color{green!45!black}#}", "{\\color{red!70!black}#}",
                                      "{\\itshape #}"};

/// TeX cannot break a page inside a box, so none gets many more lines than this.
constexpr std::size_t lines_in_a_box = 24;
constexpr std::size_t longest_margin_label = 9, margin_width = 10, table_room = 84;

class LatexWriter {
 public:
  explicit LatexWriter(std::string& out) : out_(out) {}

  void write(const document::Document& document, std::size_t number) {
    out_ += "\\begingroup\\raggedright\n";
    heading("\\section*{#}\n", title_of(document, number));
    Headings headings;
    for (const auto& section : document.sections) {
      const bool is_stage = section.kind == document::Section::Kind::Stage;
      out_ += '\n';
      heading(is_stage ? "\\subsubsection*{#}\n" : "\\subsection*{#}\n", headings.next(section));
      write(document::Paragraph{section.why});
      is_answer_ = section.kind == document::Section::Kind::Answers;
      bool follows_words = !section.why.empty();
      for (const auto& block : section.blocks) {
        const bool is_words = std::holds_alternative<document::Paragraph>(block);
        const bool is_line = !is_words && !std::holds_alternative<document::Figure>(block);
        if (std::exchange(follows_words, is_words) && is_line) out_ += "\\gskeep\n";
        std::visit([&](const auto& item) { write(item); }, block);
      }
    }
    out_ += "\\par\\endgroup\n";
  }

  void prose(const Prose& pieces, std::size_t room = typeset_room) {
    for (const auto& piece : pieces) {
      if (const auto* text = std::get_if<std::string>(&piece)) {
        append_latex(out_, *text);
        continue;
      }
      if (const auto* stressed = std::get_if<document::Emphasis>(&piece)) {
        heading(stressed->is_strong ? "\\textbf{#}" : "\\emph{#}", stressed->words);
        continue;
      }
      typeset(math_, std::get<formula::Expr>(piece), Notation::Latex, room);
      if (math_.text.empty()) continue;
      const bool is_small =
          math_.width <= room / 3 && math_.text.find("\\text") == std::string::npos;
      const auto lines = break_lines(math_, room);
      for (const auto& line : lines) {
        const bool is_first = &line == lines.data();
        spell(out_,
              !is_first  ? "\\gsfit{${}#$}"
              : is_small ? "$#$"
                         : "\\gsfit{$#$}",
              [&] { out_ += line; });
      }
    }
  }

 private:
  void heading(std::string_view command, std::string_view text) {
    if (!text.empty()) spell(out_, command, [&] { append_latex(out_, text); });
  }

  void remark(const Prose& text) {
    if (!text.empty())
      spell(out_, "\\gsremark{#}", [&] { prose(text, typeset_room - margin_width); });
  }

  void write(const document::Paragraph& paragraph) {
    if (paragraph.text.empty()) return;
    spell(out_, tones[static_cast<int>(paragraph.tone)], [&] { prose(paragraph.text); });
    out_ += "\\par\n";
  }

  /// Returns whether the calculation took one row.
  bool boxes(const Calculation& calculation, std::size_t room) {
    const auto rows = aligned_rows(calculation, Notation::Latex, room);
    for (auto first = rows.begin(), last = first; first != rows.end(); first = last) {
      std::size_t lines = last++->height;
      while (last != rows.end() && lines + last->height <= lines_in_a_box) lines += last++->height;
      if (first != rows.begin()) out_ += "\\newline\n";
      out_ += "\\gsmath{" + join_rows({first, last}, Notation::Latex, is_answer_) + "}";
    }
    if (rows.size() > 1 && !calculation.remark.empty()) out_ += "\\newline\\null";
    remark(calculation.remark);
    return rows.size() == 1;
  }

  void write(const Calculation& calculation) {
    spell(
        out_,
        calculation.nested ? "\\gsline[3.5em]{#}{#}\n"
        : is_answer_       ? "\\gsline[2.2em]{#}{#}\n"
                           : "\\gsline{#}{#}\n",
        [&] { out_ += calculation.letter; }, [&] { boxes(calculation, typeset_room); });
  }

  void write(const document::Facts& facts) {
    const bool in_margin = facts.label.size() <= longest_margin_label;
    if (!in_margin) heading("\\textbf{#}\\par\\nopagebreak\n", facts.label);
    out_ += facts.is_list_item                  ? "\\gsline[2.2em]{"
            : in_margin && !facts.label.empty() ? "\\gsline[5.5em]{"
                                                : "\\gsline{";
    if (in_margin) heading("\\gsfit{#}", facts.label);
    out_ += "}{";
    for (const Calculation& item : facts.items) {
      const bool is_short = boxes(item, typeset_room - margin_width);
      if (&item != &facts.items.back()) out_ += is_short ? "\\qquad\n  " : "\\newline\n  ";
    }
    facts.items.empty() ? prose(facts.remark) : remark(facts.remark);
    out_ += "}\n";
  }

  void write(const document::Table& table) {
    write(document::Paragraph{table.caption});
    if (!table.caption.empty()) out_ += "\\gskeep\n";
    const TableLayout layout(table, Notation::Unicode, table_room);
    for (const auto& group : layout.groups) {
      std::size_t row = 1;
      do {
        begin_tabular(layout, group);
        if (!table.header.empty()) {
          table_row(layout, group, 0);
          out_ += "\\midrule\n";
        }
        for (std::size_t lines = 0; row < layout.rows() && lines < lines_in_a_box; ++row) {
          lines += table_row(layout, group, row);
        }
        out_ += "\\bottomrule\n\\end{tabular}}}\n";
      } while (row < layout.rows());
    }
  }

  void write(const document::Figure& figure) {
    spell(
        out_, "\\gsfigure{#}{#}\n", [&] { write_tikz(out_, figure); },
        [&] { prose(figure.caption); });
  }

  void begin_tabular(const TableLayout& layout, const std::vector<std::size_t>& group) {
    out_ += "\\gsline{}{\\gsfit{\\begin{tabular}{";
    for (const std::size_t index : group) {
      const TableColumn& column = layout.columns[index];
      if (column.wrapped) {
        out_ += fmt::format(">{{\\ragged{}\\arraybackslash}}p{{{}em}}",
                            column.numeric ? "left" : "right", column.width / 2 + 1);
      } else {
        out_ += column.numeric ? 'r' : 'l';
      }
    }
    out_ += "}\n\\toprule\n";
  }

  /// Returns about how many lines the row takes.
  std::size_t table_row(const TableLayout& layout, const std::vector<std::size_t>& group,
                        std::size_t row) {
    std::size_t lines = 1;
    for (const std::size_t index : group) {
      const TableColumn& column = layout.columns[index];
      if (index != group[0]) out_ += " & ";
      const std::size_t start = out_.size();
      if (const auto decimal = layout.decimal(row, index); !decimal.empty()) {
        const auto padding = layout.padding(row, index);
        out_ += padding.empty() ? fmt::format("${}$", decimal)
                                : fmt::format("${}\\phantom{{{}}}$", decimal, padding);
      } else {
        prose(layout.cell(row, index), column.wrapped ? column.width : table_room);
      }
      if (column.wrapped) lines = std::max(lines, 1 + (out_.size() - start) / column.width);
    }
    out_ += " \\\\\n";
    return lines;
  }

  std::string& out_;
  Math math_;
  bool is_answer_ = false;
};

}  // namespace

void write_latex_opening(std::string& out, const Style& style) {
  spell(out, preamble, [&] { out += style.letter_paper ? "letter" : "a4"; });
  write_latex_macros(out);
  if (!style.preamble.empty()) out += style.preamble + '\n';
  out += "\\begin{document}\n";
}

void write_latex_macros(std::string& out) {
  out += macros;
  for (std::size_t ink = 0; ink < std::size(ink_colours); ++ink) {
    out += fmt::format("\\providecolor{{gs{}}}{{HTML}}{{{}}}\n", ink, ink_colours[ink]);
  }
}

void write_latex(std::string& out, const document::Document& document, std::size_t number) {
  LatexWriter(out).write(document, number);
}

void write_latex_prose(std::string& out, const Prose& prose) {
  LatexWriter(out).prose(prose);
}

void write_latex_closing(std::string& out) {
  out += "\\end{document}\n";
}

}  // namespace gradstep::render
