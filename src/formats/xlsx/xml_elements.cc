#include "formats/xlsx/xml_elements.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "formats/xlsx/package.h"

namespace varve::formats {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr size_t kStepBytes = 256 * limits::kKiB;

size_t After(std::string_view text, size_t from, std::string_view ending) {
  const size_t at = text.find(ending, from);
  return at == kNone ? kNone : at + ending.size();
}

// Where the tag, comment or CDATA section at `begin` ends, or kNone if it goes on past `text`.
size_t EndOfMarkup(std::string_view text, size_t begin) {
  const std::string_view markup = text.substr(begin);
  if (markup.starts_with("<!--")) return After(text, begin + 4, "-->");
  if (markup.starts_with("<![CDATA[")) return After(text, begin, "]]>");
  if (markup.starts_with("<?")) return After(text, begin, "?>");
  char quote = '\0';
  for (size_t at = begin; at < text.size(); ++at) {
    const char c = text[at];
    if (quote != '\0') {
      if (c == quote) quote = '\0';
    } else if (c == '>') {
      return at + 1;
    } else if (c == '"' || c == '\'') {
      quote = c;
    }
  }
  return kNone;
}

}  // namespace

XmlElements::XmlElements(std::string file, std::unique_ptr<ByteStream> bytes, std::string name,
                         int depth)
    : file_(std::move(file)),
      bytes_(std::move(bytes)),
      name_(std::move(name)),
      wanted_depth_(depth) {}

pugi::xml_node XmlElements::Next() {
  current_ = current_.next_sibling();
  if (!current_ && ParseMore()) current_ = document_.first_child();
  return current_;
}

bool XmlElements::ParseMore() {
  document_.reset();
  elements_.clear();
  while (elements_.empty()) {
    if (text_.size() > limits::kRecordBytes) {
      throw Refusal("record_too_large",
                    fmt::format("{} has a row or a text of over {} MiB.", file_,
                                limits::kRecordBytes / limits::kMiB),
                    "Shorten it, or save the sheet as CSV.");
    }
    // Doubling keeps the rescanning of one long tag linear.
    const std::string more = ReadSome(*bytes_, std::max(kStepBytes, text_.size() - scanned_));
    if (more.empty() && (depth_ != 0 || !has_root_)) {
      throw DamagedWorkbook(file_, "one of its parts is cut short");
    }
    if (more.empty()) return false;
    text_ += more;
    CollectElements();
  }
  if (elements_.contains('\0') || !IsUtf8(elements_)) {
    throw DamagedWorkbook(file_, "its text is not UTF-8");
  }
  constexpr unsigned kOptions = pugi::parse_default | pugi::parse_ws_pcdata_single;
  const pugi::xml_parse_result result = document_.load_buffer_inplace(
      elements_.data(), elements_.size(), kOptions, pugi::encoding_utf8);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  if (!result) throw DamagedWorkbook(file_, "its XML is malformed");
  return true;
}

// Moves each whole element from the text, and drops what lies between them.
void XmlElements::CollectElements() {
  while (true) {
    scanned_ = std::min(text_.find('<', scanned_), text_.size());
    const size_t end = EndOfMarkup(text_, scanned_);
    if (end == kNone) break;
    if (text_[scanned_ + 1] != '!' && text_[scanned_ + 1] != '?') PassTag(scanned_, end);
    scanned_ = end;
  }
  const size_t done = std::min(scanned_, element_begin_);
  text_.erase(0, done);
  scanned_ -= done;
  if (element_begin_ != kNone) element_begin_ = 0;
}

void XmlElements::PassTag(size_t begin, size_t end) {
  const std::string_view tag = std::string_view(text_).substr(begin + 1, end - begin - 1);
  const bool opens = !tag.starts_with('/');
  if (opens && depth_ == wanted_depth_ &&
      LocalName(tag.substr(0, tag.find_first_of(" \t\r\n/>"))) == name_) {
    element_begin_ = begin;
  }
  has_root_ = true;
  if (opens) ++depth_;
  if (!opens || tag.ends_with("/>")) --depth_;
  if (depth_ == wanted_depth_ && element_begin_ != kNone) {
    elements_.append(text_, element_begin_, end - element_begin_);
    element_begin_ = kNone;
  }
}

std::string_view LocalName(std::string_view name) { return name.substr(name.find(':') + 1); }

pugi::xml_node Child(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([&](pugi::xml_node child) { return LocalName(child.name()) == name; });
}

std::string_view Attribute(pugi::xml_node element, std::string_view name) {
  const auto is_it = [&](pugi::xml_attribute found) { return LocalName(found.name()) == name; };
  return element.find_attribute(is_it).value();
}

void AppendContent(pugi::xml_node element, std::string& out) {
  for (const pugi::xml_node piece : element) out += piece.value();
}

}  // namespace varve::formats
