#include "net/fetch.h"

#include <curl/curl.h>
#include <fmt/format.h>

#include <array>

#include <exception>
#include <memory>
#include <mutex>
#include <vector>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "net/address.h"
#include "net/trust.h"

namespace varve::net {
namespace {

constexpr long kConnectSeconds = 15;  // NOLINT(google-runtime-int): libcurl's type.

constexpr size_t kMostIdleHandles = 64;

using Handle = std::unique_ptr<CURL, decltype(&curl_easy_cleanup)>;

Handle NewHandle() { return {curl_easy_init(), curl_easy_cleanup}; }

// A handle keeps its connections open between requests.
class IdleHandles {
 public:
  Handle Take() {
    const std::lock_guard lock(mutex_);
    if (handles_.empty()) return NewHandle();
    Handle handle = std::move(handles_.back());
    handles_.pop_back();
    return handle;
  }

  void Keep(Handle handle) {
    curl_easy_reset(handle.get());
    const std::lock_guard lock(mutex_);
    if (handles_.size() < kMostIdleHandles) handles_.push_back(std::move(handle));
  }

 private:
  std::mutex mutex_;
  std::vector<Handle> handles_;
};

class Transfer {
 public:
  Transfer(const Outgoing& outgoing, Handle curl) : outgoing_(outgoing), curl_(std::move(curl)) {
    if (!curl_) throw std::bad_alloc();
    Set(CURLOPT_URL, outgoing.url.c_str());
    Set(CURLOPT_CUSTOMREQUEST, outgoing.method.c_str());
    if (outgoing.method == "HEAD") Set(CURLOPT_NOBODY, 1L);
    Set(CURLOPT_PROTOCOLS_STR, "http,https");
    if (!outgoing.aws) Set(CURLOPT_PATH_AS_IS, 1L);  // libcurl signs no such request.
    Set(CURLOPT_NOSIGNAL, 1L);
    Set(CURLOPT_TCP_KEEPALIVE, 1L);
    Set(CURLOPT_USERAGENT, "varve/" VARVE_VERSION);
    Set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
    Set(CURLOPT_TIMEOUT, outgoing.seconds);
    Set(CURLOPT_ERRORBUFFER, why_.data());
    Set(CURLOPT_WRITEFUNCTION, &Callback<&Transfer::Receive>);
    Set(CURLOPT_WRITEDATA, this);
    if (url_.IsLoopback() || outgoing.reach) Set(CURLOPT_PROXY, "");
    SetGuards();
    if (const std::string file =
            outgoing.ca_file.empty() ? TrustedCertificates() : outgoing.ca_file;
        !file.empty()) {
      Set(CURLOPT_CAINFO, file.c_str());
    }
    for (const auto& [name, value] : outgoing.headers) AddHeader(name, value);
    SetBody();
    Set(CURLOPT_HTTPHEADER, headers_.get());
  }

  Response Run() {
    const CURLcode result = curl_easy_perform(curl_.get());
    if (thrown_) std::rethrow_exception(thrown_);
    if (result == CURLE_ABORTED_BY_CALLBACK)
      throw Refusal("cancelled", "It was cancelled.", "Ask again.");
    if (result == CURLE_COULDNT_CONNECT && !any_permitted_ && outgoing_.reach)
      throw outgoing_.reach->Refuse(url_.host);
    if (result != CURLE_OK)
      throw Unreachable(why_[0] != 0 ? why_.data() : curl_easy_strerror(result));
    Begin();
    return std::move(response_);
  }

  Handle Release() { return std::move(curl_); }

 private:
  void Set(CURLoption option, auto value) { curl_easy_setopt(curl_.get(), option, value); }

  void SetGuards() {
    if (outgoing_.reach) {
      Set(CURLOPT_OPENSOCKETFUNCTION, &OpenSocket);
      Set(CURLOPT_OPENSOCKETDATA, this);
    }
    if (outgoing_.quiet_seconds > 0) {
      Set(CURLOPT_LOW_SPEED_LIMIT, 1L);
      Set(CURLOPT_LOW_SPEED_TIME, outgoing_.quiet_seconds);
    }
    if (outgoing_.times_sent != nullptr) {
      Set(CURLOPT_PREREQFUNCTION, &CountSending);
      Set(CURLOPT_PREREQDATA, outgoing_.times_sent);
    }
    if (outgoing_.abandoned) {
      Set(CURLOPT_NOPROGRESS, 0L);
      Set(CURLOPT_XFERINFOFUNCTION, &IsAbandoned);
      Set(CURLOPT_XFERINFODATA, this);
    }
    if (const std::optional<AwsSigning>& aws = outgoing_.aws) {
      Set(CURLOPT_AWS_SIGV4, fmt::format("aws:amz:{}:s3", aws->region).c_str());
      Set(CURLOPT_USERNAME, aws->key_id.c_str());
      Set(CURLOPT_PASSWORD, aws->secret.c_str());
      if (!aws->token.empty()) AddHeader("x-amz-security-token", aws->token);
    }
  }

  // What is checked is the very address that is connected to, so a name cannot change in between.
  static curl_socket_t OpenSocket(void* self, curlsocktype, curl_sockaddr* to) {
    auto& transfer = *static_cast<Transfer*>(self);
    if (!transfer.outgoing_.reach->Permits(transfer.url_.host, AddressText(to->addr)))
      return CURL_SOCKET_BAD;
    transfer.any_permitted_ = true;
    return socket(to->family, to->socktype | SOCK_CLOEXEC, to->protocol);
  }

  static int CountSending(void* times, char*, char*, int, int) {
    ++*static_cast<int*>(times);
    return CURL_PREREQFUNC_OK;
  }

  static int IsAbandoned(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<Transfer*>(self)->outgoing_.abandoned() ? 1 : 0;
  }

  void AddHeader(std::string_view name, std::string_view value) {
    if (value.find_first_of("\r\n") != std::string_view::npos ||
        name.find_first_of("\r\n") != std::string_view::npos) {
      throw UsageError(fmt::format("The value for {} has a line break.", name), "Remove it.");
    }
    const std::string line = fmt::format("{}: {}", name, value);
    headers_.reset(curl_slist_append(headers_.release(), line.c_str()));
  }

  void SetBody() {
    if (outgoing_.body) {
      Set(CURLOPT_POSTFIELDS, outgoing_.body->data());
      Set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(outgoing_.body->size()));
    }
    if (!outgoing_.file) return;
    file_ = File::Open(*outgoing_.file);
    Set(CURLOPT_UPLOAD, 1L);
    Set(CURLOPT_INFILESIZE_LARGE, static_cast<curl_off_t>(file_->Size()));
    Set(CURLOPT_UPLOAD_BUFFERSIZE, limits::kMiB);
    Set(CURLOPT_READFUNCTION, &Callback<&Transfer::Send>);
    Set(CURLOPT_READDATA, this);
  }

  // An exception must not pass through libcurl.
  template <auto Member>
  static size_t Callback(char* bytes, size_t size, size_t count, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    try {
      return (transfer.*Member)({bytes, size * count});
    } catch (...) {
      transfer.thrown_ = std::current_exception();
      return CURL_READFUNC_ABORT;  // It is no write's size either.
    }
  }

  size_t Send(std::span<char> buffer) {
    const size_t size = file_->Read(buffer);
    sent_ += size;
    if (outgoing_.sent) outgoing_.sent(sent_);
    return size;
  }

  size_t Receive(std::span<char> bytes) {
    Begin();
    if (stream_) {
      stream_({bytes.data(), bytes.size()});
    } else if (response_.body.append(bytes.data(), bytes.size()).size() > outgoing_.most_bytes) {
      throw Unreachable("its answer is too large");
    }
    return bytes.size();
  }

  void Begin() {
    if (response_.status != 0) return;
    long status = 0;  // NOLINT(google-runtime-int): libcurl's type.
    curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
    response_.status = static_cast<int>(status);
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(curl_.get(), CURLH_HEADER, -1, header)) != nullptr;) {
      response_.headers.emplace_back(header->name, header->value);
    }
    if (status == 200 && outgoing_.open_stream) stream_ = outgoing_.open_stream(response_);
  }

  // It names no path, which may hold a token.
  Error Unreachable(std::string_view why) const {
    const bool began = response_.status != 0;
    return MachineFailure(
        "unreachable",
        fmt::format("{} {}: {}.", url_.Origin(), began ? "broke off its answer" : "did not answer",
                    Trim(why)),
        began ? "What came is incomplete. Try again; the server's log says what went wrong."
              : "Check the address and that the server is running. For a certificate of your own "
                "making, give --ca-file.");
  }

  const Outgoing& outgoing_;
  const Url url_ = Url::Parse(outgoing_.url).value();
  std::array<char, CURL_ERROR_SIZE> why_{};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr,
                                                                       curl_slist_free_all};
  Handle curl_;
  std::optional<File> file_;
  uint64_t sent_ = 0;
  bool any_permitted_ = false;
  Response response_{.status = 0};
  ByteSink stream_;
  std::exception_ptr thrown_;
};

}  // namespace

Response Fetch(const Outgoing& outgoing) {
  if (!outgoing.keeps_alive || outgoing.reach) return Transfer(outgoing, NewHandle()).Run();
  static auto* const idle = new IdleHandles();  // It would outlive OpenSSL, so it is never ended.
  Transfer transfer(outgoing, idle->Take());
  Response response = transfer.Run();
  idle->Keep(transfer.Release());
  return response;
}

}  // namespace varve::net
