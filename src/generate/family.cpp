#include "generate/family.hpp"

#include "problem/overrides.hpp"

namespace gradstep::generate {
namespace {

constexpr std::size_t most_structures_kept = 32;

}  // namespace

Plans::Plans(std::shared_ptr<const problem::Structure> planned,
             std::span<const problem::Ask> requirements)
    : structure(std::move(planned)),
      screen(*structure, requirements),
      answers(structure, {.working = false, .document = false}) {}

Family::Family(const Source& source, std::filesystem::path folder,
               const problem::Overrides& overrides)
    : folder_(std::move(folder)), original_(problem::load(source, folder_, overrides)) {
  Json root = parse_json(source.text);
  problem::apply_overrides(root, overrides);
  space_ = std::make_unique<Space>(std::move(root));
}

Variant Family::variant(const Draw& draw) {
  const Json& tree = space_->problem(draw);
  const Source source{"", write_json(tree)};
  Variant variant;
  for (const Known& known : known_) {
    if (!known.pattern.match(source.text, variant.problem)) continue;
    variant.plans = known.plans;
    variant.problem.structure = known.plans->structure;
    return variant;
  }
  // The tree's spans point into the user's file, so the structure comes from it, not from the text.
  variant.problem = problem::load_tree(tree, folder_);
  variant.plans = std::make_shared<Plans>(variant.problem.structure, space_->requirements());
  variant.is_newly_planned = true;
  if (known_.size() == most_structures_kept) known_.pop_front();
  known_.push_back({problem::Pattern::load(source, folder_), variant.plans});
  return variant;
}

std::string Family::line(const Draw& draw,
                         const std::optional<std::filesystem::path>& destination) {
  namespace fs = std::filesystem;
  const Json& tree = space_->problem(draw);
  const std::optional<problem::Dataset>& dataset = original_.structure->dataset;
  if (!dataset) return write_json(tree);
  fs::path csv = fs::weakly_canonical(fs::absolute(folder_ / dataset->file));
  if (destination) csv = fs::proximate(csv, fs::absolute(*destination / "."));
  Json moved = tree;
  problem::set_at(moved, {"dataset", "csv"}, {Json::Type::String, csv.string()});
  return write_json(moved);
}

}  // namespace gradstep::generate
