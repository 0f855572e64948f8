#include "operations/audit_trail.h"

#include "access/audit.h"
#include "base/limits.h"
#include "base/text.h"
#include "catalog/records.h"
#include "datasets/write/transaction.h"
#include "operations/perform.h"

namespace varve::operations {
namespace {

constexpr size_t kFieldBytes = 1'000;

bool IsAudited(const Operation& operation, const Context& context, const Json& request) {
  const Description& description = operation.description;
  if (request["dry_run"] == Json(true) || request["preview"] == Json(true)) return false;
  if (description.Writes()) return true;
  // Whoever has the folder has its files, and reading them writes nothing.
  if (!context.IsRemote()) return false;
  const std::string& format = request["format"].text();
  const bool streams =
      description.Is(kGivesRows) && !format.empty() && format != "table" && format != "json";
  return streams || description.Is(kGivesBytes) || !request[kAsUserField.name].is_null();
}

Json Details(const Operation& operation, const Json& request, const Json& answer) {
  Json details = Json::Object();
  for (const Shape& part : operation.request.parts) {
    const Json& value = request[part.field.name];
    if (value.is_null() || (part.field.traits & (kPrivate | kFromFile)) != 0) continue;
    if (value.Dump().size() <= kFieldBytes) details.Set(part.field.name, value);
  }
  for (const char* result : {"id", "version"}) {
    if (details[result].is_null() && !answer[result].is_null()) details.Set(result, answer[result]);
  }
  return details;
}

std::string Subject(const Json& details, const Json& answer) {
  for (const Json* name : {&details["name"], &answer["dataset"], &details["dataset"],
                           &details["collection"], &details["id"]}) {
    if (!name->text().empty()) return Shorten(name->text(), limits::kLabelBytes);
  }
  std::vector<std::string> read;
  for (const auto& [name, reading] : answer["datasets"].members()) read.push_back(name);
  return ListSome(read);
}

void Record(const Operation& operation, const Context& context, const Json& request,
            const Json& answer, std::string outcome) {
  if (!IsAudited(operation, context, request)) return;
  datasets::AfterLanding([&] {
    const access::Principal& caller = context.call.principal;
    access::AuditEntry entry{.id = context.NewId(),
                             .created_at = context.Now(),
                             .actor = caller.name,
                             .means = caller.identity.means,
                             .address = context.call.address,
                             .operation = std::string(operation.description.name),

                             .outcome = std::move(outcome),
                             .details = Details(operation, request, answer)};
    entry.subject = Subject(entry.details, answer);
    // One who signs in, or uses a link, is known only by the answer.
    if (operation.description.needs.target == Target::kAnyone) {
      entry.actor = answer["author"].is_null() ? answer["name"].text() : answer["author"].text();
      entry.means = access::Means::kNone;
      if (entry.subject.empty()) entry.subject = entry.actor;
    }
    catalog::Insert(context.catalog(), entry);
  });
}

}  // namespace

void AuditAnswer(const Operation& operation, const Context& context, const Json& request,
                 const Json& answer) {
  Record(operation, context, request, answer,
         answer["state"].text() == "queued" ? "queued" : "done");
}

void AuditRefusal(const Operation& operation, const Context& context, const Json& request,
                  const Error& error) {
  // Strangers can fill the log only as fast as the throttle lets them.
  const bool is_stranger = operation.description.needs.target == Target::kAnyone ||
                           context.call.principal.Is(access::Means::kNone);
  if (!context.IsRemote() || (is_stranger && error.code != "bad_credentials")) return;
  Record(operation, context, request, {}, error.code);
}

}  // namespace varve::operations
