// Whose certificates are believed.
#pragma once

#include <string>

namespace varve::net {

// The file that $SSL_CERT_FILE names, else the system's; empty if there is none. A library's own
// default lies in the environment that built varve, which an installed copy lacks.
std::string TrustedCertificates();

}  // namespace varve::net
