#include "datasets/edit.h"

#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include <map>
#include "base/cells.h"
#include "datasets/objects/objects.h"
#include "datasets/resolver.h"
#include "datasets/rows/reshape.h"
#include "delta/data_file.h"
#include "engine/edit.h"

namespace varve::datasets {
namespace {

constexpr int kPlaceColumns = 2;

// A column that is added later takes its values from `_extra`, so it must stay what a load keeps.
void CheckExtra(const Columns& columns, formats::Block& block) {
  if (columns.back().name != kExtraColumn) return;
  const Array extra = block.batch->columns().back();
  const auto has_column = [&](const Json::Member& field) { return Named(columns, field.first); };
  for (uint32_t row = 0; row < extra->length(); ++row) {
    if (extra->IsNull(row)) continue;
    const Json fields = CellJson(*extra, row, Type::kJson);
    if (fields.kind() == Json::Kind::kObject && std::ranges::none_of(fields.members(), has_column))
      continue;
    block.faults.push_back({row, columns.size() - 1, fields.Dump(), "extra",
                            "is not an object of fields that have no column"});
  }
}

// What a statement asks for: stored rows to release, and new rows, set down in scratch files with
// the types that SQL gave them, since a step's answer does not outlast its call.
class TypedEdit {
 public:
  TypedEdit(Workspace& workspace, RowFiles stored)
      : scratch_(workspace), stored_(std::move(stored)), rules_{.released = RowSet(stored_)} {}

  void TakeStep(engine::EditAction action, engine::Answer& answer) {
    const int first_value = action == engine::EditAction::kInsert ? 0 : kPlaceColumns;
    Step step{.columns = {answer.columns().begin() + first_value, answer.columns().end()}};
    while (const Batch batch = answer.Next()) {
      if (action != engine::EditAction::kInsert) Release(*batch);
      if (action == engine::EditAction::kUpdate) rules_.updates += batch->num_rows();
      if (action == engine::EditAction::kDelete || batch->num_rows() == 0) continue;
      const arrow::ArrayVector& arrays = batch->columns();
      const Batch values =
          MakeBatch(step.columns, {arrays.begin() + first_value, arrays.end()}, batch->num_rows());
      if (const Column* extra = Named(step.columns, kExtraColumn)) {
        const Array array = values->column(static_cast<int>(extra - step.columns.data()));
        fills_extra_ |= array->null_count() < array->length();
      }
      step.files.push_back(scratch_.Write(step.columns, {}, {&values, 1}));
    }
    if (!step.files.empty()) steps_.push_back(std::move(step));
  }

  const MergeRules& rules() const { return rules_; }
  bool fills_extra() const { return fills_extra_; }

  // The new rows, converted exactly to `columns`, and numbered from 1 across all steps.
  formats::BlockStream Rows(const Columns& columns) const {
    return [this, &columns, step = size_t{0}, earlier_rows = int64_t{0},
            blocks = formats::BlockStream()] mutable -> Task<formats::Block> {
      for (; step < steps_.size(); earlier_rows += CountRows(steps_[step++].files)) {
        if (!blocks) blocks = ReshapedRows(steps_[step].files, steps_[step].columns, columns, {});
        if (Task<formats::Block> read = blocks()) {
          return [read = std::move(read), &columns, earlier_rows] mutable {
            formats::Block block = read();
            CheckExtra(columns, block);
            for (int64_t& line : block.lines) line += earlier_rows;
            return block;
          };
        }
        blocks = nullptr;
      }
      return nullptr;
    };
  }

 private:
  struct Step {
    Columns columns;
    RowFiles files;
  };

  void Release(const arrow::RecordBatch& batch) {
    const auto& files = static_cast<const arrow::Int64Array&>(*batch.column(0));
    const auto& rows = static_cast<const arrow::Int64Array&>(*batch.column(1));
    for (int64_t i = 0; i < batch.num_rows(); ++i) {
      const auto file = static_cast<uint32_t>(files.Value(i));
      const auto [deleted, is_new] = deleted_.try_emplace(file);
      if (is_new) deleted->second = delta::ReadDeletedRows(stored_[file].table, stored_[file].file);
      rules_.released->Set({file, LiveRow(deleted->second, rows.Value(i))}, true);
    }
  }

  Drafts scratch_;
  RowFiles stored_;
  std::map<uint32_t, std::vector<int64_t>>
      deleted_;  // SQL counts these rows, and a Place does not.
  MergeRules rules_;
  std::vector<Step> steps_;
  bool fills_extra_ = false;
};

// The target is bound to the very files that the write will be merged with.
engine::Bindings Bind(const Session& session, const query::Resolvers& resolvers,
                      const engine::Edit& edit, const query::Scope& scope, const Dataset& target) {
  engine::Bindings bindings = resolvers.Bind(session.Asking(), edit.tables(), scope).bindings;
  for (auto& [table, binding] : bindings) {
    if (query::RealName(table, scope) == target.name()) {
      binding = BindingFor(session, target);
    }
  }
  return bindings;
}

void CheckTargetIsCurrent(const std::string& target, const query::Scope& scope) {
  for (const auto& [table, version] : scope.at) {
    if (query::RealName(table, scope) != target) continue;
    throw Refusal("old_version",
                  fmt::format("An edit changes {} as it is now, so --at cannot name it.", target),
                  "To refuse the edit if the dataset has moved on, use --if-version.");
  }
}

}  // namespace

Outcome Edit(const Session& session, const query::Resolvers& resolvers,
             const EditRequest& request) {
  Workspace& workspace = session.workspace;
  const query::Scope& scope = request.statement.scope;
  if (request.statement.engine == query::Engine::kTrino) {
    throw Refusal("not_on_trino", "An edit does not run on Trino, which only reads.",
                  "Leave out --engine, or load a query's answer with `varve save --engine trino`.");
  }
  const engine::Edit edit(request.statement.sql);
  const std::string target = query::RealName(edit.target(), scope);
  CheckTargetIsCurrent(target, scope);
  return UntilLanded(workspace, [&] {
    const Dataset dataset =
        Open(workspace, resolvers.Find(session.principal, target, access::Permission::kWrite));
    RequireOwnRows(dataset.entry, "edit it");
    RequireStructure(dataset);
    CheckVersion(dataset, request.writing.if_version);
    TypedEdit typed(workspace, dataset.Files());
    session.runner->Run(edit, Bind(session, resolvers, edit, scope, dataset),
                        request.statement.Parameters(), session.watch,
                        [&](engine::EditAction action, engine::Answer& rows) {
                          if (action != engine::EditAction::kDelete)
                            RequireRows(dataset, "insert or update any");
                          typed.TakeStep(action, rows);
                        });

    Layout layout = dataset.layout;
    layout.has_extra |= typed.fills_extra();
    Transaction transaction(session, dataset, DryRun{request.writing.dry_run});
    Writer writer(transaction, {.action = Action::kEdit,
                                .failure = "The edit was refused",
                                .layout = layout,
                                .options = request.writing,
                                .changeset = {.mode = "edit", .as_of = dataset.standing().as_of}});
    const Columns columns = layout.Stored();
    writer.Stage(typed.Rows(columns));
    return writer.Finish(typed.rules());
  });
}

}  // namespace varve::datasets
