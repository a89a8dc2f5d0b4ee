#include "generate/space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "formula/search.hpp"
#include "generate/targets.hpp"
#include "problem/fields.hpp"
#include "problem/load.hpp"

namespace gradstep::generate {
namespace {

std::vector<problem::Ask> read_requirements(const Json* json) {
  std::vector<problem::Ask> asks;
  if (json == nullptr) return asks;
  for (const Json& item : problem::one_or_many(*json)) {
    const Text typed = problem::read_text(item);
    asks.push_back(problem::parse_ask(typed.text, typed.span));
    if (!holds(asks.back().formula, formula::Kind::Compare))
      throw Error("a requirement is a comparison", typed.span, R"(write it like "abs(z) < 3")");
  }
  return asks;
}

}  // namespace

Space::Space(Json root)
    : root_(std::move(root)), requirements_(read_requirements(root_.find("require"))) {
  Json vary{Json::Type::Object};
  if (const Json* json = root_.find("vary")) {
    if (problem::members_of(*json, R"({"x": [1, 2, 3]})").empty())
      throw problem::wrong_type(*json, "one or more names with their values");
    vary = *json;
    span_ = vary.key.span;
  }
  root_.erase("vary");
  root_.erase("require");
  // Making room moves the tree's parts, so all of it comes before any pointer is kept.
  for (const Json& member : vary.items) make_room(root_, member.key);
  std::set<const Json*> taken;
  for (const Json& member : vary.items) {
    choices_.emplace_back(member);
    varies_method_ = varies_method_ || names_method(root_, member.key);
    for (Json* target : targets_of(root_, member.key)) {
      for (Json* entry : entries_of(*target)) {
        if (!taken.insert(entry).second)
          throw Error(fmt::format("{} is varied twice", member.key.text), member.key.span,
                      "keep one of them");
        if (!choices_.back().are_tensors()) add_slot(*entry, member.key);
      }
      if (choices_.back().are_tensors()) add_slot(*target, member.key);
    }
  }
}

void Space::add_slot(Json& value, const Text& name) {
  if (slots_.size() == max_varied_entries)
    throw Error(fmt::format("at most {} entries can vary", max_varied_entries), name.span);
  slots_.push_back({&value, choices_.size() - 1, name, names_method(root_, name)});
  if (__builtin_mul_overflow(size_, choices_.back().size(), &size_)) size_ = UINT64_MAX;
}

Draw Space::draw(Random& random) const {
  Draw places;
  places.reserve(slots_.size());
  for (const Slot& slot : slots_) places.push_back(random.below(choices_[slot.choices].size()));
  return places;
}

Json& Space::problem(const Draw& draw) {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    Json value = choices_[slots_[i].choices].at(draw[i]);
    value.key = std::move(slots_[i].value->key);
    *slots_[i].value = std::move(value);
  }
  return root_;
}

}  // namespace gradstep::generate
