// The keys that `varve login` keeps: a file for each server under $XDG_CONFIG_HOME/varve, which
// only its owner can read.
#pragma once

#include <optional>
#include <string>

#include "base/fields.h"

namespace varve::cli {

struct SavedLogin {
  std::string key;
  std::string key_id;  // Empty if the key was made elsewhere, and so is not ours to revoke.
  std::string ca_file;

  void Fields(this auto& self, auto&& field) {
    field(self.key, {"key"});
    field(self.key_id, {"key_id"});
    field(self.ca_file, {"ca_file"});
  }
};

std::optional<SavedLogin> FindLogin(const std::string& url);
void SaveLogin(const std::string& url, const SavedLogin& login);
void ForgetLogin(const std::string& url);

}  // namespace varve::cli
