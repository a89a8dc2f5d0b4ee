// The options are written out as a problem file, so the loader checks them as it checks any file.
#include "api/formula_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "catalog/optimizers.hpp"

namespace gradstep::api {
namespace {

std::string member(std::string_view key, std::string_view value) {
  std::string out;
  append_json_string(out, trim(key));
  out += ": ";
  append_json_string(out, trim(value));
  return out;
}

/// "w=[1,2],b=0" is split at the commas that no bracket holds.
std::vector<std::string_view> split_assignments(std::string_view text) {
  std::vector<std::string_view> parts;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '(' || text[i] == '[') ++depth;
    if (text[i] == ')' || text[i] == ']') --depth;
    if (text[i] != ',' || depth != 0) continue;
    parts.push_back(text.substr(start, i - start));
    start = i + 1;
  }
  parts.push_back(text.substr(start));
  return parts;
}

std::string parameters_text(const std::vector<std::string>& starts) {
  if (starts.empty()) {
    throw Error("`loss` needs a starting value for each parameter", {}, "add, say, `start` w=0");
  }
  std::vector<std::string> members;
  for (const std::string& start : starts) {
    for (const std::string_view part : split_assignments(start)) {
      const std::size_t equals = part.find('=');
      if (equals == std::string_view::npos) {
        throw Error(fmt::format("`start` takes NAME=VALUE, not {}", in_quotes(start)), {},
                    "write, say, `start` w=0.5");
      }
      members.push_back(member(part.substr(0, equals), part.substr(equals + 1)));
    }
  }
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

bool needs_rate(const std::string& optimizer, const std::string& convention) {
  return !catalog::rule_for(catalog::optimizer_named({optimizer}), {convention})
              .default_of("learning_rate");
}

}  // namespace

void FormulaOptions::add_to(OptionList& options) {
  options.insert(
      options.end(),
      {{"--loss", "FORMULA", "Minimise this formula, in place of a problem file", &loss},
       {"--start", "NAME=VALUE", "With --loss: a starting value; may be repeated", &starts},
       {"--rate", "RATE", "With --loss: the learning rate", &rate},
       {"--steps", "N", "With --loss: the number of steps (default 1)", WholeNumber{&steps, 1}},
       {"--optimizer", "NAME", "With --loss: the optimizer (default gd)", &optimizer},
       {"--convention", "NAME", "With --loss: whose equations the optimizer uses", &convention}});
}

std::string FormulaOptions::optimizer_text() const {
  if (rate.empty() && (optimizer.empty() || needs_rate(optimizer, convention))) {
    throw Error("taking steps needs a learning rate", {}, "add, say, `rate` 0.1");
  }
  std::vector<std::string> members{member("name", optimizer.empty() ? "gd" : optimizer)};
  if (!convention.empty()) members.push_back(member("convention", convention));
  if (!rate.empty()) members.push_back(member("learning_rate", rate));
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

std::string FormulaOptions::problem_text() const {
  std::string text =
      fmt::format("{{{},\n \"parameters\": {}", member("loss", loss), parameters_text(starts));
  if (updates()) text += ",\n \"optimizer\": " + optimizer_text();
  if (steps) text += fmt::format(",\n \"steps\": {}", *steps);
  return text + "}";
}

bool FormulaOptions::updates() const {
  return steps || !rate.empty() || !optimizer.empty() || !convention.empty();
}

std::vector<Input> FormulaOptions::inputs(Host& host, const std::vector<std::string>& paths) const {
  if (paths.empty() && !loss.empty()) {
    return {{Input::Kind::Text, "<command line>", problem_text()}};
  }
  if (paths.empty()) {
    throw Error("no problem was given", {},
                "name a file, or - for standard input, or give a formula with `loss`");
  }
  if (!loss.empty() || !starts.empty() || updates()) {
    throw Error(
        fmt::format("`loss`, `start`, `rate`, `steps`, `optimizer` and `convention` make a problem "
                    "without a file, but {} names one",
                    in_quotes(paths.front())),
        {}, "to change a file's number, write, say, `set` learning_rate=0.1");
  }
  return expand_inputs(host, paths);
}

Input FormulaOptions::one_input(Host& host, const std::string& path) const {
  const std::vector<Input> found =
      inputs(host, path.empty() ? std::vector<std::string>{} : std::vector{path});
  if (found.size() > 1) throw holds_several(path);
  return found.front();
}

}  // namespace gradstep::api
