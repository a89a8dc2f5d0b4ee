// What there is to mark: the parts of each problem, their asks and their points.
#pragma once

#include <deque>
#include <optional>
#include <tuple>

#include "generate/record.hpp"
#include "plan/planner.hpp"

namespace gradstep::marking {

struct SchemePart {
  std::size_t problem = 0;
  std::string label;   ///< "Q2(b)", or the ask of a column that is no part.
  std::string letter;  ///< "(b)"; empty where it has none.
  std::string words;   ///< Its own text, without mathematics.
  double points = 1;
  std::vector<std::size_t> asks;  ///< None where it is marked by hand.
  /// Its place in the problem's file, if it sets values and so is a problem of its own.
  std::optional<std::size_t> changed;
  bool is_posed = true;  ///< False for an ask that only a column of the table brings.
  bool counts = true;

  bool is_by_hand() const { return asks.empty(); }
};

struct SchemeAsk {
  problem::Ask ask;
  std::size_t part = 0;
};

/// Parts and asks are numbered through the whole exam, from 0.
class Scheme {
 public:
  /// From the problems of one version. Throws Error.
  Scheme(const std::vector<problem::Problem>& problems, bool is_exam);

  std::vector<SchemePart> parts;
  std::vector<SchemeAsk> asks;
  std::vector<std::string> titles;  ///< Of the problems.
  /// An exam, or a problem with `parts`: every part counts, and each entry earns its share. In
  /// any other problem each column is worth one mark, which needs every entry.
  bool has_points = false;

  double out_of() const;
  double points_of_ask(std::size_t ask) const;
  /// In the order of the sheet.
  std::vector<std::size_t> posed_parts(std::size_t problem) const;
  std::vector<std::size_t> posed_asks(std::size_t problem) const;

  /// The ask that has the same answer as `text`, in whatever notation. Throws Error if `text` is
  /// no ask that the problem could have.
  std::optional<std::size_t> find_ask(std::size_t problem, const std::string& text);
  /// Adds an ask that is not posed, or is posed in other words, and returns its number.
  std::size_t add_ask(std::size_t problem, const std::string& text);

 private:
  /// The node of the answer and its moment; and the formula of an unknown, which has no node.
  using AskKey = std::tuple<plan::NodeId, bool, std::int64_t, std::int64_t, std::string>;
  AskKey key_of(std::size_t problem, const problem::Ask& ask);

  std::vector<std::shared_ptr<const problem::Structure>> structures_;
  std::deque<plan::Planner> planners_;
  std::vector<std::optional<AskKey>> keys_;  ///< By ask; none in a part that sets values.
};

}  // namespace gradstep::marking
