#include "net/trust.h"

#include <cstdlib>
#include <filesystem>

namespace varve::net {

std::string TrustedCertificates() {
  const char* chosen = std::getenv("SSL_CERT_FILE");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  for (const char* usual :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
        "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (std::filesystem::exists(usual)) return usual;
  }
  return "";
}

}  // namespace varve::net
