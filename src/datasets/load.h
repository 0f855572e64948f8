// Loading files: all of their rows land as one version, or nothing is written.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "datasets/begin.h"
#include "datasets/write/writer.h"
#include "formats/read_options.h"

namespace varve::datasets {

struct LoadRequest {
  DatasetName name;
  std::vector<std::string> files;
  std::optional<Mode> mode;
  std::vector<std::string> key;
  std::optional<Instant> as_of;
  bool add_columns = false;
  bool allow_missing = false;
  std::string idempotency_key;
  std::string collection;
  WriteOptions writing;
  formats::ReadOptions reading;
  std::vector<InputVersion> inputs;  // If the file is a query's answer, what that read.
  bool is_stream = false;  // Then a batch whose records have none of the columns is no mistake.

  void Fields(this auto& self, auto&& field) {
    field(self.name, {"name", "The dataset; it is created if need be.", kPositional | kNeeded});
    field(self.files, {"files", "Files, folders or globs; - is standard input.",
                       kPositional | kNeeded | kLocalPath});
    self.OptionFields(field);
  }

  // For the ways in that bring their own file.
  void OptionFields(this auto& self, auto&& field) {
    field(self.mode, {"mode", "By default the dataset's mode, else append."});
    field(self.key, {"key", "The columns that identify a row.", kCommas, "A,B"});
    field(self.as_of, {"as_of", "The moment that the data describes; by default now.", 0, "TIME"});
    field(self.add_columns, {"add_columns", "Add a column for each field that has none."});
    field(self.allow_missing, {"allow_missing", "Leave blank the columns that a file lacks."});
    field(
        self.idempotency_key,
        {"idempotency_key", "A load that repeats this key is not loaded again.", kPrivate, "KEY"});
    field(self.collection, kCollectionField);
    self.writing.Fields(field);
    self.reading.Fields(field);
  }
};

// A load that changes the structure needs an approval. If the asker cannot give it, it is refused
// with `approval_needed`; or in a job, once its rows have passed, it makes a proposal and is
// refused with `awaiting_approval`, whose `id` is the proposal's number.
Outcome Load(const Session& session, const LoadRequest& request);

// The same for a sync or a stream, which brings its own inputs.
Outcome Load(const Session& session, const LoadRequest& request, std::vector<formats::Input> inputs,
             const Feeding& feeding);

}  // namespace varve::datasets
