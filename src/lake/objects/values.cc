#include "lake/objects/values.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <fmt/format.h>

#include "base/cells.h"
#include "base/text.h"
#include "engine/sql_text.h"
#include "lake/figures.h"
#include "lake/tags/looks.h"

namespace varve::lake {
namespace {

constexpr size_t kMostCells = 10'000'000;

void Read(const datasets::Session& session, const Member& member, size_t most_rows,
          std::span<SampledField> fields) {
  std::vector<std::string> names;
  for (const SampledField& field : fields) names.push_back(engine::QuoteName(field.report.name));
  const engine::Select select(fmt::format("SELECT {} FROM {} LIMIT {}", Join(names),
                                          engine::QuoteName(member.address), most_rows));
  const query::BoundNames bound = session.workspace.resolvers->Bind(session.Asking(), select, {});
  const auto rows = session.runner->Run(select, bound.bindings, {}, session.watch);
  std::vector<std::vector<uint64_t>> hashes(fields.size());
  while (const Batch batch = rows->Next()) {
    for (int i = 0; i < std::ssize(fields); ++i) {
      const Array values = batch->column(i);
      for (int64_t row = 0; row < values->length(); ++row) {
        const std::string text = CellText(*values, row, rows->columns()[i].type);
        hashes[i].push_back(text.empty() ? 0 : HashOf(text));
      }
    }
  }
  for (size_t i = 0; i < fields.size(); ++i) fields[i].values = Values(std::move(hashes[i]));
}

}  // namespace

Values::Values(std::vector<uint64_t> hashes) : by_row(std::move(hashes)), distinct(by_row) {
  std::erase(distinct, 0);
  std::ranges::sort(distinct);
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  distinct.shrink_to_fit();
  is_key = !distinct.empty() && distinct.size() == by_row.size();
}

Values Values::Together(std::span<const Values* const> parts) {
  constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
  std::vector<uint64_t> hashes = parts.front()->by_row;
  for (const Values* part : parts.subspan(1)) {
    for (size_t row = 0; row < hashes.size(); ++row) {
      const uint64_t next = part->by_row[row];
      hashes[row] = hashes[row] == 0 || next == 0 ? 0 : hashes[row] * kOdd + next;
    }
  }
  return Values(std::move(hashes));
}

int64_t Values::ShareIn(const Values& other) const {
  int64_t shared = 0;
  auto at = other.distinct.begin();
  for (const uint64_t hash : distinct) {
    while (at != other.distinct.end() && *at < hash) ++at;
    shared += static_cast<int64_t>(at != other.distinct.end() && *at == hash);
  }
  return distinct.empty() ? 0 : 100 * shared / std::ssize(distinct);
}

std::vector<SampledField> SampleFields(const datasets::Session& session,
                                       std::span<const Member> members) {
  std::vector<SampledField> fields;
  for (size_t i = 0; i < members.size(); ++i) {
    for (const FieldReport& field : FieldsAt(session, members[i].address)) {
      if (field.type.is_integer() || field.type == Type::kText || field.type == Type::kDate)
        fields.push_back({i, field, WordsOfName(field.name)});
    }
  }
  for (size_t i = 0; i < members.size(); ++i) {
    const std::span own = std::ranges::equal_range(fields, i, {}, &SampledField::member);
    if (!own.empty()) Read(session, members[i], kMostCells / fields.size(), own);
  }
  return fields;
}

}  // namespace varve::lake
