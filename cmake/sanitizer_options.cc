// Linked into each program of a sanitizer's build. A query's worker has no environment and no
// standard error, so the options are built in, and every process reports to a file of its own.
#include <arrow/memory_pool.h>

#include <cstdlib>

#define VARVE_LOGGED "log_path='" VARVE_REPORTS "/report':exitcode=66:handle_abort=1"

extern "C" {

const char* __asan_default_options() {
  return VARVE_LOGGED ":quarantine_size_mb=64:malloc_context_size=12:print_suppressions=0";
}

const char* __ubsan_default_options() {
  return VARVE_LOGGED ":print_stacktrace=1:print_summary=1:report_error_type=1";
}

const char* __tsan_default_options() { return VARVE_LOGGED ":second_deadlock_stack=1"; }

// These libraries order their threads with atomics that TSan cannot see.
const char* __tsan_default_suppressions() {
  return "race:libduckdb.so\n"
         "race:libarrow.so\n"
         "race:libparquet.so\n"
         "race:librdkafka.so\n"
         "race:libaws-c-\n"
         "race:libcrypto.so\n"
         "race:libssl.so\n"
         "race:libicuuc.so\n"
         "race:libicui18n.so\n"
         "race:exception_ptr::_M_release\n"
         "deadlock:libduckdb.so\n"
         "deadlock:librdkafka.so\n";
}

}  // extern "C"

namespace {

// Arrow's own allocator would hide where each buffer ends, and when it is freed.
[[gnu::constructor]] void AllocateWithMalloc() {
  setenv("ARROW_DEFAULT_MEMORY_POOL", "system", 1);
  if (arrow::default_memory_pool()->backend_name() != "system") std::abort();
}

}  // namespace
