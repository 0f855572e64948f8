#include "operations/table.h"

#include "operations/define.h"

namespace varve::operations {

std::vector<Operation> AllOperations() {
  std::vector<Operation> table;
  for (const auto group : {WritingOperations, ReadingOperations, HistoryOperations,
                           StructureOperations, UpkeepOperations}) {
    for (Operation& operation : group()) table.push_back(std::move(operation));
  }
  return table;
}

}  // namespace varve::operations
