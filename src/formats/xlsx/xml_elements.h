// Reads the elements of one name from XML of any size, a few at a time.
//
// pugixml parses only what is in memory, so the text is first cut where such an element ends.
// Namespace prefixes are ignored throughout, since writers differ in them.
#pragma once

#include <memory>
#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "formats/byte_stream.h"

namespace varve::formats {

class XmlElements {
 public:
  // Finds the elements called `name` that lie within `depth` others.
  XmlElements(std::string file, std::unique_ptr<ByteStream> bytes, std::string name, int depth);

  // Valid until the next call, and empty at the end. Refuses XML that is malformed or cut short,
  // and an element over the limit for a record.
  pugi::xml_node Next();

  uint64_t file_position() const { return bytes_->file_position(); }

 private:
  bool ParseMore();
  void CollectElements();
  void PassTag(size_t begin, size_t end);

  std::string file_;
  std::unique_ptr<ByteStream> bytes_;
  std::string name_;
  int wanted_depth_;

  std::string text_;
  size_t scanned_ = 0;
  size_t element_begin_ = std::string::npos;  // Of the wanted element that is open, if any.
  int64_t depth_ = 0;
  bool has_root_ = false;

  std::string elements_;
  pugi::xml_document document_;
  pugi::xml_node current_;
};

std::string_view LocalName(std::string_view name);
pugi::xml_node Child(pugi::xml_node parent, std::string_view name);
std::string_view Attribute(pugi::xml_node element, std::string_view name);

// The text directly within an element.
void AppendContent(pugi::xml_node element, std::string& out);

}  // namespace varve::formats
