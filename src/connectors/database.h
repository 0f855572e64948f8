// Another database, which varve only reads.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "connectors/endpoint.h"
#include "connectors/text_rows.h"
#include "formats/input.h"

namespace varve::connectors {

struct Relation {
  std::string schema;  // In MySQL, the database. Empty where there are none.
  std::string name;
  bool is_view = false;

  std::string FullName() const { return schema.empty() ? name : schema + "." + name; }
};

// One connection, for one thread at a time. Failures are Endpoint's two refusals.
class Database {
 public:
  virtual ~Database() = default;

  // The product and its version.
  virtual std::string Product() = 0;

  // Those that the user can read, without the system's own.
  virtual std::vector<Relation> Relations() = 0;

  // Its primary key; empty if it has none.
  virtual std::vector<std::string> KeyOf(const Relation& relation) = 0;

  // The columns of one SELECT, named as the source names them, with types that lose nothing.
  virtual Columns Describe(const std::string& sql) = 0;

  // Streams its rows; `columns` is what Describe gave. Until the stream ends or is dropped,
  // nothing else may be asked.
  virtual RowStream Read(const std::string& sql, const Columns& columns) = 0;

  // Every row of a short answer, as the source itself spells the values.
  virtual std::vector<TextRow> Ask(const std::string& sql) = 0;

  virtual std::string QuoteName(std::string_view name) = 0;
  virtual std::string QuoteText(std::string_view text) = 0;

  std::string Quote(const Relation& relation);

  // The one that "table" or "schema.table" means. Refuses with `not_found` and a suggestion.
  Relation Find(std::string_view name);
};

// Refuses with `wrong_kind` an endpoint that is no database.
std::shared_ptr<Database> OpenDatabase(const Endpoint& endpoint);

// The answer to a SELECT, for a formats::Reader. It is run once each time that it is read.
formats::Input AnswerAsInput(std::shared_ptr<Database> database, std::string sql, std::string name);

// In quotes, with each one inside it doubled.
std::string Enclosed(std::string_view text, char quote);

std::vector<std::string> FirstColumn(const std::vector<TextRow>& rows);

// Each is in a file of its name.
std::shared_ptr<Database> OpenPostgres(const Endpoint& endpoint, std::string snapshot = "");
std::shared_ptr<Database> OpenMysql(const Endpoint& endpoint);
std::shared_ptr<Database> OpenSqlite(const Endpoint& endpoint);
std::shared_ptr<Database> OpenOdbc(const Endpoint& endpoint);
std::shared_ptr<Database> OpenTrino(const Endpoint& endpoint);

}  // namespace varve::connectors
