// An exam on paper, version by version: question sheets, keys and rubrics.
#pragma once

#include <span>

#include "export/exam.hpp"
#include "export/page_markup.hpp"

namespace gradstep::exporting {

/// Writes one file of Markdown, LaTeX or HTML. Each method takes a version's items.
class PaperWriter {
 public:
  using Items = std::span<const generate::Item>;

  PaperWriter(Sink sink, const generate::Exam& exam, render::Style style);

  void sheet(std::size_t version, Items items);
  /// Bare answers are short, so without `own_pages` the keys share theirs.
  void key(std::size_t version, Items items, bool own_pages);
  /// In rubric.cpp. The items need their slips.
  void rubric(std::size_t version, Items items);
  void finish();

 private:
  /// Appends a piece of markup with these texts in its places, or in as many as it has.
  void put(std::string_view markup, std::initializer_list<std::string_view> filled = {});
  static std::string with(std::string_view markup, std::initializer_list<std::string_view> filled);
  std::string escaped(std::string_view words) const;
  std::string set(const document::Prose& prose) const;
  std::string set(const document::Document& document) const;

  void start_pages(const std::string& label, const std::string& name, std::size_t likely);
  void end_pages(const std::string& label);
  void cover(const std::string& version, Items items);
  void part(const generate::Part& part, bool shows_points);
  std::string options_of(const generate::Part& part) const;
  std::string box_for(const generate::Asked& asked, bool is_alone) const;
  std::string rubric_rows(const generate::Part& part, std::size_t most_slips) const;

  Sink sink_;
  const generate::Exam& exam_;
  render::Style style_;
  const PageMarkup& markup_;
  std::string out_;
  bool started_ = false;
};

}  // namespace gradstep::exporting
