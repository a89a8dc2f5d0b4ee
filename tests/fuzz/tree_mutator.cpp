// Few changes to bytes leave valid JSON, so most mutations of a problem or a request edit its tree.
#include <algorithm>
#include <random>
#include <vector>

#include "base/json.hpp"
#include "catalog/functions.hpp"
#include "fuzzing.hpp"
#include "problem/keys.hpp"

using namespace gradstep;

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

namespace {

class TreeMutator {
 public:
  explicit TreeMutator(unsigned seed) : random_(seed) {}

  void mutate(Json& root) {
    collect(root);
    Json& target = *pick(nodes_);
    Json other = *pick(nodes_);
    switch (random_() % 6) {
      case 0:
        if (!target.items.empty()) target.items.erase(target.items.begin() + place_in(target));
        break;
      case 1:
        other.key.text = pick(pick(key_lists)).name;
        target.items.push_back(std::move(other));
        break;
      case 2: replace(target, std::move(other)); break;
      case 3: replace(target, parse_json(pick(odd_values))); break;
      case 4: replace(target, {Json::Type::String, formula_around(target, other)}); break;
      default: mutate_text(target.is_string() ? target.text : target.key.text);
    }
  }

  /// Gives `root` one member of another problem.
  void graft(Json& root, const Json& donor) {
    if (!root.is_object() || donor.items.empty()) return;
    const Json& member = pick(donor.items);
    root.set(member.key.text, member);
  }

 private:
  static constexpr std::string_view odd_values[] = {
      "0",     "1",   "-1",   "2",     "3",     "0.5",    "1e300",     "1e-300", "1000000",
      "\"n\"", "[1]", "true", "[1,0]", "[[1]]", "\"pi\"", "[[1],[2]]", "{}",     "[[1,2],[3,4]]"};
  static constexpr std::string_view operators[] = {"+", "-", "*", "/", "^", "@", ".*", "<"};
  const std::vector<problem::Keys> key_lists = {problem::problem_keys,   problem::optimizer_keys,
                                                problem::setting_keys(), problem::round_keys,
                                                problem::exam_keys,      problem::layer_kind_keys};

  template <class Range>
  auto pick(const Range& range) -> decltype(range[0]) {
    return range[random_() % std::size(range)];
  }

  std::ptrdiff_t place_in(const Json& json) {
    return static_cast<std::ptrdiff_t>(random_() % json.items.size());
  }

  void collect(Json& json) {
    nodes_.push_back(&json);
    for (Json& item : json.items) {
      if (item.key.text != "command") collect(item);
    }
  }

  static void replace(Json& target, Json value) {
    value.key = target.key;
    target = std::move(value);
  }

  /// Puts the target's formula in a call or an operation, and keeps any "name =" before it.
  std::string formula_around(const Json& target, const Json& other) {
    const std::size_t start = target.text.find('=') + 1;
    const std::string old = target.text.substr(start);
    const std::string operand = other.key.text.empty() ? other.text : other.key.text;
    std::string text = target.text.substr(0, start);
    if (random_() % 2 == 0) return text.append(old).append(pick(operators)).append(operand);
    text.append(pick(catalog::functions()).name()).append("(").append(old);
    return text.append(random_() % 3 == 0 ? "," + operand : "").append(")");
  }

  static void mutate_text(std::string& text) {
    std::vector<std::uint8_t> bytes(text.begin(), text.end());
    bytes.resize(text.size() + 32);
    bytes.resize(LLVMFuzzerMutate(bytes.data(), text.size(), bytes.size()));
    text.assign(bytes.begin(), bytes.end());
  }

  std::minstd_rand random_;
  std::vector<Json*> nodes_;
};

std::size_t store(const Json& root, std::uint8_t* out, std::size_t room) {
  const std::string text = write_json(root);
  return std::copy_n(text.begin(), std::min(text.size(), room), out) - out;
}

Json tree_of(const std::uint8_t* data, std::size_t size) {
  return parse_json(fuzzing::source_from(data, size).text);
}

}  // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
  if (seed % 8 == 0) return LLVMFuzzerMutate(data, size, room);
  try {
    Json root = tree_of(data, size);
    TreeMutator(seed).mutate(root);
    return store(root, data, room);
  } catch (const Error&) {
    return LLVMFuzzerMutate(data, size, room);
  }
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                                 const std::uint8_t* second,
                                                 std::size_t second_size, std::uint8_t* out,
                                                 std::size_t room, unsigned seed) {
  try {
    Json root = tree_of(first, first_size);
    TreeMutator(seed).graft(root, tree_of(second, second_size));
    return store(root, out, room);
  } catch (const Error&) {
    return 0;
  }
}
