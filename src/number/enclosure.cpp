#include "number/enclosure.hpp"

#include "number/forms.hpp"

namespace gradstep::number {

void require_long_fractions() {
  if (detail::precision.balls != detail::Balls::None) detail::undecided();
}

Real between(const Real& low, const Real& high) {
  const detail::Enclosure lower(low);
  const detail::Enclosure upper(high);
  detail::Interval range;
  mpfr_set(range.low(), (*lower).low(), MPFR_RNDD);
  mpfr_set(range.high(), (*upper).high(), MPFR_RNDU);
  return detail::enclosing(std::move(range));
}

Real middle_point(const Real& value) {
  const detail::Enclosure range(value);
  detail::Interval point;
  mpfr_add(point.low(), (*range).low(), (*range).high(), MPFR_RNDN);
  mpfr_div_2ui(point.low(), point.low(), 1, MPFR_RNDN);
  mpfr_set(point.high(), point.low(), MPFR_RNDN);
  return detail::enclosing(std::move(point));
}

std::optional<int> sign_if_proved(const Real& value) {
  return detail::proved_sign(value);
}

std::string fraction_text(const Real& exact) {
  return detail::to_big_fraction(exact).get_str();
}

}  // namespace gradstep::number
