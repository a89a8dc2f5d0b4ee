// Sorting things into groups of like ones.
#pragma once

#include <algorithm>
#include <vector>

namespace gradstep {

/// The groups come in the order of their first members, and the members in the order of `items`.
template <class Item, class Alike>
std::vector<std::vector<Item>> grouped(const std::vector<Item>& items, const Alike& are_alike) {
  std::vector<std::vector<Item>> groups;
  for (const Item& item : items) {
    const auto group = std::ranges::find_if(
        groups, [&](const auto& known) { return are_alike(known.front(), item); });
    (group != groups.end() ? *group : groups.emplace_back()).push_back(item);
  }
  return groups;
}

}  // namespace gradstep
