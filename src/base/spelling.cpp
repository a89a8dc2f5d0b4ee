#include "base/spelling.hpp"

#include <algorithm>
#include <numeric>

#include "base/text.hpp"

namespace gradstep {
namespace {

bool is_separator(char c) {
  return c == ' ' || c == '-' || c == '_';
}

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn a into b.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, replaced});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

constexpr std::size_t far = SIZE_MAX;

/// One slip is allowed for each three letters. A name cut short or run on is a worse match.
std::size_t remoteness(std::string_view typed, std::string_view known) {
  const std::size_t shorter = std::min(typed.size(), known.size());
  const std::size_t longer = std::max(typed.size(), known.size());
  const std::size_t allowed = std::min<std::size_t>((longer + 1) / 3, 3);
  if (longer - shorter <= allowed) {
    const std::size_t distance = edit_distance(typed, known);
    if (distance <= allowed) return distance;
  }
  const bool shares_start = shorter >= 3 && typed.substr(0, shorter) == known.substr(0, shorter);
  const bool shares_end = shorter >= 4 && (typed.ends_with(known) || known.ends_with(typed));
  return shares_start || shares_end ? 3 + longer - shorter : far;
}

}  // namespace

std::string folded(std::string_view name) {
  std::string letters;
  for (const char c : name) {
    if (!is_separator(c)) letters += to_lower(c);
  }
  return letters;
}

bool same_name(std::string_view typed, std::string_view known) {
  for (std::size_t i = 0, j = 0;; ++i, ++j) {
    while (i < typed.size() && is_separator(typed[i])) ++i;
    while (j < known.size() && is_separator(known[j])) ++j;
    if (i == typed.size() || j == known.size()) return i == typed.size() && j == known.size();
    if (to_lower(typed[i]) != to_lower(known[j])) return false;
  }
}

bool lists(std::string_view words, std::string_view word) {
  return std::ranges::any_of(split(words),
                             [word](std::string_view each) { return same_name(word, each); });
}

std::string did_you_mean(std::string_view typed, const std::vector<std::string>& known,
                         const std::string& otherwise) {
  const std::string letters = folded(typed);
  const std::string* nearest = nullptr;
  std::size_t least = far;
  for (const std::string& name : known) {
    const std::size_t distance = remoteness(letters, folded(name));
    if (distance < least && name != typed) {
      least = distance;
      nearest = &name;
    }
  }
  return nearest != nullptr ? "did you mean \"" + *nearest + "\"?" : otherwise;
}

std::string suggest(std::string_view typed, const std::vector<std::string>& known) {
  constexpr std::size_t most_listed = 12;
  std::string hint = did_you_mean(typed, known);
  if (!hint.empty() || known.empty() || known.size() > most_listed) return hint;
  std::vector<std::string> choices;
  choices.reserve(known.size());
  for (const std::string& name : known) choices.push_back(in_quotes(name));
  return "choose " + list_words(choices, "or");
}

std::string list_words(const std::vector<std::string>& words, std::string_view joiner) {
  std::string list;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) list += i + 1 < words.size() ? ", " : " " + std::string(joiner) + " ";
    list += words[i];
  }
  return list;
}

std::string list_few(std::vector<std::string> words, std::size_t most) {
  if (const std::size_t count = words.size(); count > most) {
    words.resize(most);
    words.push_back(std::to_string(count - most) + " more");
  }
  return list_words(words);
}

}  // namespace gradstep
