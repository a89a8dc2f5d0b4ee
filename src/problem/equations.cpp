// A model's equations. A `repeat` is unrolled as text: each {t - 1} is replaced by its number, and
// the spans of what is parsed are then led back to the template in the file.
#include <fmt/format.h>

#include <algorithm>

#include "formula/changed.hpp"
#include "problem/fields.hpp"
#include "problem/limits.hpp"
#include "problem/sections.hpp"
#include "problem/whole.hpp"

namespace gradstep::problem {
namespace {

using formula::Definition;
using formula::Expr;

/// A template with its counters filled in.
class FilledTemplate {
 public:
  FilledTemplate(const Text& pattern, const Bindings& counters) : pattern_(pattern) {
    const std::string& typed = pattern.text;
    for (std::size_t at = 0; at < typed.size();) {
      const std::size_t close = typed[at] == '{' ? typed.find('}', at) : at;
      if (close == std::string::npos)
        throw Error("this { is never closed", part_of(pattern.span, at, 1));
      const Span origin = part_of(pattern.span, at, close + 1 - at);
      if (close == at) {
        text_ += typed[at];
      } else {
        add_subscript(typed.substr(at + 1, close - at - 1), origin, counters);
      }
      origins_.resize(text_.size(), origin);
      at = close + 1;
    }
  }

  Definition parse() const {
    try {
      const Definition parsed = read_equation({text_, span_at(0, text_.size())});
      return {{parsed.name.text, in_file(parsed.name.span)}, in_file(parsed.formula)};
    } catch (Error& error) {
      error.span = in_file(error.span);
      throw;
    }
  }

 private:
  bool ends_in_number() const {
    const std::size_t start = text_.find_last_not_of("0123456789.") + 1;
    if (start == text_.size()) return false;
    return start == 0 ||
           std::string_view(" =+-*/^@([,<>").find(text_[start - 1]) != std::string_view::npos;
  }

  void add_subscript(const std::string& typed, Span origin, const Bindings& counters) {
    if (ends_in_number()) {
      throw Error(fmt::format("{{{}}} would become digits of the number before it", typed), origin,
                  "put * between them");
    }
    const Expr expr = formula::parse(typed, part_of(origin, 1, typed.size()));
    const std::int64_t value = evaluate_whole(expr, counters, origin);
    if (value < 0) {
      throw Error(fmt::format("the subscript {{{}}} is {} when {} is {}", typed, value,
                              counters.back().name, counters.back().value),
                  origin, "a subscript cannot be negative: start the repeat later");
    }
    text_ += std::to_string(value);
  }

  Span in_file(Span span) const {
    if (!span.known() || !pattern_.span.known()) return pattern_.span;
    const auto origin = [&](std::size_t at) { return origins_[std::min(at, origins_.size() - 1)]; };
    const Span first = origin(span.offset),
               last = origin(span.offset + std::max(span.length, 1U) - 1);
    return span_at(first.offset, last.offset + last.length - first.offset);
  }

  Expr in_file(const Expr& expr) const {
    return changed(expr, [&](const Expr& part) {
      return Expr(part->kind, part->text, part->args, in_file(part->span));
    });
  }

  const Text& pattern_;
  std::string text_;
  std::vector<Span> origins_;  ///< Of each byte of the text.
};

class Unroller {
 public:
  void add_all(const Json& json) {
    if (json.is_array() && json.items.empty()) throw wrong_type(json, "one or more equations");
    if (json.is_object() && json.find("repeat") == nullptr) {
      throw wrong_type(json, "a list", R"x(write it like ["z = w*x + b", "yhat = sigmoid(z)"])x");
    }
    for (const Json& item : one_or_many(json)) {
      if (item.is_object()) {
        add_repeat(item);
      } else {
        add_equation(read_text(item));
      }
    }
  }

  std::vector<Definition> equations;

 private:
  void add_equation(const Text& typed) {
    count_towards_limit(typed.text.size(), typed.span);
    equations.push_back(counters_.empty() ? read_equation(typed)
                                          : FilledTemplate(typed, counters_).parse());
  }

  void count_towards_limit(std::size_t bytes, Span span) {
    bytes_ += bytes;
    if (equations.size() < max_equations && rounds_ <= max_equations && bytes_ <= max_formula_bytes)
      return;
    throw Error(fmt::format("a model may unroll to at most {} equations and {} characters",
                            max_equations, max_formula_bytes),
                span);
  }

  /// An inner repeat's bound may be a formula in the outer counters.
  std::int64_t read_bound(const Json& json) {
    if (counters_.empty() || decimal_in(json)) return read_whole(json, 0, max_steps);
    Text typed = read_text(json);
    count_towards_limit(typed.text.size(), typed.span);
    std::ranges::replace(typed.text, '{', '(');
    std::ranges::replace(typed.text, '}', ')');
    return evaluate_whole(formula::parse(typed.text, typed.span), counters_, typed.span);
  }

  void add_repeat(const Json& json) {
    constexpr std::string_view where = "a repeat";
    require_keys(json, repeat_keys, where);
    const Text counter = read_name(read_text(required_member(json, "repeat", where)));
    if (std::ranges::count(counters_, counter.text, &Binding::name) > 0) {
      throw Error(fmt::format("an outer repeat counts with {} already", counter.text), counter.span,
                  "give this counter another name");
    }
    const Json* from = json.find("from");
    const Json& to = required_member(json, "to", where);
    const Json& body = required_member(json, "equations", where);
    const std::int64_t first = from != nullptr ? read_bound(*from) : 1;
    const std::int64_t last = read_bound(to);
    // "From 3 to 1" counts down, but "from 1 to t - 1" is empty when t is 1.
    const bool falls = first > last && from != nullptr && decimal_in(*from) && decimal_in(to);
    const std::int64_t rounds =
        falls ? first - last + 1 : std::max<std::int64_t>(last - first + 1, 0);
    rounds_ += rounds;
    count_towards_limit(1, to.span);
    counters_.push_back({counter.text});
    for (std::int64_t round = 0; round < rounds; ++round) {
      counters_.back().value = falls ? first - round : first + round;
      add_all(body);
    }
    counters_.pop_back();
  }

  Bindings counters_;
  std::size_t rounds_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

std::vector<Definition> read_equations(const Json& json) {
  Unroller unroller;
  unroller.add_all(json);
  if (unroller.equations.empty()) throw Error("the repeats make no equation", json.span);
  return std::move(unroller.equations);
}

}  // namespace gradstep::problem
