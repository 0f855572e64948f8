#include "storage/s3/protocol.h"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "base/error.h"
#include "base/text.h"

namespace varve::storage::s3 {
namespace {

// XML cannot hold every key, so the store is asked to escape them as in a form.
std::string Unescaped(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '%' && at + 2 < text.size()) {
      plain +=
          static_cast<char>(std::strtol(std::string(text.substr(at + 1, 2)).c_str(), nullptr, 16));
      at += 2;
    } else {
      plain += text[at] == '+' ? ' ' : text[at];
    }
  }
  return plain;
}

// Empty if it is not XML.
pugi::xml_document Parsed(std::string_view body) {
  pugi::xml_document document;
  if (!document.load_buffer(body.data(), body.size())) document.reset();
  return document;
}

std::string TextOf(const pugi::xml_document& document) {
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return text.str();
}

}  // namespace

std::string BucketUrl(std::string_view endpoint, std::string_view region, std::string_view bucket) {
  std::string url;
  if (!endpoint.empty()) {
    url = fmt::format("{}{}{}", endpoint, endpoint.ends_with('/') ? "" : "/", bucket);
  } else if (bucket.contains('.')) {  // No certificate would cover it as a host.
    url = fmt::format("https://s3.{}.amazonaws.com/{}", region, bucket);
  } else {
    url = fmt::format("https://{}.s3.{}.amazonaws.com", bucket, region);
  }
  if (net::Url::Parse(url)) return url;
  throw Refusal("bad_location", "The store's endpoint or region makes no web address.",
                "Give the endpoint as https://HOST:PORT.");
}

net::Query ListingQuery(net::Query wanted) {
  wanted.insert(wanted.end(), {{"list-type", "2"}, {"encoding-type", "url"}});
  std::ranges::sort(wanted);
  return wanted;
}

std::optional<Page> ParsePage(std::string_view body) {
  const pugi::xml_document document = Parsed(body);
  const pugi::xml_node listing = document.child("ListBucketResult");
  if (!listing) return std::nullopt;
  const bool is_escaped = std::string_view(listing.child_value("EncodingType")) == "url";
  const auto plain = [&](const char* text) { return is_escaped ? Unescaped(text) : text; };
  Page page{.is_last = !listing.child("IsTruncated").text().as_bool(),
            .next_token = listing.child_value("NextContinuationToken")};
  for (const pugi::xml_node object : listing.children("Contents")) {
    page.objects.push_back({.key = plain(object.child_value("Key")),
                            .size = object.child("Size").text().as_ullong(),
                            .modified = Instant::Parse(object.child_value("LastModified")),
                            .entity_tag = object.child_value("ETag")});
  }
  for (const pugi::xml_node folder : listing.children("CommonPrefixes")) {
    page.folders.push_back(plain(folder.child_value("Prefix")));
  }
  return page;
}

std::string Fault::Describe(int status) const {
  return std::string(Trim(fmt::format("{} {} {}", status, Shorten(code), Shorten(message, 300))));
}

Fault ParseFault(std::string_view body) {
  const pugi::xml_document document = Parsed(body);
  pugi::xml_node error = document.child("Error");
  if (!error) error = document.child("DeleteResult").child("Error");
  return {error.child_value("Code"), error.child_value("Message")};
}

std::string ParseUploadId(std::string_view body) {
  return Parsed(body).document_element().child_value("UploadId");
}

std::string ParseCopiedTag(std::string_view body) {
  return Parsed(body).document_element().child_value("ETag");
}

std::string CompletionDocument(std::span<const std::string> entity_tags) {
  pugi::xml_document document;
  pugi::xml_node parts = document.append_child("CompleteMultipartUpload");
  for (int number = 0; const std::string& tag : entity_tags) {
    pugi::xml_node part = parts.append_child("Part");
    part.append_child("PartNumber").text().set(++number);
    part.append_child("ETag").text().set(tag.c_str());
  }
  return TextOf(document);
}

std::string RemovalDocument(std::span<const Listed> objects) {
  pugi::xml_document document;
  pugi::xml_node removal = document.append_child("Delete");
  removal.append_child("Quiet").text().set(true);
  for (const Listed& object : objects) {
    removal.append_child("Object").append_child("Key").text().set(object.key.c_str());
  }
  return TextOf(document);
}

}  // namespace varve::storage::s3
