#include "number/real_support.hpp"

namespace gradstep::number::testing {
namespace {

std::string in_full(const Calculation& calculate) {
  std::string text;
  certify([&] { text = print_in_full(calculate()); });
  return text;
}

}  // namespace

TEST_CASE("by default a short value prints whole, and any other to 4 decimals or 4 digits") {
  CHECK(shown("0") == "= 0");
  CHECK(shown("-1200.0") == "= -1200");
  CHECK(shown("0.12345678") == "= 0.12345678");
  CHECK(shown("0.123456789") == "~ 0.1235");
  CHECK(shown("12345.6789") == "= 12345.6789");
  CHECK(shown("1067000000/3") == "~ 355666666.6667");
  CHECK(shown("-1/30") == "~ -0.03333");
  CHECK(shown("0.0999999999") == "~ 0.1000");
  CHECK(shown("0.00999999999") == "~ 0.01000");
  CHECK(shown("9.9999999999") == "~ 10.0000");
}

TEST_CASE("only very small and very large values are scientific") {
  CHECK(shown("1e-9") == "= 0.000000001");
  CHECK(shown("-2.5e-10") == "= -2.5e-10");
  CHECK(shown("1e20") == "= 100000000000000000000");
  CHECK(shown("1e21") == "= 1e+21");
  CHECK(shown("1.23456789e25") == "~ 1.2346e+25");
  CHECK(shown("1e21", decimals(2)) == "= 1.0000e+21");
  CHECK(shown("1e-12", decimals(13)) == "= 0.0000000000010");
}

TEST_CASE("asked digits are padded, halves go away from zero, and zero has no sign") {
  CHECK(shown("-800", decimals(4)) == "= -800.0000");
  CHECK(shown("0.125", decimals(2)) == "~ 0.13");
  CHECK(shown("-2.5", decimals(0)) == "~ -3");
  CHECK(shown("-0.0004", decimals(3)) == "~ 0.000");
  CHECK(shown("-0.4", decimals(0)) == "~ 0");
  CHECK(shown("2/3", decimals(25)) == "~ 0.6666666666666666666666667");
  CHECK(shown("0.1", significant(4)) == "= 0.1000");
  CHECK(shown("0", significant(3)) == "= 0.00");
  CHECK(shown("1250", significant(2)) == "~ 1300");
  CHECK(shown("9.995", significant(3)) == "~ 10.0");
  CHECK(shown(Real::pi, decimals(30)) == "~ 3.141592653589793238462643383280");
}

TEST_CASE("fractions print as such while they are readable") {
  const Rounding fractions{.fractions = true};
  CHECK(shown("-0.34", fractions) == "= -17/50");
  CHECK(shown("6/3", fractions) == "= 2");
  CHECK(shown("0.1234567890123", fractions) == "~ 0.1235");
  CHECK(shown(Real::pi, fractions) == "~ 3.1416");
  CHECK(shown([] { return real("1e30") / real("3e30"); }, fractions) == "= 1/3");
  CHECK(print_operand(real("0.5"), fractions, 2).text == "1/2");
}

TEST_CASE("an operand is unpadded if short, and else has the extra digits") {
  CHECK(print_operand(real("0.5"), decimals(3), 0).text == "0.5");
  CHECK(print_operand(real("0.123456789"), {}, 1).text == "0.123456789");
  CHECK(print_operand(real("2/3"), {}, 2).text == "0.666667");
  CHECK(print_operand(real("2/3"), decimals(2), 1).text == "0.667");
  CHECK(print_operand(real("200/3"), significant(2), 1).text == "66.7");
}

TEST_CASE("a value in full is a JSON number of at least 12 digits") {
  CHECK(in_full(Real::pi) == "3.14159265359");
  CHECK(in_full([] { return Real::pi() * real("1e15"); }) == "3.14159265359e+15");
  CHECK(in_full([] { return Real::pi() * real("-1e-400"); }) == "-3.14159265359e-400");
  CHECK(in_full([] { return real("-0.50"); }) == "-0.5");
  CHECK(in_full([] { return real("2/3"); }) == "0.666666666666667");
  CHECK(in_full([] { return Real(INT64_MAX); }) == "9223372036854775807");
  CHECK(in_full([] { return real("0.1234567890125") + hidden_zero(); }) == "0.1234567890125");
  CHECK(in_full(hidden_zero) == "0");
}

TEST_CASE("printed text reads back") {
  CHECK(compare(read_printed("-17/50"), Real::parse("-0.34")) == 0);
  CHECK(compare(last_place("2.50"), Real::parse("0.01")) == 0);
  CHECK(compare(last_place("3.668e-348"), Real::parse("1e-351")) == 0);
  CHECK(last_place("-1300").whole() == 1);
  CHECK(print(read_printed("3.668e-20000"), {}).text == "3.668e-20000");
  CHECK_THROWS_WITH(read_printed("1/0"), "division by zero");
}

}  // namespace gradstep::number::testing
