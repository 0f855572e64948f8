// cpp-httplib accepts, shakes hands, and parses requests and bodies. Its own routing is not used:
// that would tell a client to send its body before the operation can refuse, read a refused body to
// the end, and pull a stream that operations push.
#include "http/wire/listener.h"

// NOLINTBEGIN: the library is set up by macros.
#define CPPHTTPLIB_OPENSSL_SUPPORT
#define CPPHTTPLIB_LISTEN_BACKLOG 1024
#define CPPHTTPLIB_RECV_BUFSIZ size_t(128 * 1024)
// NOLINTEND
#include <fmt/format.h>
#include <httplib.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "base/text.h"
#include "http/wire/connections.h"
#include "http/wire/statuses.h"
#include "net/address.h"

namespace varve::http {
namespace {

using std::chrono::seconds;
using std::chrono::steady_clock;

// A connection's stream. It gives up on a client that trickles: waiting uses up its patience, and
// each byte wins back a millisecond.
class PatientStream final : public httplib::Stream {
 public:
  PatientStream(Stream& inner, seconds patience) : inner_(inner), most_(patience) {}

  void NextRequest() {
    left_ = most_;
    answered_ = false;
  }
  bool timed_out() const { return left_ <= seconds(0); }

  // Drops the answer that the library would add to ours.
  void MarkAnswered() { answered_ = true; }
  bool answered() const { return answered_; }

  ssize_t read(char* bytes, size_t size) override {
    if (timed_out()) return -1;
    const auto start = steady_clock::now();
    const ssize_t count = inner_.read(bytes, size);
    left_ -= steady_clock::now() - start;
    if (count > 0) left_ = std::min(most_, left_ + std::chrono::milliseconds(count));
    return count;
  }
  ssize_t write(const char* bytes, size_t size) override {
    return answered_ ? static_cast<ssize_t>(size) : inner_.write(bytes, size);
  }

  bool is_readable() const override { return inner_.is_readable(); }
  bool wait_readable() const override { return inner_.wait_readable(); }
  bool wait_writable() const override { return inner_.wait_writable(); }
  socket_t socket() const override { return inner_.socket(); }
  time_t duration() const override { return inner_.duration(); }
  void get_remote_ip_and_port(std::string& ip, int& port) const override {
    inner_.get_remote_ip_and_port(ip, port);
  }
  void get_local_ip_and_port(std::string& ip, int& port) const override {
    inner_.get_local_ip_and_port(ip, port);
  }

 private:
  Stream& inner_;
  const steady_clock::duration most_;
  steady_clock::duration left_{};
  bool answered_ = false;
};

Error ClientLeftError() {
  return Refusal("client_left", "The connection ended in the middle of the request.",
                 "Send it again.");
}

Error Malformed(int status) {
  if (status == 414) {
    return Refusal("address_too_long", "The request's address is over 8 KiB.", "Shorten it.");
  }
  return Refusal("bad_request", "The request is not well-formed HTTP/1.1, or its headers are huge.",
                 "Check its first line and its headers.");
}

class StreamExchange final : public Exchange {
 public:
  StreamExchange(PatientStream& stream, httplib::Request& parsed)
      : stream_(stream),
        parsed_(parsed),
        request_{.method = parsed.method,
                 .target = parsed.target,
                 .headers = {parsed.headers.begin(), parsed.headers.end()},
                 .peer_address = parsed.remote_addr,
                 .own_address = parsed.local_addr},
        is_old_(parsed.version == "HTTP/1.0") {
    if (!parsed.has_header("Transfer-Encoding")) {
      const int64_t size = ParseInt(parsed.get_header_value("Content-Length", "0")).value_or(-1);
      if (size >= 0) request_.body_size = size;
    }
    body_unread_ = request_.body_size != 0;
  }

  // Whether it says where its body ends.
  bool IsFramed() const {
    return request_.body_size || (parsed_.get_header_value_count("Transfer-Encoding") == 1 &&
                                  httplib::detail::is_chunked_transfer_encoding(parsed_.headers));
  }
  bool body_unread() const { return body_unread_; }
  bool finished() const { return finished_; }
  bool IsLast() const {
    return body_unread_ || is_old_ || EqualIgnoringCase(request_.Header("Connection"), "close");
  }

  const Request& request() const override { return request_; }
  bool ClientLeft() const override { return HasHungUp(stream_.socket()); }
  int status() const override { return status_; }

  void ReadBody(const ByteSink& sink) override {
    if (!body_unread_) return;
    if (!is_old_ && EqualIgnoringCase(request_.Header("Expect"), "100-continue")) {
      Send("HTTP/1.1 100 Continue\r\n\r\n");
    }
    int ignored_status = 0;
    const auto take = [&](const char* bytes, size_t size, size_t, size_t) {
      sink({bytes, size});
      return true;
    };
    body_unread_ = !httplib::detail::read_content(stream_, parsed_, SIZE_MAX, ignored_status,
                                                  nullptr, take, /*decompress=*/false);
    if (!body_unread_) return;
    if (!stream_.timed_out()) throw ClientLeftError();
    throw Refusal("request_timeout", "The request's body came too slowly.", "Send it again.");
  }

  void Answer(const Response& response) override {
    std::string head = Head(response, fmt::format("Content-Length: {}\r\n", response.body.size()));
    Send(request_.method == "HEAD" ? head : head.append(response.body));
    finished_ = true;
  }

  ByteSink BeginStream(const Response& start) override {
    is_chunked_ = !is_old_ && HeaderValue(start.headers, "Content-Length").empty();
    Send(Head(start, is_chunked_ ? "Transfer-Encoding: chunked\r\n" : ""));
    ByteSink sink = [this](std::string_view bytes) {
      if (!bytes.empty()) SendChunk(bytes);
    };
    sink(start.body);
    return sink;
  }

  void EndStream() override {
    SendChunk("");
    finished_ = true;
  }

 private:
  std::string Head(const Response& response, std::string_view framing) {
    Invariant(status_ == 0, "a request is answered once");
    std::string head = fmt::format(
        "HTTP/1.1 {} {}\r\n{}{}X-Content-Type-Options: nosniff\r\n{}", response.status,
        httplib::status_message(response.status), framing, IsLast() ? "Connection: close\r\n" : "",
        HeaderValue(response.headers, "Cache-Control").empty() ? "Cache-Control: no-store\r\n"
                                                               : "");
    for (const auto& [name, value] : response.headers) {
      Invariant(httplib::detail::fields::is_field_value(value), "a header is one line of text");
      head.append(name).append(": ").append(value).append("\r\n");
    }
    status_ = response.status;
    return head.append("\r\n");
  }

  void SendChunk(std::string_view bytes) {
    if (request_.method == "HEAD") return;
    is_chunked_ ? Send(fmt::format("{:x}\r\n{}\r\n", bytes.size(), bytes)) : Send(bytes);
  }

  void Send(std::string_view bytes) {
    if (!httplib::detail::write_data(stream_, bytes.data(), bytes.size())) throw ClientLeftError();
  }

  PatientStream& stream_;
  httplib::Request& parsed_;
  Request request_;
  const bool is_old_;  // HTTP/1.0, which has no chunks.
  bool body_unread_;
  bool is_chunked_ = false;
  bool finished_ = false;
  int status_ = 0;
};

// Connections makes the threads, so the library's tasks run where they are given.
class NoQueue final : public httplib::TaskQueue {
 public:
  bool enqueue(std::function<void()> task) override {
    task();
    return true;
  }
  void shutdown() override {}
};

}  // namespace

class Listener::Server final : public httplib::Server {
 public:
  explicit Server(const ListenerSettings& settings)
      : settings_(settings), connections_(settings.max_connections) {
    if (!settings.tls_certificate.empty()) LoadCertificate();
    new_task_queue = [] { return new NoQueue; };
    set_tcp_nodelay(true);
    set_read_timeout(settings.client_seconds);
    set_write_timeout(settings.client_seconds);
    // The library's SO_REUSEPORT would let two servers share a port.
    set_socket_options(
        [](socket_t socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
    set_pre_routing_handler([](const auto&, auto&) { return HandlerResponse::Handled; });
    set_error_handler([](const httplib::Request&, httplib::Response& response) {
      const Response refusal = ErrorResponse(Malformed(response.status));
      response.status = refusal.status;
      response.set_content(refusal.body, "application/json");
    });
    Bind();
  }

  const std::string& url() const { return url_; }

  void Serve(std::function<void(Exchange&)> handle, const std::function<void()>& wait) {
    handle_ = std::move(handle);
    std::jthread acceptor([this] {
      // No request would come again, so the program must not stay as if it were serving.
      if (!listen_after_bind() && !stopping_) kill(getpid(), SIGTERM);
    });
    wait_until_ready();
    wait();
    stopping_ = true;
    stop();
    acceptor.join();
    connections_.Close(seconds(settings_.shutdown_seconds));
  }

 private:
  void LoadCertificate() {
    // The empty password keeps OpenSSL from asking for one at the terminal.
    tls_.emplace(settings_.tls_certificate.c_str(), settings_.tls_key.c_str(), nullptr, nullptr,
                 "");
    if (tls_->is_valid()) return;
    throw Refusal("bad_certificate",
                  fmt::format("{} and {} are not a certificate and its key.",
                              settings_.tls_certificate, settings_.tls_key),
                  "Give two readable PEM files, and a key with no passphrase.");
  }

  void Bind() {
    const int wanted = static_cast<int>(settings_.port);
    errno = EADDRNOTAVAIL;  // A name that does not resolve sets none.
    const int port = wanted == 0 ? bind_to_any_port(settings_.host) : wanted;
    if (port < 0 || (wanted != 0 && !bind_to_port(settings_.host, port))) {
      throw Refusal("cannot_listen",
                    fmt::format("Cannot listen on {} port {}: {}.", settings_.host, settings_.port,
                                std::generic_category().message(errno)),
                    "Give another --port or --host; --port 0 picks a free one.");
    }
    url_ =
        net::Url{.secure = tls_.has_value(), .host = Lower(settings_.host), .port = port}.Origin();
  }

  bool process_and_close_socket(socket_t socket) override {
    connections_.Start(socket, [this, socket] {
      try {
        tls_ ? ConverseInTls(socket) : ConverseInClear(socket);
      } catch (const std::exception&) {
        BreakOff(socket);
      }
    });
    return true;
  }

  void ConverseInClear(socket_t socket) {
    httplib::detail::SocketStream stream(socket, read_timeout_sec_, 0, write_timeout_sec_, 0);
    Converse(stream);
  }

  void ConverseInTls(socket_t socket) {
    if (!connections_.AwaitBytes(socket, seconds(settings_.client_seconds))) return;
    const std::unique_ptr<void, decltype(&httplib::tls::free_session)> session(
        httplib::tls::create_session(tls_->tls_context(), socket), httplib::tls::free_session);
    if (!httplib::tls::accept_nonblocking(session.get(), socket, read_timeout_sec_, 0, nullptr)) {
      return;
    }
    httplib::detail::SSLSocketStream stream(socket, session.get(), read_timeout_sec_, 0,
                                            write_timeout_sec_, 0);
    // One call only: a second would wait for the client's farewell.
    if (Converse(stream)) SSL_shutdown(static_cast<SSL*>(session.get()));
  }

  // Answers requests until the connection is done with. False if an answer was left unfinished.
  bool Converse(httplib::Stream& inner) {
    PatientStream stream(inner, seconds(settings_.client_seconds));
    std::string peer;
    std::string own;
    int peer_port = 0;
    int own_port = 0;
    stream.get_remote_ip_and_port(peer, peer_port);
    stream.get_local_ip_and_port(own, own_port);
    bool last = false;
    bool finished = true;
    while (!last && (stream.is_readable() ||
                     connections_.AwaitBytes(stream.socket(), seconds(settings_.idle_seconds)))) {
      stream.NextRequest();
      bool unread = true;
      const auto answer = [&](httplib::Request& parsed) {
        StreamExchange exchange(stream, parsed);
        exchange.IsFramed() ? handle_(exchange) : exchange.Answer(ErrorResponse(Malformed(400)));
        finished = exchange.finished();
        unread = exchange.body_unread();
        last = exchange.IsLast() || !finished;
        parsed.body_consumed_ = true;
        stream.MarkAnswered();
      };
      if (!process_request(stream, peer, peer_port, own, own_port, false, last, answer)) break;
      if (unread && finished) Linger(stream.socket());
      last = last || !stream.answered() || stopping_;
    }
    if (!finished) BreakOff(stream.socket());
    return finished;
  }

  const ListenerSettings settings_;
  std::optional<httplib::SSLServer> tls_;  // Only holds the certificate.
  std::string url_;
  std::function<void(Exchange&)> handle_;
  std::atomic<bool> stopping_ = false;
  Connections connections_;
};

Listener::Listener(const ListenerSettings& settings)
    : server_(std::make_unique<Server>(settings)) {}

Listener::~Listener() = default;

const std::string& Listener::url() const { return server_->url(); }

void Listener::Serve(std::function<void(Exchange&)> handle, const std::function<void()>& wait) {
  server_->Serve(std::move(handle), wait);
}

}  // namespace varve::http
