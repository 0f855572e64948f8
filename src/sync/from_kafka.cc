// A topic of JSON messages.
#include <fmt/format.h>

#include <future>
#include "base/text.h"
#include "connectors/kafka.h"
#include "sync/json_path.h"
#include "sync/run.h"

namespace varve::sync {
namespace {

using connectors::Message;
using connectors::Offsets;

constexpr size_t kPolledAtOnce = 10'000;

Offsets OffsetsIn(const Json& at, const std::string& topic) {
  Offsets offsets;

  for (const auto& [partition, offset] : at[topic]["offsets"].members())
    offsets[static_cast<int32_t>(ParseInt(partition).value())] = offset.AsInt();
  return offsets;
}

std::optional<Json> ParsedOrNothing(std::string_view text) {
  try {
    return Json::Parse(text, "A message");
  } catch (const Error&) {
    return std::nullopt;
  }
}

class KafkaStream : public Stream {
 public:
  KafkaStream(Run& run, const datasets::Dataset& dataset)
      : run_(run),
        at_(run.Reached(dataset)),
        reader_(run.endpoint, run.spec.topic, at_[run.spec.topic]["id"].text(),
                OffsetsIn(at_, run.spec.topic), run.spec.skip_lost) {}

  void MarkEnd() override { reader_.MarkEnd(); }
  int64_t Behind() override { return reader_.Behind(); }

  void Gather(size_t most) override {
    reader_.Poll(std::min(most, kPolledAtOnce), std::chrono::milliseconds(50),
                 [&](const Message& message) {
                   if (!dataset_) Look();
                   Add(message);
                 });
  }

  const Records& batch() const override { return gathering_.records; }
  bool MayLand() const override { return true; }
  bool HasNews() const override { return batch().size() > 0; }

  void Land() override {
    Json offsets = Json::Object();
    for (const auto& [partition, offset] : reader_.offsets())
      offsets.Set(std::to_string(partition), offset);
    Json to = at_;
    to.Set(run_.spec.topic, Json::Object({{"id", reader_.id()}, {"offsets", offsets}}));
    Look();
    std::swap(gathering_, landing_);
    const Landing landing{.name = run_.spec.topic,
                          .load = run_.Request(*dataset_, datasets::Mode::kAppend),
                          .place_of =
                              [&](size_t i) {
                                return fmt::format("partition {}, offset {}",
                                                   landing_.places[i].first,
                                                   landing_.places[i].second);
                              },
                          .originals = picker_->IsIdle() ? nullptr : &landing_.messages};
    std::future<void> ahead = std::async(std::launch::async, [this, most = landing_.records.size(),
                                                              bytes = landing_.records.bytes()] {
      while (Behind() > 0 && batch().size() < most && batch().bytes() < bytes) {
        const size_t before = batch().size();
        Gather(most - before);
        if (batch().size() == before) return;
      }
    });
    run_.Land(landing_.records, landing, at_, to);
    ahead.get();
    at_ = to;
    landing_.records.Clear();
    landing_.messages.Clear();
    landing_.places.clear();
    dataset_.reset();
  }

 private:
  struct Gathered {
    Records records;
    Records messages;  // As they came, if the records are picked from them.
    std::vector<std::pair<int32_t, int64_t>> places;
  };

  void Look() {
    dataset_ = run_.Open();
    picker_.emplace(run_.spec.paths, KnownColumns(*dataset_));
  }

  void Add(const Message& message) {
    gathering_.places.emplace_back(message.partition, message.offset);
    if (!picker_->IsIdle()) gathering_.messages.Add(message.value.value_or(""));
    if (!message.value) return AddTombstone(message.key.value_or(""));
    picker_->IsIdle() ? gathering_.records.Add(*message.value)
                      : gathering_.records.Add(picker_->ApplyToText(*message.value));
  }

  // The message's key is an object that has the key's columns, or the value of its one column.
  void AddTombstone(std::string_view text) {
    const std::vector<std::string>& key =
        run_.spec.key.empty() ? dataset_->structure().key : run_.spec.key;
    const std::optional<Json> parsed = ParsedOrNothing(text);
    if (parsed && parsed->kind() == Json::Kind::kObject) {
      Json record = picker_->Apply(*parsed);
      for (const std::string& name : key) {
        if (!picker_->IsIdle() && record[name].is_null()) record.Set(name, (*parsed)[name]);
      }
      gathering_.records.Add(record.Dump(), true);
    } else if (key.size() == 1 && IsUtf8(text)) {
      gathering_.records.Add(
          Json::Object(
              {{HeaderOf(key.front()), parsed && !parsed->text().empty() ? *parsed : Json(text)}})
              .Dump(),
          true);
    } else {
      gathering_.records.Add(text, true);
    }
  }

  // A batch may spell a field in only one way.
  std::string HeaderOf(const std::string& label) const {
    const Columns& columns = dataset_->structure().columns;
    const std::optional<size_t> column = FindColumn(columns, label);
    if (!column || !picker_->IsIdle()) return label;
    return columns[*column].header.empty() ? columns[*column].name : columns[*column].header;
  }

  Run& run_;
  Json at_;
  connectors::TopicReader reader_;
  std::optional<datasets::Dataset> dataset_;  // As it was when the batch began.
  std::optional<Picker> picker_;
  Gathered gathering_;
  Gathered landing_;  // While it lands, the next is gathered on another thread.
};

}  // namespace

std::unique_ptr<Stream> OpenKafka(Run& run) {
  if (!run.spec.topic.empty()) return std::make_unique<KafkaStream>(run, run.Open());
  throw Refusal(
      "no_topic", fmt::format("{} has no topic yet.", run.entry.name),
      fmt::format("Give it one with `varve feeds set {} --topic TOPIC`.", run.entry.name));
}

}  // namespace varve::sync
