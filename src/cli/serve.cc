// `varve serve`.
#include "http/serve.h"

#include <fmt/format.h>

#include "base/binding.h"
#include "cli/command.h"
#include "cli/places.h"
#include "cli/terminal.h"
#include "http/field_text.h"

namespace varve::cli {
namespace {

void Announce(const std::filesystem::path& folder, const http::Serving& serving, bool as_json) {
  if (as_json) {
    const Json facts = Json::Object({{"workspace", folder.string()},
                                     {"url", serving.url},
                                     {"setup_link", ToJson(serving.setup_link)}});
    return PrintOut(facts.Dump() + "\n");
  }
  std::string text = fmt::format("Serving {} at {}\n", Printable(folder.string()), serving.url);
  if (serving.setup_link) {
    text += fmt::format(
        "It has no owner yet. To set one up, open this link in a browser, or run the command:\n  "
        "varve login {}\n",
        *serving.setup_link);
  }
  PrintOut(text);
}

void Serve(const Invocation& invocation, std::span<const operations::Operation>) {
  if (invocation.server) throw UsageError("`varve serve` does not take --server.", "Give -w DIR.");
  const std::filesystem::path folder = WorkspaceFolder(invocation);
  std::optional<std::filesystem::path> file;
  Json flags;
  for (const auto& [name, value] : invocation.request.members()) {
    name == "config" ? static_cast<void>(file = value.text()) : flags.Set(name, value);
  }
  http::Serve(folder, http::ReadSettings(folder, file, flags),
              [&](const http::Serving& serving) { Announce(folder, serving, invocation.as_json); });
}

}  // namespace

Command ServeCommand() {
  Shape flags = ShapeOf<http::Settings>();
  std::erase_if(flags.parts, [](const Shape& part) { return Has(part, kPrivate); });
  for (Shape& part : flags.parts) part.optional = true;  // A flag may turn off what the file says.
  flags.parts.insert(
      flags.parts.begin(),
      {.kind = Shape::kText,
       .field = {"config", "The settings; by default varve.toml in the workspace.", 0, "FILE"}});
  return {
      .name = "serve", .help = "Serve the workspace to a team.", .request = flags, .run = Serve};
}

}  // namespace varve::cli
