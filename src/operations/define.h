// What the files under table/ share.
#pragma once

#include <string>
#include <vector>

#include "access/rights.h"
#include "base/binding.h"
#include "catalog/paging.h"
#include "operations/context.h"
#include "operations/operation.h"

namespace varve::operations {

using access::Permission;
using catalog::kNextCursor;
using catalog::NextCursor;
using catalog::Paging;

// Adds the fields that operations/perform.h handles by itself.
Operation WithCommonFields(Operation operation);

// The request and the answer are structs that list their fields, as base/fields.h describes.
template <class Answer, class Request>
Operation Define(Description description, Answer (*function)(const Context&, const Request&)) {
  static constexpr auto kRead = [](const Json& request) {
    return FromJson<Request>(request, "The request");
  };
  return WithCommonFields({.description = description,
                           .request = ShapeOf<Request>(),
                           .answer = ShapeOf<Answer>(),
                           .check = [](const Json& request) { kRead(request); },
                           .run =
                               [function](const Context& context, const Json& request) {
                                 return ToJson(function(context, kRead(request)));
                               }});
}

// For a function that needs nothing of the context but its session.
template <auto kFunction, class Request>
auto InSession(const Context& context, const Request& request) {
  return kFunction(context.session, request);
}

constexpr FieldInfo kWaitField = {"wait", "Leave the proposal for someone else to approve."};

struct Nothing {
  void Fields(this auto&, auto&&) {}
};

struct NameRequest {
  std::string name;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
  }
};

struct OptionalNameRequest {
  std::optional<std::string> name;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset; by default, all of them.", kPositional});
  }
};

struct VersionRequest {
  std::string name;
  std::optional<std::string> at;

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset.", kPositional | kNeeded});
    field(self.at, {"at", "A version, its name, or a moment; by default now.", 0, "VERSION"});
  }
};

struct IdRequest {
  std::string id;

  void Fields(this auto& self, auto&& field) {
    field(self.id, {"id", "Its id.", kPositional | kNeeded});
  }
};

struct OwnOrAll {
  bool all = false;
  Paging paging;

  // Empty for everyone's.
  std::string UserId(const Context& context) const {
    if (all) access::RequireIn(context.asker(), "", "", Permission::kAdminister);
    return all ? "" : context.asker().identity.user_id;
  }

  void Fields(this auto& self, auto&& field) {
    field(self.all, {"all", "For an admin: everyone's."});
    self.paging.Fields(field);
  }
};

struct Removed {
  std::string removed;

  void Fields(this auto& self, auto&& field) {
    field(self.removed, {"removed", "What is now gone."});
  }
};

// The dataset that the request names, which operations/gate.h has let the asker at.
inline catalog::Entry EntryNamed(const Context& context, std::string_view name) {
  return catalog::RequireLive(context.catalog(), name);
}

// Each is one file under table/.
std::vector<Operation> WritingOperations();
std::vector<Operation> ArrivalOperations();
std::vector<Operation> UploadLinkOperations();
std::vector<Operation> QueryOperations();
std::vector<Operation> DatasetOperations();
std::vector<Operation> ExploringOperations();
std::vector<Operation> HistoryOperations();
std::vector<Operation> StructureOperations();
std::vector<Operation> ModelOperations();
std::vector<Operation> SearchOperations();
std::vector<Operation> AnswerOperations();
std::vector<Operation> NameOperations();
std::vector<Operation> MetadataOperations();
std::vector<Operation> CollectionOperations();
std::vector<Operation> ObjectOperations();
std::vector<Operation> UpkeepOperations();
std::vector<Operation> ErasingOperations();
std::vector<Operation> JobOperations();
std::vector<Operation> ExportOperations();
std::vector<Operation> SignInOperations();
std::vector<Operation> KeyOperations();
std::vector<Operation> SharingOperations();
std::vector<Operation> UserOperations();
std::vector<Operation> GroupOperations();
std::vector<Operation> GrantOperations();
std::vector<Operation> PolicyOperations();
std::vector<Operation> OversightOperations();
std::vector<Operation> ConnectionOperations();
std::vector<Operation> FeedOperations();
std::vector<Operation> EventOperations();
std::vector<Operation> WebhookOperations();
std::vector<Operation> SourceOperations();
std::vector<Operation> ResourceOperations();
std::vector<Operation> LinkedOperations();
std::vector<Operation> TagOperations();
std::vector<Operation> FindingOperations();
std::vector<Operation> DataObjectOperations();
std::vector<Operation> SuggestionOperations();

}  // namespace varve::operations
