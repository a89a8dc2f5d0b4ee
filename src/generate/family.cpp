#include "generate/family.hpp"

#include "problem/overrides.hpp"

namespace gradstep::generate {

Plans::Plans(std::shared_ptr<const problem::Structure> planned,
             std::span<const problem::Ask> requirements)
    : structure(std::move(planned)),
      screen(*structure, requirements),
      answers(structure, {.working = false, .document = false}) {}

Family::Family(const Source& source, Folder folder, const problem::Overrides& overrides)
    : folder_(std::move(folder)), original_(problem::load(source, folder_, overrides)) {
  Json root = parse_json(source.text);
  problem::apply_overrides(root, overrides);
  space_ = std::make_unique<Space>(std::move(root));
}

Variant Family::variant(const Draw& draw) {
  const Json& tree = space_->problem(draw);
  const Source source{"", write_json(tree)};
  Variant variant;
  variant.plans = known_.find(source.text, variant.problem);
  if (variant.plans) {
    variant.problem.structure = variant.plans->structure;
    return variant;
  }
  // The tree's spans point into the user's file, so the structure comes from it, not from the text.
  variant.problem = problem::load_tree(tree, folder_);
  variant.plans = std::make_shared<Plans>(variant.problem.structure, space_->requirements());
  variant.is_newly_planned = true;
  known_.add(source.text, problem::ProblemTemplate::load(source, folder_), variant.plans);
  return variant;
}

std::string Family::line(const Draw& draw, const std::string& dataset_path) {
  const Json& tree = space_->problem(draw);
  if (dataset_path.empty()) return write_json(tree);
  Json moved = tree;
  problem::set_at(moved, {"dataset", "csv"}, {Json::Type::String, dataset_path});
  return write_json(moved);
}

}  // namespace gradstep::generate
