// From a name and a path to the files or tables that they stand for, and to their fields.
#pragma once

#include <string>
#include <vector>

#include "lake/field_report.h"
#include "lake/figures.h"
#include "lake/lens.h"
#include "lake/linked.h"

namespace varve::lake {

// `entry` is a folder or a linked dataset that the asker reads. In a linked dataset, the path is
// empty or one member's FOLDER/PATH. It may turn out to hold no records.
Selection SelectAt(Lens& lens, const catalog::Entry& entry, const std::string& path,
                   bool exactly = true);

// The members of a linked dataset that has this outline, whoever asks.
Selection SelectLinked(Lens& lens, const catalog::Entry& entry, const Linking& linking);
Linking LinkingOf(catalog::Catalog& catalog, const catalog::Entry& entry);

// Refuses a folder, and what has not been read or could not be.
void RequireRecords(const Selection& selection);

// The first of the files that a set or a linked dataset is read without.
std::vector<std::string> MisfitsOf(Lens& lens, const Selection& selection);

// Those that the asker sees, with their tags.
std::vector<FieldReport> FieldsOf(Lens& lens, const Selection& selection);

// The same, with the figures that no policy withholds.
std::vector<FieldReport> ProfiledFieldsOf(Lens& lens, const Selection& selection);
Profile ProfileOf(Lens& lens, const Selection& selection);

void AddTags(FieldReport& field, std::span<const catalog::Tagging> tags, bool with_suggestions);
void AddFigures(FieldReport& field, const Figures& figures);

// The columns that a policy on it may name: of a folder, those of all that it holds.
Columns ColumnsForPolicy(const Session& session, const catalog::Entry& entry);

}  // namespace varve::lake
