// Finding a document's sections by their ids.
#include "document/document.hpp"

#include <algorithm>

namespace gradstep::document {
namespace {

/// One past the last if there is no such section.
std::size_t place_of_section(const std::vector<Section>& sections, Section::Id id) {
  return static_cast<std::size_t>(std::ranges::find(sections, id, &Section::id) - sections.begin());
}

}  // namespace

Section* Document::find(Section::Id id) {
  const std::size_t place = place_of_section(sections, id);
  return place < sections.size() ? &sections[place] : nullptr;
}

Section& Document::at(Section::Id id) {
  return sections.at(place_of_section(sections, id));
}

const Section& Document::at(Section::Id id) const {
  return sections.at(place_of_section(sections, id));
}

void Document::insert_after(Section::Id id, Section section) {
  const auto found = std::ranges::find(sections, id, &Section::id);
  sections.insert(found == sections.end() ? sections.begin() : found + 1, std::move(section));
}

void Document::insert_before(Section::Id id, Section section) {
  sections.insert(std::ranges::find(sections, id, &Section::id), std::move(section));
}

}  // namespace gradstep::document
