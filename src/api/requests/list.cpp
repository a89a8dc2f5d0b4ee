#include "api/requests/list.hpp"

#include "api/examples.hpp"
#include "check/report.hpp"
#include "explain/listing.hpp"

namespace gradstep::api {
namespace {

using document::Document;

std::vector<std::string> topics() {
  std::vector<std::string> names = explain::listing_topics();
  names.emplace_back("mistakes");
  names.emplace_back("kinds");
  return names;
}

Document kinds_listing() {
  using document::Prose;
  document::Table table{.header = {Prose{"kind"}, Prose{"what its file shows"}}};
  for (const Example& kind : examples(true)) {
    table.rows.push_back({Prose{kind.name}, Prose{std::string(kind.summary)}});
  }
  return {"Kinds of question",
          {{.why = {"\"gradstep new KIND\" prints a file to start from."}, .blocks = {table}}}};
}

Document listing_of(const std::string& topic) {
  if (topic == "mistakes") return check::slips_listing();
  return topic == "kinds" ? kinds_listing() : explain::listing(topic);
}

Document full_listing() {
  Document all{"What a problem file can name"};
  for (const std::string& topic : topics()) {
    const Document part = listing_of(topic);
    all.sections.push_back({document::Section::Kind::Part, part.title});
    all.sections.insert(all.sections.end(), part.sections.begin(), part.sections.end());
  }
  return all;
}

}  // namespace

OptionList ListRequest::options() {
  OptionList options = {{"TOPIC", "", "One topic rather than all", &topic, topics()}};
  output.add_to(options);
  return options;
}

Status ListRequest::carry_out(Host& host) const {
  const std::unique_ptr<Output> file = host.create(output.path);
  file->write(
      render_page(topic.empty() ? full_listing() : listing_of(topic), output.style(host, *file)));
  file->commit();
  return Done;
}

}  // namespace gradstep::api
