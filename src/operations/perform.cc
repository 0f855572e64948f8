#include "operations/perform.h"

#include <fmt/format.h>

#include "access/assistants.h"
#include "access/rights.h"
#include "access/users.h"
#include "base/binding.h"
#include "base/calendar.h"
#include "operations/audit_trail.h"
#include "operations/gate.h"
#include "operations/job_report.h"
#include "operations/service.h"

namespace varve::operations {
namespace {

Json Without(const Json& request, std::string_view field) {
  std::vector<Json::Member> members = request.members();
  std::erase_if(members, [&](const Json::Member& member) { return member.first == field; });
  return Json::Object(std::move(members));
}

access::Principal LookingAs(const Context& context, const Json& name) {
  access::RequireIn(context.asker(), "", "", access::Permission::kAdminister);
  const access::User user =
      access::RequireUser(context.catalog(), FromJson<std::string>(name, "The request's as_user"));
  if (user.disabled) {
    throw Refusal("conflict", fmt::format("{} is disabled, and sees nothing.", user.name),
                  "Choose another user.");
  }
  return access::PrincipalOf(context.catalog(), {access::Means::kSession, user.id});
}

void Erase(std::string& text, const std::string& part) {
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at))
    text.erase(at, part.size());
}

void CheckExportFits(const Context& context, const std::string& path) {
  context.shared.quota.CheckWritten();
  // One that is on its way to a bucket lies where the quota does not look.
  if (!context.workspace().storage.IsFolder() && std::filesystem::exists(path))
    context.shared.quota.Spend(std::filesystem::file_size(path));
}

// Runs an operation whose file is to become an export, and keeps the export's path to itself.
Json RunIntoExport(const Operation& operation, const Context& context, Json request,
                   std::string_view field) {
  const Instant now = context.Now();
  jobs::Export file{
      .id = context.session.job_id.empty() ? context.NewId() : context.session.job_id,
      .name = request[field].text(),
      .created_at = now,
      .expires_at = {now.micros + context.shared.settings.export_days * kMicrosPerDay}};
  jobs::Exports exports = context.exports();
  const std::string path =
      exports.Begin(context.asker(), file, DatasetsRead(operation.description, context, request));
  request.Set(field, path);
  Json answer;
  try {
    answer = operation.run(context, request);
    if (!operation.description.Writes()) CheckExportFits(context, path);
  } catch (const std::exception&) {
    Error error = CurrentError();
    if (error.code == "quota_exceeded") {
      exports.Remove(file);
    } else if (exports.End(file)) {
      error.id = file.id;
    }
    const std::string folder = path.substr(0, path.size() - file.name.size());
    Erase(error.message, folder);
    Erase(error.hint, folder);
    throw std::move(error);
  }
  if (answer["file"].text() == path) answer.Set("file", file.name);
  if (exports.End(file)) answer.Set(kExportField.name, file.id);
  return answer;
}

Json RunForRemoteCaller(const Operation& operation, const Context& context, const Json& request) {
  const Description& description = operation.description;
  if (description.Is(kFolderOnly)) {
    throw Refusal("folder_only",
                  "That reads a folder of the server's machine, and a server takes no paths.",
                  fmt::format("Run `varve {}` there, with -w.", description.command));
  }
  const Shape* output = OutputField(operation);
  const bool makes_file = output != nullptr && !request[output->field.name].is_null();
  if (makes_file) jobs::CheckExportName(request[output->field.name].text());
  const bool is_in_job = !context.session.job_id.empty();
  // An upload was counted as it arrived.
  if (!is_in_job && (makes_file || (description.needs.permission == access::Permission::kWrite &&
                                    !description.Is(kAsJob)))) {
    context.shared.quota.CheckRoom(0);
  }
  if (description.Is(kAsJob) && !is_in_job && !IsFoldersAssistant(context.asker().identity))
    return ToJson(Queue(operation, context, request));
  return makes_file ? RunIntoExport(operation, context, request, output->field.name)
                    : operation.run(context, request);
}

Json CheckAndRun(const Operation& operation, Context& context, const Json& request) {
  const Description& description = operation.description;
  if (description.Is(kAsAnother) &&
      std::ranges::contains(request.members(), kAsUserField.name, &Json::Member::first)) {
    const Json& name = request[kAsUserField.name];
    if (!name.is_null()) context.session.principal = LookingAs(context, name);
    return CheckAndRun(operation, context, Without(request, kAsUserField.name));
  }
  operation.check(request);
  if (context.asker().OnlyPushes() && request["dry_run"] == Json(true)) {
    throw Refusal("forbidden", "A dry run tells of stored rows, and a push key reads none.",
                  "Use a personal key.");
  }
  CheckPermission(description, context, request);
  const Target target = description.needs.target;
  if (description.Writes() && (target == Target::kWorkspace || target == Target::kPlace)) {
    context.catalog().Establish();
  }
  return context.IsRemote() ? RunForRemoteCaller(operation, context, request)
                            : operation.run(context, request);
}

}  // namespace

const Shape* OutputField(const Operation& operation) {
  const auto found = std::ranges::find_if(operation.request.parts, [](const Shape& part) {
    return (part.field.traits & kOutputPath) != 0;
  });
  return found == operation.request.parts.end() ? nullptr : &*found;
}

Json Perform(const Operation& operation, Context context, const Json& request) {
  Json answer;
  try {
    CheckCaller(operation.description, context.call.principal);
    answer = CheckAndRun(operation, context, request);
  } catch (const std::exception&) {
    AuditRefusal(operation, context, request, CurrentError());
    throw;
  }
  AuditAnswer(operation, context, request, answer);
  if (answer["changed"] == Json(true) && answer["dry_run"] != Json(true)) {
    context.shared.recent_writes.Note(answer["dataset"].text(), context.Now());
  }
  return answer;
}

}  // namespace varve::operations
