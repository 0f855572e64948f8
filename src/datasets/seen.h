// A dataset as one asker may read it. Whatever shows rows or structure to a person comes through
// here or through datasets/resolver.h, so that no policy can be stepped around.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "datasets/dataset.h"
#include "datasets/write/drafts.h"

namespace varve::datasets {

class Seen {
 public:
  // Both must outlive it.
  Seen(const Session& session, const Dataset& dataset);

  bool is_whole() const { return !restriction_; }
  bool hides_rows() const { return restriction_ && !restriction_->filters.empty(); }

  // Whether the column is neither hidden nor masked.
  bool ShowsPlainly(const std::string& column) const;

  // Masked columns have the types that they are shown in. Rules on what is withheld are left out,
  // and so is the key, unless it still tells rows apart.
  const Layout& layout() const { return layout_; }

  // Runs SQL in which `dataset` stands for these of its files, or for all.
  std::unique_ptr<engine::Answer> Ask(const std::string& sql, const engine::Parameters& parameters,
                                      const RowFiles& files) const;
  std::unique_ptr<engine::Answer> Ask(const std::string& sql,
                                      const engine::Parameters& parameters = {}) const;

  // The layout's stored columns, in the files' order.
  std::unique_ptr<engine::Answer> Read(const RowFiles& files) const;

  // Files that hold only what is seen of these.
  RowFiles Copy(const RowFiles& files, Drafts& scratch) const;

  int64_t CountRows() const;

  // The same for SQL that names only these columns, which is then much quicker to plan.
  Seen Narrowed(std::span<const Column> columns) const;

 private:
  const Session& session_;
  const Dataset& dataset_;
  std::optional<engine::Restriction> restriction_;
  Layout layout_;
  Columns bound_;
};

// Whether the asker sees the dataset that a relationship points at.
bool SeesTarget(const Session& session, const Relationship& relationship);

// Without the relationships to datasets that the asker does not see.
Structure WithoutUnseenTargets(const Session& session, Structure structure);

// Without those, or what a policy withholds.
Structure SeenStructure(const Session& session, const Dataset& dataset);

// Equal for all who would get the same answers from this commit of the dataset.
std::string StateKey(const Session& session, const catalog::Entry& entry, LogVersion log_version);

}  // namespace varve::datasets
