// What a field holds, in figures that add up over files without reading them again.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/batch.h"
#include "catalog/catalog.h"

namespace varve::lake {

struct Figures {
  int64_t rows = 0;  // That have a value.
  int64_t distinct = 0;
  bool estimated = false;
  std::vector<std::string> samples;
  std::string sketch;  // The least hashes of its values, from which `distinct` follows.
  int64_t tried = 0;   // Values that were held against the known patterns.
  std::map<std::string, int64_t> looks;  // How many of those fit each.

  void Fields(this auto& self, auto&& field) {
    field(self.rows, {"rows"});
    field(self.distinct, {"distinct"});
    field(self.estimated, {"estimated", "", kSparse});
    field(self.samples, {"samples"});
    field(self.sketch, {"sketch"});
    field(self.tried, {"tried", "", kSparse});
    field(self.looks, {"looks", "", kSparse});
  }
};

// By the fields' names.
using Profile = std::map<std::string, Figures>;

uint64_t HashOf(std::string_view value);
std::vector<uint64_t> HashesIn(std::string_view sketch);

// Counts different values exactly until there are too many, and then keeps only the hashes below a
// bound, which are a fair sample of them all.
class Tally {
 public:
  explicit Tally(size_t most_hashes) : most_hashes_(most_hashes) {}

  void Add(const arrow::Array& values, const Type& type);
  void Add(std::string_view value, int64_t times);
  void Add(const Figures& other);

  Figures Finish();

 private:
  void Sample(std::string_view value);
  void Keep(uint64_t hash);
  void Compact();

  size_t most_hashes_;
  Figures figures_;
  std::vector<uint64_t> hashes_;
  uint64_t bound_ = UINT64_MAX;
};

// A tally for each field, within a bound on memory.
class Profiler {
 public:
  explicit Profiler(Columns columns);

  // Its columns are these.
  void Add(const Batch& batch);
  void Add(const Profile& profile);

  Profile Finish();
  int64_t records() const { return records_; }

 private:
  Columns columns_;
  std::vector<Tally> tallies_;
  int64_t records_ = 0;
};

// Empty if there is none.
Profile StoredProfile(catalog::Catalog& catalog, const std::string& source_id,
                      const std::string& path);
void StoreProfile(catalog::Catalog& catalog, const std::string& source_id, const std::string& path,
                  const Profile& profile);

}  // namespace varve::lake
