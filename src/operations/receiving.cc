#include "operations/receiving.h"

#include "storage/transfer.h"

namespace varve::operations {

void Receive(const Context& context, const ByteSink& sink, const BodyBound& bound) {
  const Body& body = context.call.body;
  if (!body.read) throw UsageError("The request has no body.", "Send the data as its body.");
  if (body.size > bound.bytes) throw bound.refusal(bound.bytes);
  context.shared.quota.CheckRoom(body.size.value_or(0));
  uint64_t left = bound.bytes;
  body.read([&](std::string_view piece) {
    if (piece.size() > left) throw bound.refusal(bound.bytes);
    left -= piece.size();
    context.shared.quota.Spend(piece.size());
    sink(piece);
  });
}

jobs::Upload StoreUpload(const Context& context, const std::string& name, const BodyBound& bound) {
  jobs::CheckUploadName(name);
  jobs::Upload upload{.id = context.NewId(), .name = name, .created_at = context.Now()};
  const auto receive = [&](const ByteSink& sink) { Receive(context, sink, bound); };
  if (context.workspace().storage.IsFolder()) {
    context.uploads().Add(context.asker(), upload, receive);
    return upload;
  }
  // A bucket shows nothing of an object before it is whole, so the quota would not see it grow.
  const jobs::PassingFile file(context.workspace().folder, upload.id, name, receive);
  context.uploads().Add(context.asker(), upload, [&](const ByteSink& sink) {
    storage::ReadThrough(file.input().path, sink);
  });
  return upload;
}

}  // namespace varve::operations
