// The only file that is compiled again when the web app changes, so it includes next to nothing.
#include "http/web_bundle.h"

asm(R"(
  .pushsection .rodata
kWebBundle:
  .incbin "../web/app.bundle"
kWebBundleEnd:
  .balign 8
kWebBundleSize:
  .quad kWebBundleEnd - kWebBundle
  .popsection
)");

extern "C" const char kWebBundle[];
extern "C" const size_t kWebBundleSize;

namespace varve::http {

std::string_view WebBundle() { return {&kWebBundle[0], kWebBundleSize}; }

}  // namespace varve::http
