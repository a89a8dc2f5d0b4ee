#include "solve/part_solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "base/text.hpp"

namespace gradstep::solve {
namespace {

using document::Block;
using document::Prose;
using document::Section;
using solution::Options;
using solution::Solution;

/// For the runs that give the parts their answers and wordings; the key comes from others.
Options without_document(Options options) {
  if (options.document) options.working = options.figures = options.sketch = false;
  options.question = options.question || options.document;
  options.document = false;
  return options;
}

/// A text that is the same for two blocks just if they say the same.
struct Fingerprint {
  std::string text;

  void add(const std::string& words) { (text += words) += '\n'; }
  void add(const document::Emphasis& stressed) { add(stressed.words); }
  void add(const formula::Expr& expr) {
    if (!expr) return;
    (text += static_cast<char>(expr->kind)) += expr->text;
    add(expr->args);
  }
  void add(const document::Term& term) { add(term.expr); }
  void add(const document::Paragraph& paragraph) { add(paragraph.text); }
  void add(const document::Calculation& line) { add(line.subject), add(line.terms); }
  void add(const document::Facts& facts) { add(facts.label), add(facts.items), add(facts.remark); }
  void add(const document::Table& table) { add(table.header), add(table.rows); }
  void add(const document::Figure& figure) { add(figure.description); }
  template <class... Kinds>
  void add(const std::variant<Kinds...>& any) {
    std::visit([this](const auto& item) { this->add(item); }, any);
  }
  template <class Item>
  void add(const std::vector<Item>& items) {
    for (const Item& item : items) add(item);
    text += ')';
  }
};

/// Joins the solutions of the parts into one key, without the lines that an earlier part has.
class KeyWriter {
 public:
  explicit KeyWriter(bool with_givens) : with_givens_(with_givens) {}

  void start(const PosedPart& part) {
    sections.push_back({Section::Kind::Part,
                        std::string(trim(part.letter + " " + points_in_words(part.points))),
                        part.opening});
  }

  void add(std::vector<Section> solution) {
    // The parts take the place of the steps as headings, so each stage names its step.
    std::string step;
    std::vector<Block> waiting;
    for (Section& section : solution) {
      if (section.id == Section::Id::Givens && !with_givens_) continue;
      if (section.kind == Section::Kind::Answers) {
        sections.push_back({.kind = Section::Kind::Answers, .blocks = std::move(section.blocks)});
        continue;
      }
      if (section.kind == Section::Kind::Part) step = section.heading;
      std::erase_if(section.blocks, [&](const Block& block) {
        Fingerprint fingerprint{step};
        fingerprint.add(block);
        return !shown_.insert(std::move(fingerprint.text)).second;
      });
      std::ranges::move(section.blocks, std::back_inserter(waiting));
      if (section.kind == Section::Kind::Part || section.blocks.empty()) continue;
      if (section.kind == Section::Kind::Stage && !step.empty())
        section.heading = fmt::format("{} ({})", section.heading, to_lower(step));
      section.blocks = std::exchange(waiting, {});
      section.id = Section::Id::Other;
      sections.push_back(std::move(section));
    }
  }

  std::vector<Section> sections;

 private:
  bool with_givens_;
  std::unordered_set<std::string> shown_;
};

/// Takes the part's answers and words out of the solution that has them.
void fill_part(PosedPart& posed, const problem::Part& part, Solution& solved,
               solution::PartText text) {
  for (std::size_t i = part.first_ask; i < part.first_ask + part.ask_count; ++i) {
    PosedAsk& ask = posed.asks.emplace_back(PosedAsk{std::move(solved.answers[i])});
    if (i >= solved.ask_wordings.size()) continue;
    ask.sentence = std::move(solved.ask_wordings[i]);
    ask.name = std::move(solved.ask_names[i]);
  }
  posed.answer = std::move(text.answer);
  posed.further = std::move(text.text);
  if (auto* first = posed.further.empty()
                        ? nullptr
                        : std::get_if<document::Paragraph>(posed.further.data())) {
    posed.opening = std::move(first->text);
    posed.further.erase(posed.further.begin());
  }
  for (std::size_t i = 0; !part.has_own_text && i < posed.asks.size(); ++i) {
    if (!posed.opening.empty()) posed.opening.emplace_back(" ");
    std::ranges::copy(posed.asks[i].sentence, std::back_inserter(posed.opening));
  }
}

std::vector<Block> list_of_parts(const std::vector<PosedPart>& parts) {
  std::vector<Block> blocks;
  for (const PosedPart& part : parts) {
    Prose opening = part.opening;
    opening.emplace_back(" [" + points_in_words(part.points) + "]");
    blocks.emplace_back(document::Facts{part.letter, {}, std::move(opening), true});
    std::ranges::copy(part.further, std::back_inserter(blocks));
  }
  return blocks;
}

}  // namespace

std::string points_in_words(double points) {
  return fmt::format("{:g} point{}", points, points == 1 ? "" : "s");
}

PartSolver::PartSolver(std::shared_ptr<const problem::Structure> structure, Options options)
    : structure_(std::move(structure)),
      options_(std::move(options)),
      own_(structure_, has_parts() ? without_document(options_) : options_) {}

PartSolver::Results PartSolver::solve_parts(const problem::Problem& problem) {
  Results results{own_.solve(problem)};
  Solution& own = results.own;
  const std::vector<problem::Part> parts = problem::parts_of(*structure_, own.answers.size());
  changed_.resize(parts.size());
  own.part_texts.resize(parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const problem::Part& part = parts[i];
    PosedPart& posed = results.parts.emplace_back(
        PosedPart{{.letter = parts.size() > 1 ? solution::letter_of_ask(i) : "",
                   .points = part.points,
                   .structure = part.changed ? part.changed : structure_,
                   .first_ask = part.first_ask}});
    if (!part.changed) {
      fill_part(posed, part, own, std::move(own.part_texts[i]));
      continue;
    }
    if (!changed_[i]) changed_[i].emplace(part.changed, without_document(options_));
    Solution solved = changed_[i]->solve({part.changed, problem.numbers});
    own.certified = own.certified && solved.certified;
    if (own.unproved.empty()) own.unproved = solved.unproved;
    solved.part_texts.resize(1);
    fill_part(posed, part, solved, std::move(solved.part_texts[0]));
  }
  return results;
}

Solver PartSolver::worker_for(const PosedPart& part, bool draws) const {
  Options options = options_;
  options.question = options.letters = options.lines = false;
  options.figures = options.figures && draws;
  auto alone = std::make_shared<problem::Structure>(*part.structure);
  const auto asks = std::span(part.structure->asks).subspan(part.first_ask, part.asks.size());
  alone->asks.assign(asks.begin(), asks.end());
  try {
    return {alone, options};
  } catch (const Error&) {
    // Without an optimizer, another part's ask may be all that uses some parameter.
    return {part.structure, options};
  }
}

document::Document PartSolver::key_to(const problem::Problem& problem,
                                      const std::vector<PosedPart>& parts) {
  const auto last_own = std::find_if(parts.rbegin(), parts.rend(), [&](const PosedPart& part) {
    return part.structure == structure_ && !part.asks.empty();
  });
  workers_.resize(parts.size());
  KeyWriter key(!options_.question);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const PosedPart& part = parts[i];
    key.start(part);
    if (!part.asks.empty()) {
      if (!workers_[i])
        workers_[i] = worker_for(part, last_own != parts.rend() && &part == &*last_own);
      key.add(workers_[i]->solve({part.structure, problem.numbers}).document.sections);
    }
    if (!part.answer.empty()) key.sections.push_back({.blocks = part.answer});
  }
  return {problem.title, std::move(key.sections)};
}

Solution PartSolver::solve(const problem::Problem& problem) {
  if (!has_parts()) return own_.solve(problem);
  auto [whole, parts] = solve_parts(problem);
  if (options_.document) whole.document = key_to(problem, parts);
  if (options_.question) whole.question.at(Section::Id::Asks).blocks = list_of_parts(parts);
  if (!options_.question) whole.question = {};
  whole.answers.clear();
  for (PosedPart& part : parts) {
    for (PosedAsk& ask : part.asks) whole.answers.push_back(std::move(ask.answer));
  }
  return std::move(whole);
}

PosedProblem PartSolver::pose(const problem::Problem& problem) {
  auto [own, parts] = solve_parts(problem);
  return {problem.title, std::move(own.question.at(Section::Id::Statement).blocks),
          std::move(parts), own.certified};
}

}  // namespace gradstep::solve
