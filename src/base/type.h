// The types that a column can have.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace varve {

class Type {
 public:
  enum Kind {
    kText,
    kInt16,
    kInt32,
    kInt64,
    kFloat32,
    kFloat64,
    kDecimal,
    kBool,
    kDate,
    kTime,       // Of day, to the microsecond.
    kTimestamp,  // An instant, to the microsecond.
    kList,
    kBinary,
    kJson,
  };

  // For the kinds that take no parameters.
  Type(Kind kind = kText) : kind_(kind) {}
  static Type Decimal(int precision, int scale);
  static Type List(Type element);

  // Reads "int64", "decimal(12,2)" or "list<text>", in any case. Refuses with `bad_type`.
  static Type Parse(std::string_view text);
  std::string ToString() const;

  Kind kind() const { return kind_; }
  int precision() const { return precision_; }
  int scale() const { return scale_; }
  const Type& element() const { return *element_; }

  bool is_integer() const { return kind_ == kInt16 || kind_ == kInt32 || kind_ == kInt64; }
  bool is_float() const { return kind_ == kFloat32 || kind_ == kFloat64; }
  bool is_number() const { return is_integer() || is_float() || kind_ == kDecimal; }

  bool operator==(const Type& other) const;

 private:
  Kind kind_;
  int precision_ = 0;
  int scale_ = 0;
  std::shared_ptr<const Type> element_;
};

}  // namespace varve
