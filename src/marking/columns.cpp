#include "marking/columns.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "marking/cell_text.hpp"
#include "marking/site_columns.hpp"
#include "problem/load.hpp"

namespace gradstep::marking {
namespace {

using PlaceKind = Place::Kind;

bool speaks_of_version(std::string_view heading) {
  const std::string words = to_lower(heading);
  return words.find("version") != std::string::npos || words.find("variant") != std::string::npos;
}

class ColumnMapper {
 public:
  ColumnMapper(const CsvTable& table, Scheme& scheme, SiteColumns site)
      : table_(table),
        scheme_(scheme),
        problems_(scheme.titles.size()),
        columns_(std::move(site.columns)),
        headings_(std::move(site.headings)),
        doubts_(columns_.size()),
        questions_(std::move(site.questions)),
        covered_(scheme.parts.size()) {}

  ColumnMap map(const std::vector<std::string>& choices) {
    for (const std::string& choice : choices) choose(choice);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].role == Role::Unknown) classify(i);
    }
    place_by_position();
    choose_columns_of_points();
    refuse_repeats();
    account_for_the_rest();
    return {std::move(columns_), std::move(notices_), std::move(errors_)};
  }

 private:
  std::string named(std::size_t column) const {
    const std::string& heading = table_.header()[column].text;
    return heading.empty() ? std::to_string(column + 1) : in_quotes(heading);
  }

  void refuse(std::size_t column, const std::string& message, const std::string& hint) {
    errors_.emplace_back(message, table_.header()[column].span, hint, table_.source());
  }

  void choose(const std::string& choice) {
    const std::size_t sign = std::min(choice.rfind('='), choice.size());
    const std::string header = folded(choice.substr(0, sign));
    const std::string meaning(
        trim(std::string_view(choice).substr(std::min(sign + 1, choice.size()))));
    std::vector<std::size_t> whole, started;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const std::string heading = folded(table_.header()[i].text);
      if (heading == header) whole.push_back(i);
      if (columns_[i].role == Role::Unknown && folded(headings_[i]).starts_with(header))
        started.push_back(i);
    }
    const std::vector<std::size_t>& found = whole.empty() ? started : whole;
    if (meaning.empty() || found.size() != 1) {
      errors_.emplace_back(fmt::format("`column` {} names {}", in_quotes(choice),
                                       count_of(meaning.empty() ? 0 : found.size(), "column")),
                           Span{}, "give a heading, or enough of its start, as in 'Find w=2b'");
      return;
    }
    Column& column = columns_[found[0]];
    // A site's column of scores is tied to the same words.
    std::ranges::replace(headings_, std::string(headings_[found[0]]), meaning);
    column.role = same_name(meaning, "ignore") ? Role::Ignored : Role::Unknown;
    if (column.role == Role::Unknown) classify(found[0]);
    if (column.role != Role::Unknown) return;
    errors_.emplace_back(fmt::format("`column` {}: there is no such part", in_quotes(choice)),
                         Span{}, "name a part such as 2b, an ask, version, name, id or ignore");
    column.role = Role::Ignored;
  }

  bool holds_versions(std::size_t column) const {
    const std::vector<std::string> cells = filled_cells(table_, column);
    return 2 * std::ranges::count_if(cells, version_in) > std::ssize(cells);
  }

  void classify(std::size_t index) {
    Column& column = columns_[index];
    const std::string& heading = headings_[index];
    const std::optional<PartHeading> start = read_part_heading(heading);
    const bool is_lettered = start && start->part > 0;
    if (!is_lettered && !find_quiz_label(heading) && speaks_of_version(heading) &&
        (split(heading).size() <= 3 || holds_versions(index))) {
      column.role = Role::Version;
      return;
    }
    column.place = place_of(heading, doubts_[index]);
    if (!column.place && problems_ == 1 && !is_lettered)
      column.place = place_of_ask(0, heading, doubts_[index]);
    column.role = column.place ? Role::Answers : role_of(heading);
  }

  /// Where the heading names something that is posed.
  std::optional<Place> place_of(const std::string& heading, std::optional<Error>& doubt) {
    if (const auto label = find_quiz_label(heading); label && label->problem <= problems_) {
      return Place{label->answer > 0 ? PlaceKind::Gap : PlaceKind::Problem,
                   label->problem - 1,
                   label->answer - 1,
                   {},
                   label->version};
    }
    const std::optional<PartHeading> start = read_part_heading(heading);
    if (start && start->part > 0) return place_of_part(*start, doubt);
    std::vector<Place> matches;
    for (std::size_t i = 0; i < covered_.size(); ++i) {
      const SchemePart& part = scheme_.parts[i];
      if (!part.words.empty() && same_name(heading, part.words))
        matches.push_back({PlaceKind::Part, part.problem, i});
      for (const std::size_t ask : part.asks) {
        if (scheme_.has_points && !part.changed && scheme_.asks[ask].ask.typed.text == heading)
          matches.push_back({PlaceKind::Ask, part.problem, ask});
      }
    }
    if (matches.size() == 1) return matches[0];
    if (problems_ > 1 && matches.size() > 1) doubt = Error("several parts ask for this");
    if (!start || start->problem > problems_) return std::nullopt;
    // A problem may have a value of its own called q1.
    if (problems_ == 1 && is_ask(heading)) return std::nullopt;
    const std::size_t problem = start->problem - 1;
    if (std::optional<Error> unused; auto place = place_of_ask(problem, start->rest, unused))
      return place;
    const std::vector<std::size_t> parts = scheme_.posed_parts(problem);
    return parts.size() == 1 ? Place{PlaceKind::Part, problem, parts[0]}
                             : Place{PlaceKind::Problem, problem};
  }

  bool is_ask(const std::string& heading) {
    try {
      scheme_.find_ask(0, heading);
      return !as_decimal(heading);
    } catch (const Error&) {
      return false;
    }
  }

  std::optional<Place> place_of_part(const PartHeading& start, std::optional<Error>& doubt) {
    const std::size_t problem = std::max<std::size_t>(start.problem, 1) - 1;
    if (problem >= problems_ || (start.problem == 0 && problems_ > 1)) {
      doubt = Error(fmt::format("it must name a question from 1 to {}", problems_));
      return std::nullopt;
    }
    const std::vector<std::size_t> parts = scheme_.posed_parts(problem);
    if (start.part > parts.size()) {
      doubt = Error(fmt::format("question {} has {}", problem + 1, count_of(parts.size(), "part")));
      return std::nullopt;
    }
    const std::size_t part = parts[start.part - 1];
    // Letter case counts only where it tells two asks apart.
    std::vector<std::size_t> alike;
    for (const std::size_t ask : scheme_.parts[part].asks) {
      const std::string& typed = scheme_.asks[ask].ask.typed.text;
      if (typed == start.rest) return Place{PlaceKind::Ask, problem, ask};
      if (to_lower(typed) == to_lower(start.rest)) alike.push_back(ask);
    }
    if (alike.size() == 1) return Place{PlaceKind::Ask, problem, alike[0]};
    return Place{PlaceKind::Part, problem, part};
  }

  /// The posed ask of which `text`, such as "W1[1,2] after 1", is one entry.
  std::optional<Place> place_of_entry(std::size_t problem, std::string text) const {
    const std::size_t open = text.rfind('['), close = text.rfind(']');
    if (open == std::string::npos || close == std::string::npos || close < open)
      return std::nullopt;
    std::string entry = text.substr(open, close + 1 - open);
    text.erase(open, entry.size());
    std::erase(entry, ' ');
    for (const std::size_t ask : scheme_.posed_asks(problem)) {
      if (scheme_.asks[ask].ask.typed.text == text)
        return Place{PlaceKind::Entry, problem, ask, entry};
    }
    return std::nullopt;
  }

  std::optional<Place> place_of_ask(std::size_t problem, const std::string& text,
                                    std::optional<Error>& doubt) {
    if (text.empty() || as_decimal(text)) return std::nullopt;
    std::optional<std::size_t> ask;
    try {
      ask = scheme_.find_ask(problem, text);
    } catch (const Error& error) {
      if (!doubt) doubt = error;
      return std::nullopt;
    }
    std::optional<Place> entry = ask ? std::nullopt : place_of_entry(problem, text);
    if (entry && scheme_.has_points) return entry;
    if (entry) covered_[scheme_.asks[entry->index].part] = true;
    // Without points, the reports speak of an ask in the column's words.
    if (ask && !scheme_.has_points && !is_answered(*ask))
      scheme_.asks[*ask].ask = problem::parse_ask(text);
    return Place{PlaceKind::Ask, problem, ask ? *ask : scheme_.add_ask(problem, text)};
  }

  /// A site's questions that name no part are the problems, or the parts, in order.
  void place_by_position() {
    std::erase_if(questions_, [&](std::size_t i) { return columns_[i].role != Role::Unknown; });
    if (std::ranges::count(columns_, Role::Answers, &Column::role) > 0) return;
    std::vector<Place> problems, parts, solved_parts;
    for (std::size_t problem = 0; problem < problems_; ++problem) {
      if (!scheme_.posed_asks(problem).empty()) problems.push_back({PlaceKind::Problem, problem});
      for (const std::size_t part : scheme_.posed_parts(problem)) {
        parts.push_back({PlaceKind::Part, problem, part});
        if (!scheme_.parts[part].is_by_hand()) solved_parts.push_back(parts.back());
      }
    }
    for (const std::vector<Place>* places : {&problems, &parts, &solved_parts}) {
      if (places->size() != questions_.size()) continue;
      for (std::size_t i = 0; i < questions_.size(); ++i) {
        columns_[questions_[i]].role = Role::Answers;
        columns_[questions_[i]].place = (*places)[i];
      }
      return;
    }
  }

  /// A part that is marked by hand takes the site's score, unless its own column holds the points.
  void choose_columns_of_points() {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].role != Role::Score) continue;
      columns_[i].role = Role::Ignored;
      for (std::size_t j = 0; j < columns_.size(); ++j) {
        const std::optional<Place>& place = columns_[j].place;
        if (headings_[j] != headings_[i] || !place || place->kind != PlaceKind::Part ||
            !scheme_.parts[place->index].is_by_hand())
          continue;
        const std::vector<std::string> cells = filled_cells(table_, j);
        const auto is_number = [](const std::string& cell) {
          return as_decimal(cell) || as_decimal(cell, ',');
        };
        if (cells.empty() || !std::ranges::all_of(cells, is_number))
          std::swap(columns_[i], columns_[j]);
        break;
      }
    }
  }

  bool answers(const Place& place, std::size_t ask) const {
    const std::size_t part = scheme_.asks[ask].part;
    if (place.kind == PlaceKind::Part) return place.index == part;
    if (place.kind == PlaceKind::Ask || place.kind == PlaceKind::Entry) return place.index == ask;
    return scheme_.parts[part].is_posed && scheme_.parts[part].problem == place.problem;
  }

  bool is_answered(std::size_t ask) const {
    return std::ranges::any_of(columns_, [&](const Column& column) {
      return column.place && answers(*column.place, ask);
    });
  }

  bool overlap(const Place& one, const Place& other) const {
    const bool are_pieces = one.kind == PlaceKind::Gap || one.kind == PlaceKind::Entry;
    if (one == other || (one.kind == other.kind && are_pieces)) return one == other;
    if (one.version != other.version && one.version > 0 && other.version > 0) return false;
    for (std::size_t ask = 0; ask < scheme_.asks.size(); ++ask) {
      if (answers(one, ask) && answers(other, ask)) return true;
    }
    return false;
  }

  void refuse_repeats() {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Column& later = columns_[i];
      for (std::size_t j = 0; j < i && (later.place || later.role == Role::Version); ++j) {
        const Column& earlier = columns_[j];
        if (earlier.role != later.role || (later.place && !overlap(*earlier.place, *later.place)))
          continue;
        refuse(i,
               fmt::format("columns {} and {} both hold {}", j + 1, i + 1,
                           later.place ? in_words(*later.place) : "the version"),
               "remove one, or leave it out with `column` 'HEADER=ignore'");
        break;
      }
    }
  }

  std::string in_words(const Place& place) const {
    if (place.kind == PlaceKind::Problem || place.kind == PlaceKind::Gap)
      return fmt::format("Q{}", place.problem + 1);
    const bool is_part = place.kind == PlaceKind::Part;
    const SchemePart& part = scheme_.parts[is_part ? place.index : scheme_.asks[place.index].part];
    if (!part.is_posed) return part.label;
    if (part.is_by_hand()) return "the points for " + part.label;
    std::vector<std::string> asks;
    for (const std::size_t ask : is_part ? part.asks : std::vector{place.index})
      asks.push_back(scheme_.asks[ask].ask.typed.text + place.entry);
    return part.label + ": " + list_words(asks);
  }

  /// The posed asks that no column answers. Without points, they then do not count.
  std::vector<std::string> uncollected() {
    std::vector<std::string> missing;
    for (std::size_t ask = 0; ask < scheme_.asks.size(); ++ask) {
      const std::size_t part = scheme_.asks[ask].part;
      if (is_answered(ask)) continue;
      scheme_.parts[part].counts = scheme_.has_points;
      if (covered_[part]) continue;
      const std::string& typed = scheme_.asks[ask].ask.typed.text;
      missing.push_back(scheme_.has_points ? scheme_.parts[part].label + " " + typed : typed);
    }
    return missing;
  }

  void account_for_the_rest() {
    constexpr std::size_t most_named = 30;
    const std::vector<std::string> missing = uncollected();
    std::size_t from_quiz = 0;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const std::optional<Place>& place = columns_[i].place;
      if (place && place->version > 0) {
        ++from_quiz;
      } else if (place && (scheme_.has_points || place->kind != PlaceKind::Ask)) {
        notices_.push_back(fmt::format("the column {} holds {}", named(i), in_words(*place)));
      } else if (columns_[i].role == Role::Version && scheme_.has_points) {
        notices_.push_back(fmt::format("the column {} holds the version", named(i)));
      } else if (columns_[i].role == Role::Unknown) {
        account_for_unknown(i, missing.empty() ? "" : list_few(missing, most_named));
      }
    }
    if (from_quiz > 0)
      notices_.push_back("the quiz's own questions are in " + count_of(from_quiz, "column"));
    if (errors_.empty() && std::ranges::count(columns_, Role::Answers, &Column::role) == 0) {
      errors_.emplace_back("no column is headed by a part or an ask", Span{},
                           "write a header such as name,Q1(a),Q1(b) or name,grad(w),w",
                           table_.source());
    }
    if (missing.empty()) return;
    notices_.push_back(fmt::format("not collected, and so {}: {}",
                                   scheme_.has_points ? "worth 0 to everyone" : "not marked",
                                   list_few(missing, most_named)));
  }

  /// It may hold the answers that are missing, or be a misspelt ask that was meant to count.
  void account_for_unknown(std::size_t column, const std::string& missing) {
    const std::vector<std::string> cells = filled_cells(table_, column);
    if (cells.empty()) return;
    const auto numbers = std::ranges::count_if(cells, [](const std::string& cell) {
      return as_decimal(cell) || as_decimal(cell, ',') || cell.starts_with('[');
    });
    if (missing.empty() && (scheme_.has_points || 2 * numbers <= std::ssize(cells))) {
      notices_.push_back(
          fmt::format("the column {} is no part and no ask, and is left out", named(column)));
      return;
    }
    const std::optional<Error>& doubt = doubts_[column];
    const bool is_short = split(headings_[column]).size() <= 3;
    refuse(column,
           fmt::format("the column {} is no part and no ask{}{}", named(column),
                       doubt && is_short ? fmt::format(" ({})", doubt->what()) : "",
                       missing.empty() ? "" : ", and there is no column for " + missing),
           doubt && is_short && doubt->hint.starts_with("did you")
               ? doubt->hint
               : "say what it holds with `column` 'HEADER=2b', or 'HEADER=ignore'");
  }

  const CsvTable& table_;
  Scheme& scheme_;
  const std::size_t problems_;
  std::vector<Column> columns_;
  std::vector<std::string> headings_;
  std::vector<std::optional<Error>> doubts_;  ///< Why a heading names nothing.
  std::vector<std::size_t> questions_;        ///< The columns of a site's numbered questions.
  std::vector<bool> covered_;                 ///< By posed part: columns hold its entries.
  std::vector<std::string> notices_;
  std::vector<Error> errors_;
};

}  // namespace

bool looks_like_heading(const std::string& cell, Scheme& scheme) {
  if (as_decimal(cell) || version_in(cell) > 0) return false;
  if (role_of(cell) != Role::Unknown || speaks_of_version(cell) ||
      read_part_heading(in_plain_width(cell)) || number_after("response ", cell) > 0)
    return true;
  try {
    scheme.find_ask(0, cell);
    return std::ranges::any_of(cell, [](char c) { return static_cast<unsigned char>(c) > '9'; });
  } catch (const Error&) {
    return false;
  }
}

ColumnMap map_columns(const CsvTable& table, const std::vector<std::string>& choices,
                      Scheme& scheme) {
  return ColumnMapper(table, scheme, read_site_columns(table)).map(choices);
}

}  // namespace gradstep::marking
