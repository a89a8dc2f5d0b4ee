// A figure as SVG. Each element takes its colour from its own `color`, which a class can override.
#include <fmt/format.h>

#include "base/text.hpp"
#include "render/drawing.hpp"
#include "render/escape.hpp"
#include "render/math.hpp"

namespace gradstep::render {
namespace {

using document::Ink;
using document::Point;
using document::Shape;

/// On a screen, a point of the figure is drawn this large.
constexpr double pixels_a_point = 1.5;

void attribute(std::string& out, std::string_view name, double length) {
  ((out += ' ') += name) += "=\"";
  append_length(out, length);
  out += '"';
}

void colour(std::string& out, Ink ink) {
  const auto number = static_cast<int>(ink);
  out += fmt::format(R"( class="ink{}" color="#{}")", number, ink_colours[number]);
}

void geometry(std::string& out, const Shape& shape) {
  if (shape.kind == Shape::Kind::Disc) {
    out += "<circle";
    attribute(out, "cx", shape.paths[0][0].x);
    attribute(out, "cy", shape.paths[0][0].y);
    return attribute(out, "r", shape.radius);
  }
  if (shape.kind == Shape::Kind::Card) {
    const Point corner = shape.paths[0][0];
    out += "<rect";
    attribute(out, "x", corner.x);
    attribute(out, "y", corner.y);
    attribute(out, "width", shape.paths[0][1].x - corner.x);
    attribute(out, "height", shape.paths[0][1].y - corner.y);
    return attribute(out, "rx", shape.radius);
  }
  out += "<path d=\"";
  for (const document::Path& path : shape.paths) {
    for (const Point& point : path) {
      out += &point == path.data() ? 'M' : ' ';
      append_length(out, point.x);
      out += ',';
      append_length(out, point.y);
    }
    if (shape.kind == Shape::Kind::Area) out += 'Z';
  }
  out += '"';
}

void write_shape(std::string& out, const Shape& shape) {
  geometry(out, shape);
  colour(out, shape.ink);
  if (shape.fill > 0) out += fmt::format(R"( fill="currentColor" fill-opacity="{}")", shape.fill);
  if (shape.weight > 0) {
    out += " stroke=\"currentColor\"";
    attribute(out, "stroke-width", shape.weight);
  }
  out += shape.dashed ? " stroke-dasharray=\"2.5 2\"/>\n" : "/>\n";
}

/// A combining accent sits on its letter only if both are in one element.
std::string with_accents_inside(std::string text) {
  constexpr std::string_view end_tag = "</tspan>";
  for (const std::string_view accent : {"\u0302", "\u0303", "\u0304"}) {
    replace_all(text, std::string(end_tag).append(accent), std::string(accent).append(end_tag));
  }
  return text;
}

void write_label(std::string& out, const document::Label& label, Math& math) {
  constexpr double baseline_drop = 0.33 * document::Label::font_size;
  out += "<text";
  attribute(out, "x", label.box.centre.x);
  attribute(out, "y", label.box.centre.y + baseline_drop);
  colour(out, label.ink);
  out += " fill=\"currentColor\">";
  for (const auto& piece : label.text) {
    if (const auto* words = std::get_if<std::string>(&piece)) {
      append_html(out, *words);
    } else {
      typeset(math, std::get<formula::Expr>(piece), Notation::Svg, SIZE_MAX / 2);
      out += with_accents_inside(std::move(math.text));
    }
  }
  out += "</text>\n";
}

}  // namespace

void write_svg(std::string& out, const document::Figure& figure, bool standalone) {
  out += standalone ? "<svg xmlns=\"http://www.w3.org/2000/svg\"" : "<svg";
  out += fmt::format(R"( role="img" viewBox="0 0 {:.1f} {:.1f}" width="{:.0f}" height="{:.0f}")",
                     figure.width, figure.height, pixels_a_point * figure.width,
                     pixels_a_point * figure.height);
  // Whichever font stands in for Helvetica is scaled to have digits as wide as its.
  out += " style=\"font-size-adjust: ch-width 0.556";
  // On a phone it shrinks only for as long as its labels can be read, and then scrolls.
  out += standalone ? "\"" : fmt::format("; min-width: {:.0f}px\"", 0.85 * figure.width);
  out += fmt::format(R"( fill="none" fill-rule="evenodd" stroke-linejoin="round")"
                     R"( font-family="Helvetica, Arial, 'Liberation Sans', sans-serif")"
                     R"( font-size="{}" text-anchor="middle">)",
                     document::Label::font_size);
  spell(out, "\n<title>#</title>\n", [&] { append_html(out, figure.description); });
  if (standalone) out += "<rect width=\"100%\" height=\"100%\" rx=\"4\" fill=\"#FFFFFF\"/>\n";
  for (const Shape& shape : plain_shapes(figure)) write_shape(out, shape);
  Math math;
  for (const document::Label& label : figure.labels) write_label(out, label, math);
  out += "</svg>\n";
}

}  // namespace gradstep::render
