#include "mcp/tools.h"

#include <algorithm>

#include "base/binding.h"
#include "base/text.h"
#include "mcp/wording.h"
#include "operations/schema.h"
#include "query/reading.h"

namespace varve::mcp {
namespace {

using enum Effect;

// Of no use in a conversation, in any answer.
constexpr std::string_view kNoise = "collection_id subject_id log_version location export score";

constexpr Tool kTools[] = {
    // NOLINT(*-avoid-c-arrays): its length is its own.
    {"search", "search.run", kReads, "words kind tag limit",
     "Find datasets, views and metrics by words in their names, descriptions, tags or columns. "
     "Every word must match, so give few.",
     TellHits, "kinds collections"},
    {"list_datasets", "datasets.list", kReads, "tag collection trash limit cursor",
     "List the datasets that the user may see, with their sizes, versions and freshness.",
     TellDatasets, "id job permissions created_at"},
    {"describe_dataset", "datasets.show", kReads, "name at",
     "Show a dataset's columns, types, key, checks and relationships. Read this before you write "
     "SQL or rows for it.",
     TellDataset, "id job files bytes"},
    {"list_definitions", "models.list", kReads, "kind dataset limit cursor",
     "List the metrics, views, entities and links, with their definitions. A metric is the team's "
     "agreed way to work out a figure: prefer one to SQL of your own.",
     TellDefinitions, "id permissions"},
    {"preview_rows", "rows.preview", kReads, "name at limit offset sort where",
     "Show a page of a dataset's rows, and how many there are.", TellRows},
    {"profile_dataset", "datasets.profile", kReads, "name at",
     "Show each column's blanks, range and commonest values. Use it to learn how values are "
     "spelled before you filter by them.",
     TellProfile, "histogram"},
    {"query", "query.run", kReads, "sql at param engine",
     "Answer one SELECT in DuckDB's dialect, in which datasets and views are tables. Aggregate in "
     "SQL: only the first 200 rows come back. `at` reads the past, as in {\"orders\": \"3\"}. "
     "`param` is a list such as [\"city=Oslo\"], for $city. Decimals come as exact strings. "
     "Set `engine` to trino only if the user asks, and then write Trino's dialect.",
     TellRows},
    {"ask_metric", "metrics.ask", kReads, "name by grain time where at",
     "Work out a metric: in total, by columns, or by a period in `grain`.", TellRows},
    {"test_key", "keys.try", kReads, "name columns",
     "Test whether some columns identify each stored row, and get suggestions for a key. Do this "
     "before you propose one.",
     TellKeyTrial},
    {"propose_dataset", "datasets.create", kAdds,
     "name structure! collection alias description tags",
     "Propose a new, empty dataset. It takes rows once a person has approved it. Names are in "
     "lowercase with `_`. Types: text, int16, int32, int64, float32, float64, decimal(p,s), bool, "
     "date, time, timestamp, list<T>, binary, json. Use decimal for money, and text for codes "
     "with leading zeros.",
     TellProposal, "structure"},
    {"propose_change", "proposals.alter", kAdds,
     "name add drop type optional alias describe key check drop_check relationship "
     "drop_relationship mode refresh dry_run",
     "Propose a change to a dataset's structure, for a person to approve. Examples: add "
     "[\"discount=decimal(6,2)\"]; type {\"id\": \"int64\"}; check [\"one_of:status=open,paid\"]; "
     "relationship [\"customer_id=customers\"].",
     TellProposal, "structure"},
    {"propose_structure", "proposals.propose", kAdds, "name structure if_structure_version",
     "Propose a whole structure for a dataset that exists, as after its first was rejected. "
     "Columns "
     "that it leaves out are dropped, so for a small change use propose_change.",
     TellProposal, "structure"},
    {"propose_metric", "metrics.propose", kAdds,
     "name dataset expression filter time unit description",
     "Propose a metric, for a person to approve: a named aggregate over one dataset, such as "
     "sum(amount).",
     TellProposal, "structure version structure_version"},
    {"derive_dataset", "derived.create", kAdds, "name sql row_limit engine collection",
     "Propose a dataset that holds a SELECT's answer and follows its inputs, for a person to "
     "approve.",
     TellProposal, "structure"},
    {"list_proposals", "proposals.list", kReads, "name",
     "List all proposals that wait; or, with `name`, what became of each of that one's, and why.",
     TellProposals, "structure"},
    // mcp/approval.h answers this one. The operation itself refuses every assistant.
    {"request_approval", "proposals.approve", kAdds, "name",
     "Put the waiting proposal of a dataset or metric before the user, and learn their decision. "
     "You cannot decide for them. If your client cannot ask them, the answer says where they "
     "decide.",
     TellProposal, "structure"},
    {"withdraw_proposal", "proposals.withdraw", kOverwrites, "name",
     "Take back a waiting proposal of yours, so that you can make another.", TellProposal,
     "structure"},
    {"set_description", "metadata.update", kOverwrites, "name alias description tags",
     "Set a dataset's alias, description or tags. Each that is given replaces the old one.",
     TellMetadata},
    {"load_rows", "rows.load", kOverwrites,
     "name rows mode as_of allow_missing idempotency_key dry_run if_version",
     "Load up to 5,000 rows into an approved dataset, as one version: all land, or none. `append` "
     "adds rows, `upsert` adds or updates them by key, and `replace` removes all others. Give "
     "decimals and large numbers as strings, and dates as YYYY-MM-DD.",
     TellOutcome},
    {"create_upload_link", "links.create", kOverwrites, "name minutes megabytes mode",
     "Make a link at which the user drops CSV, JSON, Excel or Parquet files, or to which a script "
     "PUTs them. Each is loaded into the dataset as it arrives. Use it in place of retyping a "
     "file's rows.",
     TellLink, "", Offered::kOnServers},
    {"check_upload", "links.show", kReads, "token",
     "Show what became of each file that was sent to an upload link. Give the link as `token`.",
     TellUploads, "", Offered::kOnServers},
    {"inspect_file", "files.inspect", kReads,
     "file against mode encoding delimiter header skip sheet decimal date_format zone",
     "Read a CSV, JSON, Excel or Parquet file of the user's, and show its columns, their likely "
     "types and its first rows. With `against`, show how it fits that dataset.",
     TellInspection, "", Offered::kWithFiles},
    {"load_file", "datasets.load", kOverwrites,
     "name file mode as_of allow_missing dry_run if_version encoding delimiter header skip sheet "
     "decimal date_format zone rename",
     "Load a file of the user's into an approved dataset, as one version: all rows land, or none.",
     TellOutcome, "", Offered::kWithFiles},
    {"edit_rows", "datasets.edit", kOverwrites, "sql param dry_run if_version",
     "Change a dataset's rows with one INSERT, UPDATE, DELETE or MERGE, as a new version. Use "
     "`dry_run` first to see how many rows it touches.",
     TellOutcome},
    {"list_versions", "versions.list", kReads, "name limit cursor",
     "Show a dataset's history: who made each version, when, and how many rows it changed.",
     TellVersions, "id"},
    {"diff_versions", "versions.diff", kReads, "name from to since ignore limit offset",
     "Show the rows that differ between two versions; by default the last two.", TellDiff, "file"},
    {"follow_row", "rows.follow", kReads, "name key limit",
     "Follow one row, by its key, through the versions: what changed, who changed it and when.",
     TellRowHistory},
    {"restore_version", "versions.restore", kOverwrites, "name version dry_run if_version",
     "Undo changes by making a new version with an old one's rows. History is kept.", TellOutcome},
    {"trash_dataset", "datasets.trash", kOverwrites, "name",
     "Move a dataset to the trash, from which it can be brought back until its days are over.",
     TellTrash},
    {"untrash_dataset", "datasets.untrash", kAdds, "name",
     "Bring a dataset back from the trash, as it was.", TellTrash},
};

void Omit(Shape& shape, const std::vector<std::string>& names) {
  std::erase_if(shape.parts,
                [&](const Shape& part) { return std::ranges::contains(names, part.field.name); });
  for (Shape& part : shape.parts) Omit(part, names);
}

// "Load rows" from load_rows.
std::string TitleOf(std::string_view name) {
  std::string title(name);
  std::ranges::replace(title, '_', ' ');
  title.front() += 'A' - 'a';
  return title;
}

}  // namespace

Shape Tool::Request() const {
  const Shape& whole = operations::OperationNamed(operation).request;
  Shape request{.kind = Shape::kObject};
  for (std::string field : Split(takes, ' ')) {
    if (field == kFile.name) {
      request.parts.push_back({.kind = Shape::kText, .field = kFile});
      continue;
    }
    const bool is_needed = field.ends_with('!');
    if (is_needed) field.pop_back();
    const Shape* found = FieldOf(whole, field);
    Invariant(found != nullptr, "a tool takes only its operation's fields");
    Shape& part = request.parts.emplace_back(*found);
    if (is_needed) part.field = {part.field.name, "", kNeeded};
    // Where a tool differs from its operation. No assistant's load creates a dataset.
    if (field == "name" && tell == TellOutcome) part.field.help = "The dataset.";
    if (field == "limit") part.field.help = "How many to give; by default 25.";
    if (field == "rows") part.parts = {{.kind = Shape::kMap, .parts = {Shape()}}};
  }
  return request;
}

Shape Tool::Answer() const {
  Shape answer = operations::OperationNamed(operation).answer;
  Omit(answer, Split(std::string(kNoise) + (omits.empty() ? "" : " ") + std::string(omits), ' '));
  const auto has = [&](std::string_view field) { return FieldOf(answer, field) != nullptr; };
  if ((has("dataset") || takes.starts_with("name")) && !has("freshness") && !has("datasets")) {
    answer.parts.emplace_back(ShapeOf<std::optional<query::Reading>>()).field = kLatest;
  }
  answer.parts.insert(answer.parts.begin(), {{.kind = Shape::kText, .field = kSummary},
                                             {.kind = Shape::kBool, .field = kCut}});
  return answer;
}

bool Tool::IsOfferedTo(const Assistant& assistant) const {
  if (offered == Offered::kOnServers) return assistant.IsOnServer();
  return offered == Offered::kAlways || !assistant.files.empty();
}

Json Tool::Listing() const {
  return Json::Object({{"name", name},
                       {"title", TitleOf(name)},
                       {"description", description},
                       {"inputSchema", SchemaOf(Request(), operations::Direction::kRequest)},
                       {"outputSchema", SchemaOf(Answer(), operations::Direction::kAnswer)},
                       {"annotations", Json::Object({{"readOnlyHint", effect == kReads},
                                                     {"destructiveHint", effect == kOverwrites},
                                                     {"openWorldHint", false}})}});
}

std::span<const Tool> AllTools() { return kTools; }

const Shape* FieldOf(const Shape& object, std::string_view name) {
  const auto found =
      std::ranges::find(object.parts, name, [](const Shape& part) { return part.field.name; });
  return found == object.parts.end() ? nullptr : &*found;
}

}  // namespace varve::mcp
