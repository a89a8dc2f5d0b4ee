#include "api/json_form.hpp"

#include <fmt/format.h>

#include "api/commands.hpp"
#include "api/page/requests.hpp"
#include "base/spelling.hpp"
#include "base/text.hpp"
#include "export/data.hpp"

namespace gradstep::api {
namespace {

/// The command line's, and those that only a front end has a use for.
std::vector<Command> all_commands() {
  std::vector<Command> all(commands().begin(), commands().end());
  all.insert(all.end(), {{"catalog", "", make_request<CatalogRequest>},
                         {"typeset", "", make_request<TypesetRequest>},
                         {"tutor", "", make_request<TutorRequest>}});
  return all;
}

void store_member(const Option& option, const Json& value) {
  const auto refuse_unless = [&](bool holds, std::string_view wanted) {
    if (!holds) throw Error(fmt::format("\"{}\" takes {}", option.key(), wanted), value.span);
  };
  if (value.type == Json::Type::Null) return;
  if (option.is_flag()) {
    refuse_unless(value.type == Json::Type::Boolean, "true or false");
    if (value.text == "true") option.store(value.text);
  } else if (value.is_array() && option.repeats()) {
    for (const Json& item : value.items) store_member(option, item);
  } else {
    refuse_unless(value.is_string() || value.is_number(), "a string or a number");
    option.store(value.text);
  }
}

void add_files(const Json& files, MemoryHost& host) {
  if (!files.is_object()) throw Error(R"("files" is an object from paths to texts)", files.span);
  for (const Json& file : files.items) {
    host.write_whole(file.key.text, file.is_string() ? file.text : write_json(file));
  }
}

std::unique_ptr<Request> read_request(const Json& root, MemoryHost& host) {
  const Json* name = root.find("command");
  if (name == nullptr) throw Error(R"(a request is an object with a "command")", root.span);
  std::unique_ptr<Request> request = command_named(name->text, all_commands()).make();
  const OptionList options = request->options();
  std::vector<std::string> keys;
  keys.reserve(options.size());
  for (const Option& option : options) {
    const Json* value = root.find(keys.emplace_back(option.key()));
    if (value != nullptr) store_member(option, *value);
    if (value == nullptr && option.required) {
      throw Error(fmt::format("\"{}\" is missing", keys.back()), root.span);
    }
  }
  for (const Json& member : root.items) {
    const std::string& key = member.key.text;
    if (key == "files") {
      add_files(member, host);
    } else if (key != "command" && std::ranges::count(keys, key) == 0) {
      throw Error(fmt::format("{} has no option {}", name->text, in_quotes(key)), member.key.span,
                  did_you_mean(key, keys));
    }
  }
  return request;
}

Status run_text(std::string_view text, MemoryHost& host) {
  std::unique_ptr<Request> request;
  try {
    in_source(std::make_shared<const Source>(Source{"<request>", std::string(text)}),
              [&] { request = read_request(parse_json(text), host); });
  } catch (const Error& error) {
    host.report(in_host_words(error, host));
  }
  host.written.clear();
  return request ? Session(host).run(*request).status : BadInput;
}

}  // namespace

std::string run_json(std::string_view request, MemoryHost& host) {
  const Status status = run_text(request, host);
  std::string response;
  JsonWriter json(response);
  json.object([&] {
    json.key("status").number(static_cast<int>(status));
    json.key("output").string(std::exchange(host.main_output, {}));
    json.key("written").strings(std::exchange(host.written, {}));
    json.key("notices").strings(std::exchange(host.notices, {}));
    json.key("errors").array(std::exchange(host.errors, {}), [&](const Error& error) {
      json.object([&] {
        if (error.source) json.key("source").string(error.source->name);
        exporting::write_error_members(json, error);
      });
    });
  });
  return response;
}

}  // namespace gradstep::api
