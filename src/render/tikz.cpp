// A figure as TikZ. The colours gs0, gs1, ... and \gslabel are defined with the other macros.
#include <fmt/format.h>

#include "render/drawing.hpp"
#include "render/escape.hpp"
#include "render/math.hpp"

namespace gradstep::render {
namespace {

using document::Point;
using document::Shape;

void coordinate(std::string& out, Point point) {
  spell(
      out, "(#,#)", [&] { append_length(out, point.x); }, [&] { append_length(out, point.y); });
}

void tikz_geometry(std::string& out, const Shape& shape) {
  constexpr std::size_t points_in_line = 8;
  for (const document::Path& path : shape.paths) {
    for (std::size_t i = 0; i < path.size(); ++i) {
      out += i == 0 ? " " : shape.kind == Shape::Kind::Card ? " rectangle " : "--";
      if (i > 0 && i % points_in_line == 0) out += "\n  ";
      coordinate(out, path[i]);
    }
    if (shape.kind == Shape::Kind::Area) out += "--cycle";
    if (shape.kind == Shape::Kind::Disc) out += fmt::format(" circle[radius={}pt]", shape.radius);
  }
}

void write_tikz_shape(std::string& out, const Shape& shape) {
  out += fmt::format("\\path[color=gs{}", static_cast<int>(shape.ink));
  if (shape.weight > 0) out += fmt::format(", draw, line width={}pt", shape.weight);
  if (shape.fill > 0) out += ", fill";
  if (shape.fill > 0 && shape.fill < 1) out += fmt::format(", fill opacity={}", shape.fill);
  if (shape.dashed) out += ", densely dashed";
  if (shape.kind == Shape::Kind::Card) out += fmt::format(", rounded corners={}pt", shape.radius);
  out += ']';
  tikz_geometry(out, shape);
  out += ";\n";
}

void write_tikz_label(std::string& out, const document::Label& label, Math& math) {
  constexpr double baseline_drop = 0.3 * document::Label::font_size;
  out += fmt::format("\\node[gs{}] at ", static_cast<int>(label.ink));
  coordinate(out, {label.box.centre.x, label.box.centre.y + baseline_drop});
  spell(out, " {\\gslabel{#pt}{", [&] { append_length(out, label.box.width); });
  for (const auto& piece : label.text) {
    if (const auto* words = std::get_if<std::string>(&piece)) {
      append_latex(out, *words);
    } else {
      typeset(math, std::get<formula::Expr>(piece), Notation::Latex, SIZE_MAX / 2);
      spell(out, "$#$", [&] { out += math.text; });
    }
  }
  out += "}};\n";
}

}  // namespace

void write_tikz(std::string& out, const document::Figure& figure) {
  out += fmt::format(
      "\\begin{{tikzpicture}}[x=1pt, y=-1pt, even odd rule, line join=round, anchor=base,\n"
      "  inner sep=0pt, font=\\fontsize{{{0}}}{{{0}}}\\selectfont]\n"
      "\\useasboundingbox (0,0) rectangle ",
      document::Label::font_size);
  coordinate(out, {figure.width, figure.height});
  out += ";\n";
  for (const Shape& shape : plain_shapes(figure)) write_tikz_shape(out, shape);
  Math math;
  for (const document::Label& label : figure.labels) write_tikz_label(out, label, math);
  out += "\\end{tikzpicture}";
}

}  // namespace gradstep::render
