// Every key that a problem file may hold. The loader, --set and the JSON Schema all read these.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gradstep::problem {

struct Key {
  std::string_view name;
  std::string_view type;  ///< A definition in the schema.
  std::string_view description;
};

using Keys = std::span<const Key>;

extern const Keys problem_keys;
extern const Keys optimizer_keys;  ///< An optimizer's other keys are settings.
extern const Keys part_keys;
extern const Keys exam_keys;  ///< Of an exam file, which gathers problems.
extern const Keys repeat_keys;
extern const Keys dataset_keys;
extern const Keys kinks_keys;
extern const Keys round_keys;
extern const Keys range_keys;  ///< Of a range in `vary`.
extern const Keys architecture_keys;
extern const Keys layer_kind_keys;  ///< A layer has one of these.
extern const Keys layer_option_keys;

/// The settings and the state of the built-in optimizers.
Keys setting_keys();
Keys state_keys();

/// The words that a key takes, with the default first.
using Words = std::span<const std::string_view>;

extern const Words layout_words;
extern const Words reduction_words;
extern const Words delta_words;
extern const Words ties_words;  ///< In the order of number::Ties.
extern const Words paper_words;
extern const Words missing_words;
extern const Words padding_words;
extern const Words convention_words;  ///< Of an architecture.

bool has_key(Keys keys, std::string_view name);
std::vector<std::string> names_of(Keys keys);

}  // namespace gradstep::problem
