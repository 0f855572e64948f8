#include "formats/bytes/legacy_encoding.h"

#include <uchardet/uchardet.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>
#include <span>

#include "base/text.h"

// uchardet's statistics need prose. On a few names and places they are often wrong, so a reading
// in the Latin script is also judged by whether it looks like words of one language.
namespace varve::formats {
namespace {

constexpr const char* kWestern = "windows-1252";

using Letters = std::u16string_view;

constexpr std::array<Letters, 8> kWesternAlphabets = {
    u"àâæçéèêëîïôœùûüÿ", u"äöüßé",       u"áéíóúüñàèòçï", u"áàâãçéêíóôõúü",
    u"àèéìíîòóùú",       u"åäöæøéèüóšž", u"áéíóúýþæöðø",  u"äöõüšž"};

constexpr std::array<Letters, 7> kOtherAlphabets = {
    u"áäčďéěíĺľňóôŕřšťúůýž", u"ąćęłńóśźż", u"áéíóöőúüű", u"čćđšž", u"ăâîşţ", u"çğıöşüâîû",
    u"āčēģīķļņšūžąęėįų"};

// Fewer accented letters than this fit a foreign alphabet by chance.
constexpr size_t kConvincingLetters = 4;

std::optional<std::u16string> Decode(std::string_view bytes, const std::string& encoding) {
  if (!IsKnownEncoding(encoding)) return std::nullopt;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  std::u16string text(2 * bytes.size() + 1, u'\0');
  const int size = ucnv_toUChars(converter.getAlias(), text.data(), std::ssize(text), bytes.data(),
                                 std::ssize(bytes), &status);
  if (U_FAILURE(status) && status != U_TRUNCATED_CHAR_FOUND) return std::nullopt;
  text.resize(size);
  return text;
}

// Whether `c`, which is not ASCII, would be strange between these neighbours.
bool IsOdd(char16_t before, char16_t c, char16_t after) {
  if (u_charType(c) == U_CONTROL_CHAR) return true;
  if (Letters(u"’‘´–—…·\u00a0\u00ad®™°ºª²×").contains(c)) return false;
  if (!u_isalpha(c) || Letters(u"ƒˆ").contains(c)) return u_isalpha(before) && u_isalpha(after);
  return u_isupper(c) && (u_islower(before) || (u_isupper(before) && u_islower(after)));
}

// What a reading of the sample looks like.
struct Reading {
  size_t beyond_ascii = 0;
  size_t odd = 0;
  size_t crowded = 0;  // Follow two others beyond ASCII, as is usual only in other scripts.
  std::set<char16_t> letters;

  bool is_other_script() const { return 4 * crowded > beyond_ascii; }
  bool is_plausible() const { return 10 * odd <= beyond_ascii && !is_other_script(); }

  bool FitsOneOf(std::span<const Letters> alphabets) const {
    return std::ranges::any_of(alphabets, [&](Letters alphabet) {
      return std::ranges::all_of(letters, [&](char16_t c) { return alphabet.contains(c); });
    });
  }
};

Reading ReadAs(std::string_view sample, const std::string& encoding) {
  const std::u16string text = u"  " + Decode(sample, encoding).value_or(u"\x81") + u" ";
  Reading reading;
  for (size_t i = 2; i + 1 < text.size(); ++i) {
    const char16_t c = text[i];
    if (c < 0x80) continue;
    ++reading.beyond_ascii;
    if (IsOdd(text[i - 1], c, text[i + 1])) ++reading.odd;
    if (text[i - 1] >= 0x80 && text[i - 2] >= 0x80 && c != text[i - 1]) ++reading.crowded;
    if (u_isalpha(c) && u_tolower(c) >= u'ß') reading.letters.insert(u_tolower(c));
  }
  return reading;
}

std::string AskUchardet(std::string_view sample) {
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(),
                                                                       uchardet_delete);
  uchardet_handle_data(detector.get(), sample.data(), sample.size());
  uchardet_data_end(detector.get());
  std::string name = Lower(uchardet_get_charset(detector.get()));
  if (name == "mac-centraleurope") return "x-mac-centraleurroman";
  if (name == "uhc") return "windows-949";
  return name;
}

// uchardet names the ISO set when it cannot tell that from the Windows one.
std::string WindowsTwin(const std::string& encoding) {
  if (encoding == "iso-8859-2") return "windows-1250";
  if (encoding == "iso-8859-9" || encoding == "iso-8859-3") return "windows-1254";
  if (encoding == "iso-8859-13") return "windows-1257";
  return encoding;
}

bool SpellsOneOf(std::span<const Letters> alphabets, std::string_view sample,
                 const std::string& encoding) {
  const Reading reading = ReadAs(sample, encoding);
  return reading.is_plausible() && reading.FitsOneOf(alphabets);
}

}  // namespace

std::optional<std::string> GuessLegacyEncoding(std::string_view sample) {
  const Reading western = ReadAs(sample, kWestern);
  if (western.is_plausible() && western.odd == 0 &&
      (western.letters.size() < kConvincingLetters || western.FitsOneOf(kWesternAlphabets))) {
    return kWestern;
  }
  std::string guess = AskUchardet(sample);
  for (const std::string& encoding : {WindowsTwin(guess), guess}) {
    if (SpellsOneOf(kOtherAlphabets, sample, encoding)) return encoding;
  }
  if (western.is_plausible()) return kWestern;
  if (!western.is_other_script()) {
    for (const char* encoding : {"windows-1250", "iso-8859-2", "windows-1254", "windows-1257"}) {
      if (SpellsOneOf(kOtherAlphabets, sample, encoding)) return encoding;
    }
    // Excel still offers to save as these two.
    for (const char* encoding : {"macintosh", "ibm850"}) {
      if (ReadAs(sample, encoding).is_plausible()) return encoding;
    }
  }
  if (guess == "iso-8859-1" || guess == "iso-8859-15") return kWestern;
  if (Decode(sample, guess)) return guess;
  return std::nullopt;
}

bool IsKnownEncoding(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  if (ucnv_countAliases(name.c_str(), &status) == 0) return false;
  return icu::LocalUConverterPointer(ucnv_open(name.c_str(), &status)).isValid();
}

}  // namespace varve::formats
