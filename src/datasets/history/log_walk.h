// Going through a dataset's log commit by commit, and what that tells about its files.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "datasets/dataset.h"

namespace varve::datasets {

using CommitVisitor = std::function<void(const Dataset& after, const delta::Commit&)>;

// Moves `dataset` on to the commit `last`, calling `visit` after each. Refuses with `damaged_table`
// a log that lacks a commit.
void WalkLog(Workspace& workspace, Dataset dataset, LogVersion last, const CommitVisitor& visit);

// The dataset before its first commit.
Dataset Unborn(const Dataset& dataset);

struct VersionSpan {
  Version first;
  Version last;
};

// A file that the log has named, and the kept versions that read it.
struct LoggedFile {
  delta::DataFile file;
  std::optional<Version> first_needed;  // Nothing if only expired versions do.
  std::vector<VersionSpan>
      spans;  // One for each time that it was added. Some within may have expired.
};

// Every such file by its identity, so once for each deletion vector that it has had. `also` is
// called on the way.
std::map<std::string, LoggedFile> LoggedFiles(Workspace& workspace, const Dataset& dataset,
                                              const std::set<Version>& expired,
                                              const CommitVisitor& also = {});

}  // namespace varve::datasets
