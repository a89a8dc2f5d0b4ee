#include "generate/credits.hpp"

#include <fmt/format.h>

#include <cmath>

#include "check/slip.hpp"
#include "problem/wording.hpp"

namespace gradstep::generate {

double Credits::of_slip(std::string_view name) const {
  auto found = slips.find(name);
  if (found == slips.end()) found = slips.find("other");
  return found == slips.end() ? 0 : found->second;
}

Credits read_credits(const Json& root) {
  Credits credits;
  if (const Json* json = root.find("follow_through"))
    credits.follow_through = problem::read_amount(*json, 1);
  if (const Json* json = root.find("too_few_digits"))
    credits.too_few_digits = problem::read_amount(*json, 1);
  const Json* slip = root.find("slip");
  if (slip == nullptr) return credits;
  if (!slip->is_object()) credits.slips["other"] = problem::read_amount(*slip, 1);
  for (const Json& member : slip->items) {
    std::string name = member.key.text;
    try {
      if (name != "other") name = check::slip_named(name).name;
    } catch (const Error& error) {
      throw Error(error.what(), member.key.span, error.hint);
    }
    credits.slips[name] = problem::read_amount(member, 1);
  }
  return credits;
}

std::string points_text(double points) {
  return fmt::format("{:.10g}", std::round(points * 100 + 1e-7) / 100);
}

}  // namespace gradstep::generate
