// What this machine says about AWS, in its standard variables and files. It is the process's own,
// and is first read when a bucket is used.
#pragma once

#include <map>
#include <string>

#include "net/fetch.h"

namespace varve::storage {

// Each is from a variable, or else from the profile.
struct AwsSettings {
  std::string region;
  std::string endpoint;  // Empty for Amazon's.
  std::string ca_file;
  int attempts = 0;  // For each request.
};

const AwsSettings& MachinesAwsSettings();

// From the standard chain: variables, the profile, a web identity, the container or the instance.
// Keys that expire are renewed. Fails with `storage_refused` if there are none.
net::AwsSigning MachinesAwsSigning();

// The variables that another process needs, to find the same.
std::map<std::string, std::string> AwsVariables();

}  // namespace varve::storage
