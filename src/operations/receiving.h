// Taking the bytes that come with a request, within a bound and the quota.
#pragma once

#include <cstdint>
#include <string>

#include "base/error.h"
#include "jobs/uploads.h"
#include "operations/context.h"

namespace varve::operations {

constexpr FieldInfo kFileName = {"file_name", "What history and messages call the file.", kPrivate};

struct BodyBound {
  uint64_t bytes = UINT64_MAX;
  Error (*refusal)(uint64_t bytes) = nullptr;  // Of a body that has more.
};

// The room is checked before the body is read, and again as each piece arrives.
void Receive(const Context& context, const ByteSink& sink, const BodyBound& bound = {});

// Keeps the body as the asker's upload.
jobs::Upload StoreUpload(const Context& context, const std::string& name,
                         const BodyBound& bound = {});

}  // namespace varve::operations
