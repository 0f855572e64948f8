#include "formats/bytes/find_encoding.h"

#include <fmt/format.h>
#include <simdutf.h>

#include <algorithm>
#include <array>

#include "base/limits.h"
#include "base/text.h"
#include "formats/byte_stream.h"
#include "formats/bytes/legacy_encoding.h"

namespace varve::formats {
namespace {

using namespace std::string_view_literals;

constexpr size_t kHeadBytes = 64 * limits::kKiB;
constexpr size_t kSampleBytes = 64 * limits::kKiB;

bool IsAscii(char c) { return static_cast<unsigned char>(c) < 0x80; }

std::optional<std::string> EncodingByMark(std::string_view head) {
  if (head.starts_with("\xef\xbb\xbf")) return "utf-8";
  if (head.starts_with("\xff\xfe\0\0"sv)) return "utf-32le";
  if (head.starts_with("\0\0\xfe\xff"sv)) return "utf-32be";
  if (head.starts_with("\xff\xfe")) return "utf-16le";
  if (head.starts_with("\xfe\xff")) return "utf-16be";
  return std::nullopt;
}

// In any script, separators and line ends are ASCII, so wide text has zeros in regular places.
std::optional<std::string> EncodingByZeros(std::string_view head) {
  if (!head.contains('\0')) return std::nullopt;
  std::array<size_t, 4> zeros{};
  for (size_t i = 0; i < head.size(); ++i) zeros[i % 4] += head[i] == '\0' ? 1 : 0;
  const size_t quads = head.size() / 4;
  const auto mostly = [&](size_t place) { return 2 * zeros[place] > quads; };
  if (zeros[3] == quads && mostly(2) && !mostly(0)) return "utf-32le";
  if (zeros[0] == quads && mostly(1) && !mostly(3)) return "utf-32be";
  const size_t even = zeros[0] + zeros[2];
  const size_t odd = zeros[1] + zeros[3];
  if (std::max(even, odd) < std::max<size_t>(2, head.size() / 40)) return std::nullopt;
  if (odd > 4 * even) return "utf-16le";
  if (even > 4 * odd) return "utf-16be";
  return std::nullopt;
}

std::string StatedEncoding(std::string_view stated, std::string_view head) {
  std::string name = Lower(Trim(stated));
  if (name == "utf8" || name == "utf-8-sig") return "utf-8";
  if (name == "utf16" || name == "utf32") name.insert(3, "-");
  if (name == "utf-16" || name == "utf-32") {
    const std::string found = UnicodeEncoding(head).value_or("");
    return found.starts_with(name) ? found : name + "le";
  }
  if (name == kAsciiSoFar) return "us-ascii";
  if (IsKnownEncoding(name)) return name;
  throw UsageError(fmt::format("There is no encoding called \"{}\".", Shorten(stated)),
                   "Give --encoding a name such as utf-8, utf-16le, windows-1252 or shift_jis.");
}

// What a file's runs of bytes beyond ASCII say about it.
struct Survey {
  std::string sample;  // The first runs that are not UTF-8, with the text around them.
  int64_t utf8_runs = 0;
  int64_t other_runs = 0;
  int64_t utf8_line = 0;  // Of the first run that is UTF-8 by more than chance.
  int64_t other_line = 0;
};

// Latin accents and punctuation. In Windows-1252 these bytes would be nonsense, such as "Ã©".
bool IsTypicalUtf8(std::string_view run) {
  return run.size() > 2 || (run[0] >= '\xc2' && run[0] <= '\xc5');
}

void SurveyPiece(std::string_view text, LineCounter& lines, Survey& survey) {
  constexpr size_t kContext = 40;
  size_t counted = 0;
  size_t sampled = 0;
  for (size_t at = 0;;) {
    at += simdutf::validate_ascii_with_errors(text.data() + at, text.size() - at).count;
    if (at == text.size()) break;
    const std::string_view run(text.begin() + at,
                               std::find_if(text.begin() + at, text.end(), IsAscii));
    const bool is_utf8 = IsUtf8(run);
    ++(is_utf8 ? survey.utf8_runs : survey.other_runs);
    int64_t& first_line = is_utf8 ? survey.utf8_line : survey.other_line;
    if (first_line == 0 && (!is_utf8 || IsTypicalUtf8(run))) {
      lines.Pass(text.substr(counted, at - counted));
      counted = at;
      first_line = lines.line();
    }
    if (survey.sample.size() < kSampleBytes) {
      const size_t from = std::max(sampled, at - std::min(at, kContext));
      sampled = std::max(from, at + std::min(run.size(), kSampleBytes));
      const size_t most = std::min(text.size(), sampled + kContext);
      while (sampled < most && IsAscii(text[sampled])) ++sampled;
      survey.sample += text.substr(from, sampled - from);
    }
    at += run.size();
  }
  lines.Pass(text.substr(counted));
}

Survey SurveyFile(const Input& input) {
  const std::unique_ptr<ByteStream> bytes = OpenBytes(input);
  Survey survey;
  LineCounter lines;
  std::string text;
  for (bool more = true; more;) {
    const std::string piece = ReadSome(*bytes, limits::kMiB);
    more = piece.size() == limits::kMiB;
    text += piece;
    // A run that reaches the end of the piece may go on in the next.
    size_t open_run = std::find_if(text.rbegin(), text.rend(), IsAscii) - text.rbegin();
    if (!more || open_run == text.size()) open_run = 0;
    SurveyPiece(std::string_view(text).substr(0, text.size() - open_run), lines, survey);
    text.erase(0, text.size() - open_run);
  }
  return survey;
}

}  // namespace

std::optional<std::string> UnicodeEncoding(std::string_view head) {
  return EncodingByMark(head).or_else([&] { return EncodingByZeros(head); });
}

void LineCounter::Pass(std::string_view text) {
  feeds_ += std::ranges::count(text, '\n');
  if (feeds_ == 0) returns_ += std::ranges::count(text, '\r');
}

Error BadEncoding(const Input& input, std::string_view encoding, int64_t line) {
  return Refusal("bad_encoding",
                 fmt::format("{} is not valid {} on line {}.", input.name, encoding, line),
                 "If it is in another encoding, name that with --encoding. Otherwise it is damaged "
                 "or cut short there.");
}

std::string FindLegacyEncoding(const Input& input) {
  const Survey survey = SurveyFile(input);
  const std::optional<std::string> guess = GuessLegacyEncoding(survey.sample);
  // In other scripts, some runs are valid UTF-8 by chance.
  const bool mixed = survey.utf8_runs >= survey.other_runs || guess == "windows-1252";
  if (survey.utf8_line > 0 && mixed) {
    throw Refusal("bad_encoding",
                  fmt::format("{} mixes encodings: line {} has UTF-8, and line {} has bytes that "
                              "are not UTF-8.",
                              input.name, survey.utf8_line, survey.other_line),
                  "Save all of it as UTF-8. To read it all in one other encoding, name that with "
                  "--encoding, such as --encoding windows-1252.");
  }
  if (!guess) throw BadEncoding(input, "utf-8", survey.other_line);
  return *guess;
}

std::string FindEncoding(const Input& input, const std::optional<std::string>& stated) {
  std::string head = ReadSome(*OpenBytes(input), kHeadBytes);
  if (stated) return StatedEncoding(*stated, head);
  if (std::optional<std::string> unicode = UnicodeEncoding(head)) return *unicode;
  const bool whole = head.size() < kHeadBytes;
  if (!whole) head.resize(simdutf::trim_partial_utf8(head.data(), head.size()));
  if (!simdutf::validate_ascii(head.data(), head.size())) {
    return IsUtf8(head) ? "utf-8" : FindLegacyEncoding(input);
  }
  // These two switch to other scripts by escape sequences.
  if (head.contains("\x1b$B")) return "iso-2022-jp";
  if (head.contains("\x1b$)C")) return "iso-2022-kr";
  return whole ? "utf-8" : std::string(kAsciiSoFar);
}

}  // namespace varve::formats
