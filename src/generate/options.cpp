#include "generate/options.hpp"

#include <algorithm>

#include "generate/margins.hpp"

namespace gradstep::generate {
namespace {

using number::Operation;
using number::Real;
using number::Rounding;
using solution::Entry;

/// For this many tries, a near value stays on the answer's side of 0 and of 1, as a probability
/// must.
constexpr std::int64_t careful_tries = 24;
constexpr int tries_for_labels = 200;

Real percent(std::uint64_t count) {
  return Real(static_cast<std::int64_t>(count)) / Real(100);
}

/// With as many digits as `model` shows, so that its look does not give it away.
number::Printed print_like(const Real& value, const Entry& model, Rounding rounding) {
  if (rounding.kind == Rounding::Kind::Automatic && !model.printed.exact) {
    const bool is_small = compare(distance(value, Real()), percent(10)) < 0;
    rounding = {is_small ? Rounding::Kind::Significant : Rounding::Kind::Decimals,
                number::automatic_digits};
  }
  return print(value, rounding);
}

/// How far a value can move down (-1) or up (1) before it crosses 0, 1 or -1; 0 if for ever.
Real room_for(const Real& value, int side) {
  for (const int bound : {-side, 0, side}) {
    const bool is_large = compare(distance(value, Real()), Real(1)) >= 0;
    if (compare(Real(bound), value) == side && (bound == 0 || !is_large))
      return distance(value, Real(bound));
  }
  return {};
}

class Chooser {
 public:
  Chooser(const Option& right, std::span<const Real> margins, std::span<const Option> slips,
          const problem::Structure& structure, Random& random)
      : right_(right),
        margins_(margins),
        slips_(slips),
        structure_(structure),
        random_(random),
        chosen_{right} {}

  std::vector<Option> choose(std::size_t count) {
    if (right_.entries[0].is_label) {
      add_labels(count);
    } else {
      fill_side(-1, 1 + random_.below(count));
      fill_side(1, count);
    }
    for (std::size_t i = chosen_.size(); i > 1; --i)
      std::swap(chosen_[i - 1], chosen_[random_.below(i)]);
    return std::move(chosen_);
  }

 private:
  /// -1 or 1 by the first entry in which the two are far enough apart, else 0.
  int order(const Option& one, const Option& other) const {
    for (std::size_t i = 0; i < one.entries.size(); ++i) {
      if (one.entries[i].is_label) {
        if (one.entries[i].printed.text != other.entries[i].printed.text) return 1;
        continue;
      }
      const Real a = as_printed(one.entries[i]), b = as_printed(other.entries[i]);
      if (compare(distance(a, b), Real(2) * margins_[i]) > 0) return compare(a, b);
    }
    return 0;
  }

  void offer(const Option& option, int side, std::size_t count) {
    const auto is_apart = [&](const Option& other) { return order(option, other) != 0; };
    if (chosen_.size() < count && order(option, right_) == side &&
        std::ranges::all_of(chosen_, is_apart))
      chosen_.push_back(option);
  }

  /// Each near value steps on from the last, so that the right one does not stand out from a
  /// cluster.
  void fill_side(int side, std::size_t count) {
    // Different slips come before further ways of making the same one.
    for (const Option& slip : slips_) {
      if (std::ranges::count(chosen_, slip.slip, &Option::slip) == 0) offer(slip, side, count);
    }
    for (const Option& slip : slips_) offer(slip, side, count);
    for (std::size_t last = 0; chosen_.size() < count; last = chosen_.size() - 1) {
      const std::size_t one_more = chosen_.size() + 1;
      for (std::int64_t tries = 0; chosen_.size() < one_more; ++tries)
        offer(near_value(chosen_[last], side, tries), side, one_more);
    }
  }

  /// Every entry moves, the first to `side`. Zeros beside other numbers are structure, and stay.
  Option near_value(const Option& start, int side, std::int64_t tries) {
    const auto is_zero = [](const Entry& entry) { return compare(as_printed(entry), Real()) == 0; };
    const bool keeps_zeros = !std::ranges::all_of(right_.entries, is_zero);
    const Option& model = slips_.empty() ? right_ : slips_[random_.below(slips_.size())];
    Option option{start.entries};
    for (std::size_t i = 0; i < option.entries.size(); ++i) {
      if (keeps_zeros && is_zero(right_.entries[i])) continue;
      Real value = as_printed(start.entries[i]);
      value = value + Real(side) * shift(i, model.entries[i], room_for(value, side), tries);
      option.entries[i] = {value, print_like(value, right_.entries[i], structure_.rounding)};
      side = random_.below(2) == 0 ? -1 : 1;
    }
    return option;
  }

  /// About as far as a slip would go, in whole units of the last digit shown. It grows with
  /// `tries`, so that in the end it clears every other option.
  Real shift(std::size_t i, const Entry& slip, const Real& room, std::int64_t tries) {
    const Real value = as_printed(right_.entries[i]);
    const Real place = number::last_place(right_.entries[i].printed.text);
    Real reach = distance(value, as_printed(slip));
    if (compare(reach, Real(4) * margins_[i]) <= 0)
      reach = percent(25) * distance(value, Real()) + Real(4) * margins_[i];
    if (tries >= careful_tries) {
      reach = reach + Real(tries - careful_tries) * (place + margins_[i]);
    } else if (compare(room, Real()) > 0) {
      reach = apply(Operation::Min, reach, percent(60) * room);
    }
    return place *
           (apply(Operation::Floor, reach * percent(25 + random_.below(125)) / place) + Real(1));
  }

  void add_labels(std::size_t count) {
    for (const Option& slip : slips_) offer(slip, 1, count);
    const std::vector<std::string>& classes = structure_.classes;
    for (int tries = 0; tries < tries_for_labels && chosen_.size() < count; ++tries) {
      // Changing the right one alone would leave it as the one that the others all resemble.
      Option option{chosen_[random_.below(chosen_.size())].entries};
      Entry& entry = option.entries[random_.below(option.entries.size())];
      entry.printed.text = classes[random_.below(classes.size())];
      offer(option, 1, count);
    }
  }

  const Option& right_;
  std::span<const Real> margins_;
  std::span<const Option> slips_;
  const problem::Structure& structure_;
  Random& random_;
  std::vector<Option> chosen_;
};

}  // namespace

std::vector<Option> choose_options(const Option& right, std::span<const Real> margins,
                                   std::span<const Option> slips,
                                   const problem::Structure& structure, std::size_t count,
                                   Random& random) {
  return Chooser(right, margins, slips, structure, random).choose(count);
}

}  // namespace gradstep::generate
