#include "storage/s3/aws.h"

#include <aws/auth/auth.h>
#include <aws/auth/credentials.h>
#include <aws/common/string.h>
#include <aws/io/channel_bootstrap.h>
#include <aws/io/event_loop.h>
#include <aws/io/host_resolver.h>
#include <aws/io/tls_channel_handler.h>
#include <aws/sdkutils/aws_profile.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <future>
#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "net/trust.h"

namespace varve::storage {
namespace {

constexpr int64_t kUsualAttempts = 8;
constexpr int64_t kMostAttempts = 100;

// A credential process needs the first two.
constexpr auto kOtherVariables = std::to_array<std::string_view>(
    {"home", "path", "ssl_cert_file", "http_proxy", "https_proxy", "all_proxy", "no_proxy"});

std::string Variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

using AwsText = std::unique_ptr<aws_string, decltype([](auto* it) { aws_string_destroy(it); })>;

// The chosen profile of ~/.aws/config. There may be none.
class Profile {
 public:
  Profile() {
    const AwsText path(aws_get_config_file_path(aws_default_allocator(), nullptr));
    const AwsText name(aws_get_profile_name(aws_default_allocator(), nullptr));
    if (!path || !name) return;
    all_.reset(
        aws_profile_collection_new_from_file(aws_default_allocator(), path.get(), AWS_PST_CONFIG));
    if (all_) profile_ = aws_profile_collection_get_profile(all_.get(), name.get());
  }

  // The first of the variables that is set, or else the property.
  std::string Setting(std::initializer_list<const char*> variables, const char* property) const {
    for (const char* const name : variables) {
      if (std::string value = Variable(name); !value.empty()) return value;
    }
    if (profile_ == nullptr) return "";
    const AwsText name(aws_string_new_from_c_str(aws_default_allocator(), property));
    const aws_profile_property* const found = aws_profile_get_property(profile_, name.get());
    return found == nullptr ? "" : aws_string_c_str(aws_profile_property_get_value(found));
  }

 private:
  std::unique_ptr<aws_profile_collection, decltype(&aws_profile_collection_destroy)> all_{
      nullptr, aws_profile_collection_destroy};
  const aws_profile* profile_ = nullptr;
};

AwsSettings ReadSettings() {
  const Profile profile;
  const std::string region = profile.Setting({"AWS_REGION", "AWS_DEFAULT_REGION"}, "region");
  const int64_t attempts =
      ParseInt(profile.Setting({"AWS_MAX_ATTEMPTS"}, "max_attempts")).value_or(kUsualAttempts);
  return {.region = region.empty() ? "us-east-1" : region,
          .endpoint = profile.Setting({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"}, "endpoint_url"),
          .ca_file = profile.Setting({"AWS_CA_BUNDLE"}, "ca_bundle"),
          .attempts = static_cast<int>(std::clamp<int64_t>(attempts, 1, kMostAttempts))};
}

aws_tls_ctx* NewTlsContext(aws_allocator* allocator) {
  aws_tls_ctx_options options{};
  aws_tls_ctx_options_init_default_client(&options, allocator);
  const std::string& chosen = MachinesAwsSettings().ca_file;
  if (const std::string file = chosen.empty() ? net::TrustedCertificates() : chosen; !file.empty())
    aws_tls_ctx_options_override_default_trust_store_from_path(&options, nullptr, file.c_str());
  aws_tls_ctx* const context = aws_tls_client_ctx_new(allocator, &options);
  aws_tls_ctx_options_clean_up(&options);
  return context;
}

// It has a thread, and lasts as long as the process. Null if it could not be started.
aws_credentials_provider* StartChain() {
  aws_allocator* const allocator = aws_default_allocator();
  aws_auth_library_init(allocator);
  const aws_event_loop_group_options one_thread{.loop_count = 1};
  aws_event_loop_group* const loops = aws_event_loop_group_new(allocator, &one_thread);
  if (loops == nullptr) return nullptr;
  const aws_host_resolver_default_options few_hosts{.max_entries = 8, .el_group = loops};
  const aws_client_bootstrap_options network{
      .event_loop_group = loops,
      .host_resolver = aws_host_resolver_new_default(allocator, &few_hosts)};
  // Static, since a chain keeps only those of these that its providers need.
  static const aws_credentials_provider_chain_default_options options{
      .bootstrap = aws_client_bootstrap_new(allocator, &network),
      .tls_ctx = NewTlsContext(allocator)};
  if (options.bootstrap == nullptr) return nullptr;
  return aws_credentials_provider_new_chain_default(allocator, &options);
}

std::string TextOf(aws_byte_cursor bytes) { return {bytes.ptr, bytes.ptr + bytes.len}; }

// Gives no key id if the chain finds none.
net::AwsSigning AskChain() {
  using Promise = std::promise<net::AwsSigning>;
  static aws_credentials_provider* const chain = StartChain();
  if (chain == nullptr) return {};
  const auto on_answer = [](aws_credentials* keys, int, void* waiting) {
    Promise promise = std::move(*static_cast<Promise*>(waiting));  // The asker may leave at once.
    if (keys == nullptr) return promise.set_value({});
    promise.set_value({.key_id = TextOf(aws_credentials_get_access_key_id(keys)),
                       .secret = TextOf(aws_credentials_get_secret_access_key(keys)),
                       .token = TextOf(aws_credentials_get_session_token(keys))});
  };
  Promise promise;
  std::future<net::AwsSigning> answer = promise.get_future();
  if (aws_credentials_provider_get_credentials(chain, on_answer, &promise) != AWS_OP_SUCCESS)
    return {};
  return answer.get();
}

}  // namespace

const AwsSettings& MachinesAwsSettings() {
  static const AwsSettings settings = ReadSettings();
  return settings;
}

net::AwsSigning MachinesAwsSigning() {
  // The chain would look here first too, but is slow to start.
  net::AwsSigning signing{.key_id = Variable("AWS_ACCESS_KEY_ID"),
                          .secret = Variable("AWS_SECRET_ACCESS_KEY"),
                          .token = Variable("AWS_SESSION_TOKEN")};
  if (signing.key_id.empty() || signing.secret.empty()) signing = AskChain();
  if (signing.key_id.empty()) {
    throw MachineFailure("storage_refused", "No keys for S3 were found on this machine.",
                         "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, choose a profile with "
                         "AWS_PROFILE, or give the machine a role.");
  }
  signing.region = MachinesAwsSettings().region;
  return signing;
}

std::map<std::string, std::string> AwsVariables() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string name(text.substr(0, text.find('=')));
    if (name.starts_with("AWS_") || std::ranges::contains(kOtherVariables, Lower(name)))
      variables[name] = RepairUtf8(Variable(name.c_str()));
  }
  return variables;
}

}  // namespace varve::storage
