#include "lake/tags/looks.h"

#include <arpa/inet.h>
#include <unicode/locid.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>

#include "base/ascii.h"
#include "base/text.h"

namespace varve::lake {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool IsEmail(std::string_view text) {
  const size_t at = text.find('@');
  if (at == 0 || at == kNone || at != text.rfind('@')) return false;
  const size_t dot = text.rfind('.');
  return dot != kNone && dot > at + 1 && dot + 2 < text.size() &&
         text.find_first_of(" ,;<>/:") == kNone;
}

bool IsDialable(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto digits = std::ranges::count_if(text, IsDigit);
  return digits >= 7 && digits <= 15 && text.find_first_not_of("0123456789 ()-./") == kNone;
}

bool IsPhone(std::string_view text) {
  return (text.starts_with('+') || text.contains('(')) && IsDialable(text);
}

bool IsIban(std::string_view text) {
  if (text.size() < 15 || !IsUpper(text[0]) || !IsUpper(text[1]) || !IsDigit(text[2])) return false;
  std::string compact(text);
  std::erase(compact, ' ');
  if (compact.size() < 15 || compact.size() > 34) return false;
  std::ranges::rotate(compact, compact.begin() + 4);
  int remainder = 0;
  for (const char c : compact) {
    if (!IsDigit(c) && !IsUpper(c)) return false;
    remainder = (IsDigit(c) ? remainder * 10 + (c - '0') : remainder * 100 + (c - 'A' + 10)) % 97;
  }
  return remainder == 1;
}

bool IsCardNumber(std::string_view text) {
  if (text.size() < 13 || text[0] < '2' || text[0] > '6') return false;
  int digits = 0;
  int sum = 0;
  for (size_t at = text.size(); at-- > 0;) {
    if (text[at] == ' ' || text[at] == '-') continue;
    if (!IsDigit(text[at])) return false;
    const int digit = (text[at] - '0') * (1 + digits++ % 2);
    sum += digit / 10 + digit % 10;
  }
  return digits >= 13 && digits <= 19 && sum % 10 == 0;
}

struct Countries {
  Countries() {
    for (const char* const* code = icu::Locale::getISOCountries(); *code != nullptr; ++code) {
      const icu::Locale locale("", *code);
      icu::UnicodeString name;
      std::string text;
      locale.getDisplayCountry(icu::Locale::getEnglish(), name).toUTF8String(text);
      names.insert(Lower(text));
      codes.insert({*code, locale.getISO3Country()});
    }
  }

  std::set<std::string> names = {"usa", "uk", "united states of america", "czech republic",
                                 "turkey"};
  std::set<std::string, std::less<>> codes;
};

const Countries& AllCountries() {
  static const Countries countries;
  return countries;
}

bool IsCountry(std::string_view text) {
  return text.size() < 50 && IsLetter(text[0]) && AllCountries().names.contains(Lower(text));
}

bool IsCountryCode(std::string_view text) {
  return text.size() <= 3 && IsUpper(text[0]) && AllCountries().codes.contains(text);
}

bool IsAngle(std::string_view text, double most) {
  if (text.size() > 24 || !text.contains('.')) return false;
  double degrees = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), degrees);
  return end == text.end() && error == std::errc() && std::abs(degrees) <= most;
}

bool IsDegrees(std::string_view text) { return IsAngle(text, 180); }

bool IsPosition(std::string_view text) {
  const size_t comma = text.find(',');
  return comma != kNone && IsAngle(text.substr(0, comma), 90) &&
         IsDegrees(Trim(text.substr(comma + 1)));
}

bool IsUrl(std::string_view text) {
  return (text.starts_with("http://") || text.starts_with("https://")) && !text.contains(' ');
}

bool IsIpAddress(std::string_view text) {
  if (text.size() > INET6_ADDRSTRLEN || text.find_first_of(".:") == kNone) return false;
  in6_addr address{};
  return inet_pton(text.contains(':') ? AF_INET6 : AF_INET, std::string(text).c_str(), &address) ==
         1;
}

bool IsUuid(std::string_view text) {
  return text.size() == 36 && std::ranges::count(text, '-') == 4 && text[8] == '-' &&
         text[23] == '-' && text.find_first_not_of("0123456789abcdefABCDEF-") == kNone;
}

bool IsPostalCode(std::string_view text) {
  const auto belongs = [](char c) { return IsDigit(c) || IsUpper(c) || c == ' ' || c == '-'; };
  return text.size() >= 3 && text.size() <= 10 && std::ranges::all_of(text, belongs) &&
         std::ranges::any_of(text, IsDigit);
}

constexpr std::string_view kPhoneHints = " phone telephone tel mobile fax cell ";
constexpr std::string_view kCountryHints = " country nation nationality ";

constexpr auto kLooks = std::to_array<Look>({
    {"card", "card_number", "payment card numbers", IsCardNumber, " card pan cc "},
    {"position", "coordinates", "latitudes and longitudes", IsPosition, " location position "},
    {"degrees", "coordinates", "degrees", IsDegrees, " lat latitude lon lng longitude ", true},
    {"country", "country", "countries", IsCountry, kCountryHints},
    {"country_code", "country", "country codes", IsCountryCode, kCountryHints, true},
    {"email", "email", "email addresses", IsEmail, " email mail "},
    {"iban", "iban", "international bank account numbers", IsIban, " iban account "},
    {"ip", "ip_address", "IP addresses", IsIpAddress, " ip address "},
    {"phone", "phone", "phone numbers", IsPhone, kPhoneHints},
    {"dialable", "phone", "phone numbers", IsDialable, kPhoneHints, true},
    {"postal", "postal_code", "postal codes", IsPostalCode, " zip zipcode postal postcode ", true},
    {"url", "url", "web addresses", IsUrl, " url link website "},
    {"uuid", "uuid", "UUIDs", IsUuid, " uuid guid id "},
});

}  // namespace

std::span<const Look> Looks() { return kLooks; }

std::vector<std::string> WordsOfName(std::string_view name) {
  std::string spaced;
  for (size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && IsUpper(name[i]) && !IsUpper(name[i - 1])) spaced += ' ';
    spaced += IsLetter(name[i]) || IsDigit(name[i]) ? name[i] : ' ';
  }
  std::vector<std::string> words = Split(Lower(spaced), ' ');
  std::erase(words, "");
  return words;
}

}  // namespace varve::lake
