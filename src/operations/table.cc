#include "operations/table.h"

#include "operations/define.h"
#include "operations/perform.h"

namespace varve::operations {

Operation WithCommonFields(Operation operation) {
  const Shape text{.kind = Shape::kText, .optional = true};
  if (operation.description.Is(kAsAnother))
    operation.request.parts.emplace_back(text).field = kAsUserField;
  if (OutputField(operation) != nullptr)
    operation.answer.parts.emplace_back(text).field = kExportField;
  return operation;
}

std::vector<Operation> AllOperations() {
  std::vector<Operation> table;
  for (const auto group :
       {WritingOperations,    ArrivalOperations,    UploadLinkOperations, QueryOperations,
        DatasetOperations,    ExploringOperations,  HistoryOperations,    StructureOperations,
        ModelOperations,      SearchOperations,     AnswerOperations,     NameOperations,
        MetadataOperations,   CollectionOperations, ObjectOperations,     UpkeepOperations,
        ErasingOperations,    JobOperations,        ExportOperations,     SignInOperations,
        KeyOperations,        SharingOperations,    UserOperations,       GroupOperations,
        GrantOperations,      PolicyOperations,     OversightOperations,  SuggestionOperations,
        ConnectionOperations, FeedOperations,       EventOperations,      WebhookOperations,
        SourceOperations,     ResourceOperations,   LinkedOperations,     TagOperations,
        DataObjectOperations, FindingOperations}) {
    for (Operation& operation : group()) table.push_back(std::move(operation));
  }
  return table;
}

const Operation& OperationNamed(std::string_view name) {
  static const std::vector<Operation> table = AllOperations();
  const auto found =
      std::ranges::find(table, name, [](const Operation& entry) { return entry.description.name; });
  Invariant(found != table.end(), "an operation keeps its name");
  return *found;
}

}  // namespace varve::operations
