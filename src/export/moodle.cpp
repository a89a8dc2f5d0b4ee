// Moodle XML. One number is a numerical question, one set of options a multichoice question, and
// anything more a cloze question, whose gaps stand in its text.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "export/exam.hpp"
#include "export/exam_wording.hpp"
#include "generate/margins.hpp"
#include "render/spellings.hpp"
#include "solution/entries.hpp"
#include "solution/solution.hpp"

namespace gradstep::exporting {
namespace {

using generate::Asked;
using generate::decimal_text;
using generate::Gap;
using generate::Item;
using generate::Option;
using generate::Part;
using generate::Target;

/// Moodle keeps 14 digits of a key, and adds at least 1e-28 to every tolerance.
constexpr generate::SiteArithmetic moodle_arithmetic{.significant = 14, .smallest = 1e-20};
constexpr std::size_t longest_name = 255;

/// What Moodle turns into icons by default.
constexpr std::string_view emoticons =
    "(h) (heart) (y) (n) (martin) :-) :) :-D ;-) :-/ V-. :-P :-p B-) ^-) 8-) :o) :-( :( 8-. :-I "
    ":-X 8-o P-| 8-[ xx-P |-. }-]";

/// A gap is as wide as its longest answer, so this one hides how long the right one is.
constexpr std::string_view padding = "~%0%-987654321.0123";

/// With each of the `special` characters as a character reference.
std::string hidden(std::string_view html, std::string_view special) {
  std::string out;
  for (const char c : html) {
    if (special.find(c) == std::string_view::npos) {
      out += c;
    } else {
      out += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return out;
}

/// Moodle's filters rewrite HTML as it is shown. The one for emoticons skips a "nolink" span, and
/// in mathematics a space hides a face from it. The one for MathJax is upset by a brace in text.
std::string unfiltered(std::string_view html) {
  const std::vector<std::string_view> faces = split(emoticons);
  std::string out;
  bool in_math = false, in_tag = false;
  while (!html.empty()) {
    if (html.starts_with("\\(") || html.starts_with("\\)")) in_math = html[1] == '(';
    if (html[0] == '<' || html[0] == '>') in_tag = html[0] == '<';
    const auto face =
        in_tag || out.ends_with('\\')
            ? faces.end()
            : std::ranges::find_if(faces, [&](auto f) { return html.starts_with(f); });
    const std::string_view piece = face == faces.end() ? html.substr(0, 1) : *face;
    if (face == faces.end()) {
      out += in_math || in_tag ? std::string(piece) : hidden(piece, "{}");
    } else if (in_math) {
      out += fmt::format("{} {}", piece.substr(0, piece.size() - 1), piece.back());
    } else {
      out += fmt::format("<span class=\"nolink\">{}</span>", hidden(piece, "}"));
    }
    html.remove_prefix(piece.size());
  }
  return out;
}

/// Moodle decodes references once when it reads a gap, so the HTML's own need a second layer.
std::string in_gap(std::string_view html) {
  return hidden(unfiltered(html), "&{}~#\\");
}

/// In a question's text, "{1:NUMERICAL:...}" and "{#1}" are gaps, and so is a row of underscores.
std::string outside_gaps(std::string_view written) {
  const std::string shown = unfiltered(written);
  const std::string_view html = shown;
  std::string out;
  for (std::size_t i = 0; i < html.size(); ++i) {
    const std::size_t next = html[i] == '{' ? html.find_first_not_of("0123456789", i + 1) : i;
    const bool may_open =
        next != i && next < html.size() && (html[next] == ':' || html[next] == '#');
    out += hidden(html.substr(i, 1), may_open || html.substr(i, 2) == "__" ? "{_" : "");
  }
  return out;
}

std::string html_element(std::string_view name, std::string_view html) {
  return fmt::format("<{0} format=\"html\"><text>{1}</text></{0}>", name, xml_text(html));
}

std::string shortened_name(std::string name) {
  if (name.size() <= longest_name) return name;
  std::size_t cut = longest_name - 3;
  while (cut > 0 && character_size(std::string_view(name).substr(cut)) == 0) --cut;
  return name.substr(0, cut) + "...";
}

/// A slash would start a subcategory.
std::string category_name(const std::string& name) {
  std::string out;
  for (const char c : shortened_name(name)) out.append(c == '/' ? 2 : 1, c);
  return out;
}

double points_of_gap(const Part& part, const Asked& asked) {
  return part.points / static_cast<double>(part.asks.size()) /
         static_cast<double>(std::max<std::size_t>(asked.gaps.size(), 1));
}

/// A gap's weight is a whole number: its points times the least factor that makes them all whole.
double weight_of_a_point(const Item& item) {
  constexpr int largest = 720;
  for (int factor = 1; factor < largest; ++factor) {
    bool fits = true;
    for (const Part& part : item.parts) {
      for (const Asked& asked : part.asks)
        fits = fits && std::abs(std::remainder(points_of_gap(part, asked) * factor, 1)) < 1e-9;
    }
    if (fits) return factor;
  }
  return largest;
}

class QuestionWriter {
 public:
  /// With `by_points` the gaps weigh as their parts do, and otherwise alike.
  QuestionWriter(const Item& item, bool by_points)
      : item_(item), weight_(by_points ? weight_of_a_point(item) : 0) {}

  /// Nothing where every part is marked by hand.
  std::string write(const std::string& name, const std::string& label) {
    std::vector<const Part*> parts;
    for (const Part& part : item_.parts) {
      if (!part.asks.empty()) parts.push_back(&part);
    }
    if (parts.empty()) return {};
    const Asked& first = parts[0]->asks[0];
    std::string_view type = "cloze";
    if (parts.size() > 1 || parts[0]->asks.size() > 1 || first.gaps.size() > 1 ||
        first.answer.entries.empty()) {
      for (const Part* part : parts) add_cloze_part(*part);
    } else {
      asks_ = outside_gaps(part_html(*parts[0]));
      answers_ = fmt::format("<defaultgrade>{}</defaultgrade>\n", parts[0]->points);
      const bool is_typed = !first.gaps.empty() && first.gaps[0].options.empty();
      type = is_typed ? "numerical" : "multichoice";
      is_typed ? add_targets(first.gaps[0])
               : add_options(first.gaps.empty() ? first.options : first.gaps[0].options, first);
    }
    return fmt::format(
        "<question type=\"{}\">\n<name><text>{}</text></name>\n{}\n{}\n{}</question>\n", type,
        xml_text(shortened_name(name)),
        html_element("questiontext", outside_gaps(statement_html(item_, label)) + asks_),
        html_element("generalfeedback", unfiltered(key_html(item_))), answers_);
  }

 private:
  void add_answer(bool is_right, std::string_view text, const document::Prose& explanation,
                  std::string_view more = {}) {
    answers_ +=
        fmt::format("<answer fraction=\"{}\"{}><text>{}</text>{}{}</answer>\n", is_right ? 100 : 0,
                    more.empty() ? " format=\"html\"" : "", xml_text(text), more,
                    html_element("feedback", unfiltered(explanation_html(item_, explanation))));
  }

  void add_options(std::span<const Option> options, const Asked& asked) {
    answers_ +=
        "<single>true</single>\n<shuffleanswers>false</shuffleanswers>\n<answernumbering>ABCD</"
        "answernumbering>\n";
    for (const Option& option : options)
      add_answer(option.is_right, unfiltered(prose_html(value_of(option, asked.answer.shape))),
                 option.explanation);
  }

  /// The first answer that matches counts, so the right one leads.
  void add_targets(const Gap& gap) {
    const auto add = [&](const Target& target, bool is_right) {
      add_answer(is_right, decimal_text(target.value), target.explanation,
                 fmt::format("<tolerance>{}</tolerance>", decimal_text(target.tolerance)));
    };
    add(gap.right, true);
    for (const Target& slip : gap.slips) add(slip, false);
    add_answer(false, "*", {}, "<tolerance>0</tolerance>");
  }

  std::string feedback(const document::Prose& explanation) const {
    const std::string html = explanation_html(item_, explanation);
    return html.empty() ? "" : "#" + in_gap(html);
  }

  /// Drop-down lists show no mathematics, so these are buttons.
  std::string choice_gap(std::span<const Option> options, const number::Shape& shape) const {
    std::string gap = "MULTICHOICE_V:";
    for (const Option& option : options) {
      gap += fmt::format("{}{}{}{}", &option == options.data() ? "" : "~",
                         option.is_right ? "=" : "%0%", in_gap(prose_html(value_of(option, shape))),
                         feedback(option.explanation));
    }
    return gap;
  }

  std::string entry_gap(const Gap& gap) const {
    if (!gap.options.empty()) return choice_gap(gap.options, {});
    const auto range = [](const Target& target) {
      return decimal_text(target.value) + ":" + decimal_text(target.tolerance);
    };
    std::string text = "NUMERICAL:=" + range(gap.right);
    for (const Target& slip : gap.slips) text += "~%0%" + range(slip) + feedback(slip.explanation);
    return text.append(padding);
  }

  /// A tensor's gaps stand as its entries do, a row for each run of its last index.
  void add_cloze_part(const Part& part) {
    asks_ += outside_gaps(part_html(part));
    for (const Asked& asked : part.asks) {
      const auto add_gap = [&](const std::string& gap) {
        asks_ +=
            fmt::format("{{{:.0f}:{}}}", std::max(points_of_gap(part, asked) * weight_, 1.0), gap);
      };
      const number::Shape& shape = asked.answer.shape;
      if (part.asks.size() > 1) asks_ += "<p>" + outside_gaps(prose_html(asked.name)) + ":</p>";
      if (!asked.options.empty())
        render::spell(asks_, "<div>#</div>", [&] { add_gap(choice_gap(asked.options, shape)); });
      for (std::size_t i = 0; i < asked.gaps.size(); ++i) {
        const std::size_t width = shape.empty() ? 1 : shape.back();
        asks_ += i % width == 0 ? "<div>" : " &#8195;";
        if (asked.gaps.size() > 1) asks_ += solution::index_of(shape, i) + "&#160;";
        add_gap(entry_gap(asked.gaps[i]));
        if ((i + 1) % width == 0) asks_ += "</div>";
      }
    }
  }

  const Item& item_;
  double weight_;
  std::string asks_;     ///< HTML, after the statement.
  std::string answers_;  ///< XML, after the question's text.
};

}  // namespace

void write_moodle(const Sink& sink, generate::Exam& exam, generate::ItemStyle items) {
  items.site = moodle_arithmetic;
  std::string out = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<quiz>\n";
  for (std::size_t problem = 0; problem < exam.problems().size(); ++problem) {
    const std::string name = problem_name(exam, problem);
    const std::string parent =
        exam.title().empty() || exam.title() == name ? "" : category_name(exam.title()) + " / ";
    out += fmt::format(
        "<question "
        "type=\"category\"><category><text>$course$/top/{}</text></category></question>\n",
        xml_text(parent + category_name(name)));
    const std::size_t variants = exam.variants_of(problem);
    for (std::size_t variant = 1; variant <= variants; ++variant) {
      // Padded, the names sort in order.
      const std::string title =
          fmt::format("Variant {:0{}}. {}", variant, std::to_string(variants).size(), name);
      const Item item = exam.item(problem, variant, items);
      out += QuestionWriter(item, item.has_points || exam.settings.is_exam_file)
                 .write(title, generate::quiz_label(problem + 1, variant));
      sink(std::exchange(out, {}));
    }
  }
  sink("</quiz>\n");
}

}  // namespace gradstep::exporting
