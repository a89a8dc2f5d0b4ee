#include "generate/family.hpp"

#include <algorithm>

#include "formula/print.hpp"
#include "generate/record.hpp"
#include "problem/overrides.hpp"

namespace gradstep::generate {

Plans::Plans(std::shared_ptr<const problem::Structure> planned,
             std::span<const problem::Ask> requirements)
    : structure(std::move(planned)), answers(structure, {.working = false, .document = false}) {
  if (!structure->has_letters()) screen_.emplace(*structure, requirements);
}

Findings Plans::examine(const problem::Problem& problem) {
  return screen_ ? screen_->examine(problem) : Findings();
}

bool Plans::has_part_on_kink(const problem::Problem& problem) {
  if (!screen_ || !structure->wording) return false;
  return std::ranges::any_of(structure->wording->parts, [&](const problem::Part& part) {
    if (!part.changed) return false;
    const std::span<const problem::Ask> no_requirements;
    Screen& screen =
        part_screens_.try_emplace(part.changed.get(), *part.changed, no_requirements).first->second;
    return screen.examine({part.changed, problem.numbers}).on_kink;
  });
}

std::optional<std::string> answers_of(const Variant& variant) {
  std::string text;
  try {
    for (const solution::Answer& answer : variant.plans->answers.solve(variant.problem).answers) {
      for (const solution::Entry& entry : answer.entries) (text += entry.printed.text) += ' ';
      if (answer.entries.empty() && answer.formula) text += formula::print(answer.formula);
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return text;
}

Family::Family(Json tree, Folder folder, const problem::Overrides& overrides)
    : folder_(std::move(folder)),
      original_(problem::load_tree(tree, folder_, overrides)),
      tree_(std::move(tree)) {
  problem::apply_overrides(tree_, overrides);
  space_ = std::make_unique<Space>(tree_);
}

/// Where sizes vary, each variant is a structure of its own, and its plans take about a megabyte.
void Family::note_use(const std::shared_ptr<Plans>& plans) {
  constexpr std::size_t most_at_work = 12;
  if (std::ranges::any_of(at_work_, [&](const auto& each) { return each.lock() == plans; })) return;
  at_work_.push_back(plans);
  if (at_work_.size() <= most_at_work) return;
  if (const std::shared_ptr<Plans> oldest = at_work_.front().lock()) {
    oldest->slips.clear();
    oldest->common_slips.reset();
    oldest->question.reset();
    oldest->key.reset();
  }
  at_work_.pop_front();
}

Variant Family::variant(const Draw& draw) {
  const Json& tree = space_->problem(draw);
  const Source source{"", write_json(tree)};
  Variant variant;
  variant.plans = known_.find(source.text, variant.problem);
  if (variant.plans) {
    variant.problem.structure = variant.plans->structure;
    note_use(variant.plans);
    return variant;
  }
  // The tree's spans point into the user's file, so the structure comes from it, not from the text.
  variant.problem = problem::load_tree(tree, folder_);
  variant.plans = std::make_shared<Plans>(variant.problem.structure, space_->requirements());
  variant.is_newly_planned = true;
  note_use(variant.plans);
  known_.add(source.text, problem::ProblemTemplate::load(source, folder_), variant.plans);
  return variant;
}

std::optional<Variant> Family::variant_if_sound(const Draw& draw) {
  try {
    return variant(draw);
  } catch (const Error&) {
    if (!original_.structure->architecture) throw;
    return std::nullopt;
  }
}

std::optional<std::string> Family::answers_to(const Draw& draw) {
  const std::optional<Variant> drawn = variant_if_sound(draw);
  return drawn ? answers_of(*drawn) : std::nullopt;
}

bool Family::is_among(const Draw& draw, const std::set<std::string>& numbers) {
  return !numbers.empty() && numbers.contains(numbers_of(space_->problem(draw)));
}

std::string Family::line(const Draw& draw, const std::string& dataset_path) {
  const Json& tree = space_->problem(draw);
  if (dataset_path.empty()) return write_json(tree);
  Json moved = tree;
  problem::set_at(moved, {"dataset", "csv"}, {Json::Type::String, dataset_path});
  return write_json(moved);
}

}  // namespace gradstep::generate
