// Values between 2^31 and 2^64, which a 32-bit `long` or `size_t` would cut short.
#include "number/real_support.hpp"
#include "number/shape.hpp"

namespace gradstep::number::testing {

TEST_CASE("a fraction of 64-bit integers keeps its value on the way to GMP and back") {
  const Real huge = real("1e30");
  CHECK((real("5000000001") + huge - huge).whole() == 5'000'000'001);
  CHECK((real("-9223372036854775807") + huge - huge).whole() == -INT64_MAX);
  CHECK(shown([&] { return real("0.12345678901") * huge / huge; }, significant(30)) ==
        "= 0.123456789010000000000000000000");
  CHECK(compare(real("9000000000000000001/9000000000000000002"),
                real("9000000000000000002/9000000000000000003")) < 0);
}

TEST_CASE("a fraction of 64-bit integers keeps its value in an interval") {
  // sin(x) = x - x^3/6 + ..., and x^3/6 is 3.136e-19 here.
  CHECK(shown([] { return of(Operation::Sin, "0.0000012345678901"); }, significant(15)) ==
        "~ 0.00000123456789009969");
}

TEST_CASE("the degree of a root is not cut to 32 bits") {
  // 4294967298 is 2^32 + 2, and 4^(1/n) = 1 + ln(4)/n + ... = 1 + 3.2277e-10.
  CHECK(shown([] { return of(Operation::Power, "4", "1/4294967298"); }, decimals(13)) ==
        "~ 1.0000000003228");
}

TEST_CASE("long division rounds as GMP does, whatever the size of the denominator") {
  CHECK(shown("2/3", decimals(18)) == "~ 0.666666666666666667");
  CHECK(shown("-1/999999999999", decimals(25)) == "~ -0.0000000000010000000000010");
  CHECK(shown("9223372036854775807/2", decimals(0)) == "~ 4611686018427387904");
  CHECK(shown("9223372036854775807/2", decimals(1)) == "= 4611686018427387903.5");
  CHECK(shown("9223372036854775806/9223372036854775807", decimals(19)) ==
        "~ 0.9999999999999999999");
}

TEST_CASE("a count of entries saturates, and never wraps round") {
  CHECK(size_of({65536, 65536}) > max_entries);
  CHECK(size_of({65536, 65536, 65536, 65536}) > max_entries);
  CHECK(size_of({65536, 65536, 0}) == 0);
}

}  // namespace gradstep::number::testing
