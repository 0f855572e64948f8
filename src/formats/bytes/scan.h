// Searches text for a few characters at once, sixteen bytes at a time where the machine can.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace varve::formats {

#ifdef __SSE2__
inline __m128i BytesEqual(const char* at, char c) {
  return _mm_cmpeq_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(at)), _mm_set1_epi8(c));
}
#endif

// The first of the `wanted` characters, or `end`.
inline const char* FindAny(const char* at, const char* end, auto... wanted) {
#ifdef __SSE2__
  for (; end - at >= 16; at += 16) {
    const unsigned found = _mm_movemask_epi8((BytesEqual(at, wanted) | ...));
    if (found != 0) return at + std::countr_zero(found);
  }
#endif
  while (at != end && ((*at != wanted) && ...)) ++at;
  return at;
}

// Gives each delimiter and line end in turn. It finds 64 bytes' worth at once, so that the search
// for one cell's end does not wait on the last one's.
class Stops {
 public:
  Stops(std::string_view text, char delimiter)
      : window_(text.data()), end_(text.data() + text.size()), delimiter_(delimiter) {
    Scan();
  }

  // The first that is not before `at`, or the text's end. Calls must move forward.
  const char* From(const char* at) {
    while (true) {
      for (; found_ != 0; found_ &= found_ - 1) {
        const char* const stop = window_ + std::countr_zero(found_);
        if (stop < at) continue;
        found_ &= found_ - 1;
        return stop;
      }
      if (end_ - window_ <= kWindow) return end_;
      window_ += kWindow;
      Scan();
    }
  }

 private:
  static constexpr int kWindow = 64;

  void Scan() {
    found_ = 0;
#ifdef __SSE2__
    if (end_ - window_ >= kWindow) {
#pragma GCC unroll 4
      for (int i = 0; i < kWindow; i += 16) {
        const char* const at = window_ + i;
        const __m128i any =
            BytesEqual(at, delimiter_) | BytesEqual(at, '\n') | BytesEqual(at, '\r');
        found_ |= static_cast<uint64_t>(_mm_movemask_epi8(any)) << i;
      }
      return;
    }
#endif
    for (int i = 0; i < kWindow && i < end_ - window_; ++i) {
      const char c = window_[i];
      found_ |= uint64_t{c == delimiter_ || c == '\n' || c == '\r'} << i;
    }
  }

  const char* window_;
  const char* end_;
  char delimiter_;
  uint64_t found_ = 0;
};

// Past the LF, CR or CRLF at `at`, if the text has not ended.
inline const char* AfterLineEnd(const char* at, const char* end) {
  if (at == end) return end;
  return at + (*at == '\r' && at + 1 != end && at[1] == '\n' ? 2 : 1);
}

inline int64_t CountLineEnds(std::string_view text) {
  const char* at = text.data();
  const char* const end = at + text.size();
  int64_t count = 0;
#ifdef __SSE2__
  __m128i sums = _mm_setzero_si128();
  for (; end - at > 16; at += 16) {
    const __m128i ends = BytesEqual(at, '\n') | (BytesEqual(at, '\r') & ~BytesEqual(at + 1, '\n'));
    sums += _mm_sad_epu8(ends & _mm_set1_epi8(1), _mm_setzero_si128());
  }
  count = sums[0] + sums[1];
#endif
  for (; at != end; ++at) {
    if (*at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'))) ++count;
  }
  return count;
}

}  // namespace varve::formats
