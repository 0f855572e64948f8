// From the name of a place to its storage.
#pragma once

#include <memory>
#include <string_view>

#include "storage/storage.h"

namespace varve::storage {

inline bool IsInBucket(std::string_view place) { return place.starts_with("s3://"); }

// `place` is a folder's path, or s3://BUCKET/PREFIX. Nothing is made or asked until it is used.
// Refuses with `bad_location` any other kind of address.
std::unique_ptr<Storage> OpenStorage(std::string_view place);

}  // namespace varve::storage
