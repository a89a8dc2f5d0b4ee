// Moodle XML. One number is a numerical question, one set of options a multichoice question, and
// anything more a cloze question, whose gaps stand in its text.
#include <fmt/core.h>

#include <algorithm>

#include "export/exam.hpp"
#include "export/exam_wording.hpp"
#include "generate/margins.hpp"
#include "solution/entries.hpp"
#include "solution/solution.hpp"

namespace gradstep::exporting {
namespace {

using generate::decimal_text;
using generate::Gap;
using generate::Item;
using generate::Option;
using generate::Part;
using generate::Target;

/// Moodle holds numbers as doubles.
constexpr double smallest_double = 1e-300;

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

/// Moodle decodes references once when it reads a gap, so the HTML's own need a second layer.
std::string in_gap(std::string_view html) {
  return hidden(html, "&{}~#\\");
}

/// In a question's text, "{1:NUMERICAL:...}" and "{#1}" are gaps, and so is a row of underscores.
std::string outside_gaps(std::string_view html) {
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

/// A slash would start a subcategory.
std::string category_name(std::string_view name) {
  std::string out;
  for (const char c : name) out.append(c == '/' ? 2 : 1, c);
  return out;
}

class QuestionWriter {
 public:
  explicit QuestionWriter(const Item& item) : item_(item) {}

  std::string write(std::string_view name) {
    const Part& first = item_.parts[0];
    std::string_view type = "cloze";
    if (item_.parts.size() > 1 || first.gaps.size() > 1 || first.answer.entries.empty()) {
      for (std::size_t i = 0; i < item_.parts.size(); ++i) add_cloze_part(i);
    } else if (first.gaps.empty() || !first.gaps[0].options.empty()) {
      type = "multichoice";
      add_options(first.gaps.empty() ? first.options : first.gaps[0].options, first);
    } else {
      type = "numerical";
      add_targets(first.gaps[0], first);
    }
    return fmt::format(
        "<question type=\"{}\">\n<name><text>{}</text></name>\n{}\n{}\n{}</question>\n", type,
        xml_text(name), html_element("questiontext", outside_gaps(statement_html(item_)) + asks_),
        html_element("generalfeedback", key_html(item_)), answers_);
  }

 private:
  void add_wording(const Part& part, const std::string& letter = {}) {
    asks_ += "<p>" + letter + outside_gaps(prose_html(part.wording)) + "</p>";
  }

  void add_answer(bool is_right, std::string_view text, const document::Prose& explanation,
                  std::string_view more = {}) {
    answers_ +=
        fmt::format("<answer fraction=\"{}\"{}><text>{}</text>{}{}</answer>\n", is_right ? 100 : 0,
                    more.empty() ? " format=\"html\"" : "", xml_text(text), more,
                    html_element("feedback", explanation_html(item_, explanation)));
  }

  void add_options(std::span<const Option> options, const Part& part) {
    add_wording(part);
    answers_ +=
        "<single>true</single>\n<shuffleanswers>false</shuffleanswers>\n<answernumbering>ABCD</"
        "answernumbering>\n";
    for (const Option& option : options)
      add_answer(option.is_right, prose_html(value_of(option, part.answer.shape)),
                 option.explanation);
  }

  /// The first answer that matches counts, so the right one leads.
  void add_targets(const Gap& gap, const Part& part) {
    add_wording(part);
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
    std::string gap = "{1:MULTICHOICE_V:";
    for (const Option& option : options) {
      gap += fmt::format("{}{}{}{}", &option == options.data() ? "" : "~",
                         option.is_right ? "=" : "%0%", in_gap(prose_html(value_of(option, shape))),
                         feedback(option.explanation));
    }
    return gap + "}";
  }

  std::string entry_gap(const Gap& gap) const {
    if (!gap.options.empty()) return choice_gap(gap.options, {});
    const auto range = [](const Target& target) {
      return decimal_text(target.value) + ":" + decimal_text(target.tolerance);
    };
    std::string text = "{1:NUMERICAL:=" + range(gap.right);
    for (const Target& slip : gap.slips) text += "~%0%" + range(slip) + feedback(slip.explanation);
    return text.append(padding) + "}";
  }

  /// A tensor's gaps stand as its entries do, a row for each run of its last index.
  void add_cloze_part(std::size_t place) {
    const Part& part = item_.parts[place];
    const number::Shape& shape = part.answer.shape;
    add_wording(part, item_.parts.size() > 1 ? solution::letter_of_ask(place) + " " : "");
    if (!part.options.empty()) asks_ += "<div>" + choice_gap(part.options, shape) + "</div>";
    for (std::size_t i = 0; i < part.gaps.size(); ++i) {
      const std::size_t width = shape.empty() ? 1 : shape.back();
      asks_ += i % width == 0 ? "<div>" : " &#8195;";
      if (part.gaps.size() > 1) asks_ += solution::index_of(shape, i) + "&#160;";
      asks_ += entry_gap(part.gaps[i]);
      if ((i + 1) % width == 0) asks_ += "</div>";
    }
  }

  const Item& item_;
  std::string asks_;     ///< HTML, after the statement.
  std::string answers_;  ///< XML, after the question's text.
};

}  // namespace

void write_moodle(const Sink& sink, generate::Exam& exam, generate::ItemStyle items) {
  items.gaps = true;
  items.smallest_typed = smallest_double;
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
      out += QuestionWriter(exam.item(problem, variant, items)).write(title);
      sink(std::exchange(out, {}));
    }
  }
  sink("</quiz>\n");
}

}  // namespace gradstep::exporting
