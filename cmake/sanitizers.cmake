# For `make asan` and `make tsan`. The libraries are not instrumented, only varve's own code.
if(VARVE_SANITIZER STREQUAL "asan")
  # vptr would need the type information that libraries keep to themselves.
  set(checks -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=vptr)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  # As a shared library beside ASan's, UBSan's runtime ignores log_path.
  add_link_options(-static-libasan -static-libubsan)
elseif(VARVE_SANITIZER STREQUAL "tsan")
  set(checks -fsanitize=thread)
  add_link_options(-static-libtsan)
else()
  message(FATAL_ERROR "VARVE_SANITIZER is asan or tsan.")
endif()

# Instrumentation brings false warnings, and the release build checks the true ones.
set(glue_level -Og)
add_compile_options(-Og -g1 -w -fno-omit-frame-pointer ${checks})
add_link_options(${checks})

add_library(sanitizer_options OBJECT cmake/sanitizer_options.cc)
target_compile_definitions(sanitizer_options PRIVATE VARVE_REPORTS="${CMAKE_BINARY_DIR}/reports")
set(sanitizer_options sanitizer_options arrow)

# xxHash demands inlining that -Og does not do.
set_source_files_properties(src/datasets/rows/fingerprint.cc PROPERTIES
                            COMPILE_DEFINITIONS XXH_NO_INLINE_HINTS=1)
