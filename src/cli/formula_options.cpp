// The options are written out as a problem file, so the loader checks them as it checks any file.
#include "cli/formula_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "catalog/optimizers.hpp"

namespace gradstep::cli {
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
    throw Error("--loss needs a starting value for each parameter", {}, "add, say, --start w=0");
  }
  std::vector<std::string> members;
  for (const std::string& start : starts) {
    for (const std::string_view part : split_assignments(start)) {
      const std::size_t equals = part.find('=');
      if (equals == std::string_view::npos) {
        throw Error(fmt::format("--start takes NAME=VALUE, not {}", in_quotes(start)), {},
                    "write, say, --start w=0.5");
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
      {{"--loss", "FORMULA", "Minimise this formula, in place of a problem file", &loss_},
       {"--start", "NAME=VALUE", "With --loss: a starting value; may be repeated", &starts_},
       {"--rate", "RATE", "With --loss: the learning rate", &rate_},
       {"--steps", "N", "With --loss: the number of steps (default 1)", WholeNumber{&steps_, 1}},
       {"--optimizer", "NAME", "With --loss: the optimizer (default gd)", &optimizer_},
       {"--convention", "NAME", "With --loss: whose equations the optimizer uses", &convention_}});
}

std::string FormulaOptions::optimizer_text() const {
  if (rate_.empty() && (optimizer_.empty() || needs_rate(optimizer_, convention_))) {
    throw Error("taking steps needs a learning rate", {}, "add, say, --rate 0.1");
  }
  std::vector<std::string> members{member("name", optimizer_.empty() ? "gd" : optimizer_)};
  if (!convention_.empty()) members.push_back(member("convention", convention_));
  if (!rate_.empty()) members.push_back(member("learning_rate", rate_));
  return fmt::format("{{{}}}", fmt::join(members, ", "));
}

std::string FormulaOptions::problem_text() const {
  std::string text =
      fmt::format("{{{},\n \"parameters\": {}", member("loss", loss_), parameters_text(starts_));
  if (updates()) text += ",\n \"optimizer\": " + optimizer_text();
  if (steps_) text += fmt::format(",\n \"steps\": {}", *steps_);
  return text + "}";
}

bool FormulaOptions::updates() const {
  return steps_ || !rate_.empty() || !optimizer_.empty() || !convention_.empty();
}

std::vector<Input> FormulaOptions::inputs(const std::vector<std::string>& paths) const {
  if (paths.empty() && !loss_.empty()) {
    return {{Input::Kind::Text, "<command line>", problem_text()}};
  }
  if (paths.empty()) {
    throw Error("no problem was given", {},
                "name a file, or - for standard input, or give a formula with --loss");
  }
  if (!loss_.empty() || !starts_.empty() || updates()) {
    throw Error(
        fmt::format("--loss, --start, --rate, --steps, --optimizer and --convention make a problem "
                    "without a file, but {} names one",
                    in_quotes(paths.front())),
        {}, "to change a file's number, write, say, --set learning_rate=0.1");
  }
  return expand_inputs(paths);
}

Input FormulaOptions::one_input(const std::string& path) const {
  const std::vector<Input> found =
      inputs(path.empty() ? std::vector<std::string>{} : std::vector{path});
  if (found.size() > 1) throw holds_several(path);
  return found.front();
}

}  // namespace gradstep::cli
