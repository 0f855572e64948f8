// A version of a dataset as the Delta Sharing protocol describes it: lines of JSON that name its
// own files. So it is only for those who read it whole.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "datasets/dataset.h"

namespace varve::datasets {

// Whether its table is all that it holds, and the asker reads all of that.
bool IsSharedWith(const access::Principal& asker, const catalog::Entry& entry);

// Refuses with `under_policy`, `forbidden` or `wrong_kind` if not.
void RequireShared(const access::Principal& asker, const catalog::Entry& entry);

class SharedTable {
 public:
  using LineSink = std::function<void(const Json&)>;

  // `capabilities` is the client's header of that name, and chooses the format.
  SharedTable(Dataset dataset, std::string_view capabilities);

  const Dataset& dataset() const { return dataset_; }
  std::string_view format() const { return is_in_delta_format_ ? "delta" : "parquet"; }

  // Refuses with `not_shareable` if the client would show deleted rows, or if the files hold rows
  // or columns that no kept version may have.
  void CheckFiles(Workspace& workspace) const;

  // The protocol and the metadata.
  void Describe(const LineSink& sink) const;

  // With a limit, only as many as hold that many rows. `sign` gives the address of a storage key.
  void ListFiles(std::optional<int64_t> row_limit, Instant expires_at,
                 const std::function<std::string(const std::string&)>& sign,
                 const LineSink& sink) const;

 private:
  Dataset dataset_;
  bool is_in_delta_format_ = false;
  bool takes_vectors_ = false;
};

}  // namespace varve::datasets
