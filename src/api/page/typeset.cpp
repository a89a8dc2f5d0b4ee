// Mathematics as pieces of HTML.
#include "api/page/requests.hpp"
#include "base/json_writer.hpp"
#include "formula/parse.hpp"
#include "render/render.hpp"

namespace gradstep::api {

std::string html_of(const document::Prose& prose) {
  std::string html;
  render::write_prose(html, prose, render::Format::Html);
  return html;
}

std::string html_of(const document::Document& document) {
  std::string html;
  render::write_document(html, document, {.format = render::Format::Html});
  return html;
}

std::string html_of(std::vector<document::Block> blocks) {
  return blocks.empty() ? "" : html_of(document::Document{{}, {{.blocks = std::move(blocks)}}});
}

Status TypesetRequest::carry_out(Host& host) const {
  std::string out;
  JsonWriter json(out);
  json.object([&] {
    json.key("html").array(formulas, [&](const std::string& text) {
      try {
        const auto [name, value] = formula::parse_definition(text);
        json.string(html_of(name.text.empty()
                                ? document::Prose{value}
                                : document::Prose{formula::name(name.text), " = ", value}));
      } catch (const Error&) {
        json.null();
      }
    });
  });
  host.write_whole("-", out);
  return Done;
}

}  // namespace gradstep::api
