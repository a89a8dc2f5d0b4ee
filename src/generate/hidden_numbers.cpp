#include "generate/hidden_numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "generate/targets.hpp"

namespace gradstep::generate {
namespace {

/// The keys of a problem whose values each generated block shows.
constexpr std::pair<std::string_view, std::string_view> keys_shown[] = {
    {"model", "neuron layers first_layer layout functions architecture"},
    {"figure", "architecture"},
    {"data", "data test"},
    {"loss", "loss reduction penalty"},
    {"given", "given parameters assume gradients steps_done"},
    {"rule", "optimizer steps epochs batch_size until"},
    {"conventions", "kinks"}};

/// The entries of a problem's tree that its texts show.
class ShownEntries {
 public:
  ShownEntries(Json& root, const problem::Wording& wording) : root_(root) {
    add_value(root.find("round"));
    add_blocks(*wording.text, nullptr);
    for (std::size_t i = 0; i < wording.parts.size(); ++i)
      add_blocks(wording.parts[i].text, root.find("parts")->items[i].find("set"));
  }

  bool has_all_of(Json& value) const {
    return std::ranges::all_of(entries_of(value),
                               [&](Json* entry) { return shown_.contains(entry); });
  }

 private:
  void add_value(Json* value) {
    if (value != nullptr)
      std::ranges::copy(entries_of(*value), std::inserter(shown_, shown_.end()));
  }

  /// A part that sets a value shows that one, and not the problem's.
  void add_blocks(const problem::Markup& markup, const Json* changes) {
    for (const problem::Passage& passage : markup) {
      for (const auto& [block, keys] : keys_shown) {
        if (passage.label.text != block) continue;
        for (const std::string_view key : split(keys)) add_value(root_.find(key));
      }
      for (const problem::TextRun& run : passage.runs) {
        if (run.math) add_quoted(run.math, changes);
      }
    }
  }

  void add_quoted(const formula::Expr& math, const Json* changes) {
    for (const formula::Expr& argument : math->args) add_quoted(argument, changes);
    const std::optional<Text> name = problem::placeholder_name(math);
    if (!name || (changes != nullptr && changes->find(name->text) != nullptr)) return;
    try {
      for (Json* value : targets_of(root_, *name)) add_value(value);
    } catch (const Error&) {
      return;  // It is a default or a title, which does not vary.
    }
  }

  Json& root_;
  std::set<const Json*> shown_;
};

}  // namespace

void refuse_hidden_numbers(Family& family, const Draw& fair) {
  constexpr int tries = 12;
  const problem::Wording* wording = family.original().structure->wording.get();
  if (wording == nullptr || !wording->text) return;
  Space& space = family.space();
  const ShownEntries shown(space.problem(fair), *wording);
  std::vector<std::size_t> hidden;
  for (std::size_t slot = 0; slot < space.slots().size(); ++slot) {
    if (!shown.has_all_of(*space.slots()[slot].value)) hidden.push_back(slot);
  }
  // An answer needs a number if changing that alone changes it, here or in some other variant.
  Random random(0);
  for (int round = 0; round < tries && !hidden.empty(); ++round) {
    const Draw start = round < tries / 2 ? fair : space.draw(random), other = space.draw(random);
    const std::optional<std::string> before = family.answers_to(start);
    for (std::size_t i = 0; before && i < hidden.size(); ++i) {
      Draw changed = start;
      changed[hidden[i]] = other[hidden[i]];
      if (family.answers_to(changed).value_or(*before) == *before) continue;
      const Text& name = space.slots()[hidden[i]].name;
      throw Error(fmt::format("{} varies and an answer needs it, but the question never shows it",
                              name.text),
                  name.span, fmt::format("put {{{{{}}}}} in \"text\"", name.text));
    }
  }
}

}  // namespace gradstep::generate
