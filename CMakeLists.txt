cmake_minimum_required(VERSION 3.28)
project(varve VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(VARVE_FUZZ "Build the fuzz targets, under ASan and UBSan. Needs clang." OFF)
set(VARVE_SANITIZER "" CACHE STRING "asan or tsan, to build the program and its tests under it.")

# Designated initializers leave fields at their defaults on purpose.
add_compile_options(-O2 -Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers)
add_compile_definitions(NDEBUG FMT_SHARED)
include_directories(src cmake)
include_directories(SYSTEM "${VARVE_ENV}/include")
link_directories("${VARVE_ENV}/lib" "${VARVE_ENV}/lib/mariadb")

# An installed program finds its own copy of the libraries first.
set(CMAKE_SKIP_RPATH ON)
add_link_options("LINKER:-rpath,$ORIGIN/../lib/varve:${VARVE_ENV}/lib:${VARVE_ENV}/lib/mariadb"
                 LINKER:--disable-new-dtags LINKER:--as-needed)

# Arrow's libparquet exports an OpenSSL of its own, which libssl would call if it were found first.
add_link_options(LINKER:--push-state,--no-as-needed,-lcrypto,--pop-state)

set(glue_level -O1)
if(VARVE_SANITIZER)
  include(cmake/sanitizers.cmake)
elseif(VARVE_FUZZ)
  add_compile_options(-O1 -w -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
                      -fno-sanitize-recover=all)
  add_link_options(-fsanitize=fuzzer,address,undefined)
endif()

# A precompiled header serves only files of its own optimisation level. Its bytes differ each time
# that it is made, so the compiler cache is given a sum of its inputs, which every checkout shares.
file(SHA256 "${CMAKE_SOURCE_DIR}/cmake/precompiled.h" precompiled_sum)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/precompiled.h)
file(CONFIGURE OUTPUT empty.cc CONTENT "")
foreach(name precompiled precompiled_for_glue precompiled_for_tests)
  add_library(${name} OBJECT "${CMAKE_BINARY_DIR}/empty.cc")
  target_precompile_headers(${name} PRIVATE <precompiled.h>)
  file(CONFIGURE OUTPUT CMakeFiles/${name}.dir/cmake_pch.hxx.gch.sum
       CONTENT "${name} ${precompiled_sum} ${VARVE_ENV}")
endforeach()
target_compile_options(precompiled_for_glue PRIVATE ${glue_level})
target_compile_options(precompiled_for_tests PRIVATE -O0)
target_precompile_headers(precompiled_for_tests PRIVATE <gmock/gmock.h>)

# A layer is a folder under src/: one library, one program for the unit tests beside it, and one
# for each fuzz target.
function(varve_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "src/${name}/*.cc")
  set(tests ${sources})
  set(fuzzers ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cc$")
  list(FILTER fuzzers INCLUDE REGEX "_fuzz\\.cc$")
  list(FILTER sources EXCLUDE REGEX "_(test|fuzz)\\.cc$")

  add_library(varve_${name} STATIC ${sources})
  target_link_libraries(varve_${name} PUBLIC ${ARGN})
  target_precompile_headers(varve_${name} REUSE_FROM precompiled)
  if(VARVE_FUZZ)
    foreach(fuzzer IN LISTS fuzzers)
      cmake_path(GET fuzzer STEM target)
      add_executable(${target} ${fuzzer})
      target_link_libraries(${target} PRIVATE varve_${name})
    endforeach()
  elseif(tests)
    add_executable(${name}_test ${tests})
    target_compile_options(${name}_test PRIVATE -O0)
    target_precompile_headers(${name}_test REUSE_FROM precompiled_for_tests)
    target_link_libraries(${name}_test PRIVATE varve_${name} gmock gtest gtest_main
                          ${sanitizer_options})
  endif()
endfunction()

varve_layer(base arrow fmt icui18n icuuc simdutf xxhash pthread)
varve_layer(net varve_base curl)
varve_layer(storage varve_net aws-c-auth aws-c-common aws-c-io aws-c-sdkutils crypto pugixml)
varve_layer(catalog varve_base pq sqlite3)
varve_layer(delta varve_storage parquet roaring z)
varve_layer(engine varve_storage duckdb sodium)
varve_layer(formats varve_base parquet pugixml simdjson uchardet z zip zstd)
varve_layer(access varve_catalog varve_engine sodium)
varve_layer(query varve_access)
varve_layer(jobs varve_access varve_formats varve_storage)
varve_layer(connectors varve_access varve_formats varve_net varve_storage mariadb odbc pq pugixml rdkafka)
varve_layer(trino varve_connectors varve_delta)
varve_layer(datasets varve_trino varve_query varve_jobs varve_connectors varve_delta)
varve_layer(models varve_datasets)
varve_layer(assist varve_datasets varve_net)
varve_layer(sync varve_datasets)
varve_layer(lake varve_datasets)
varve_layer(custody varve_datasets)
varve_layer(operations varve_assist varve_custody varve_lake varve_models varve_sync)
varve_layer(mcp varve_operations)
varve_layer(http varve_mcp varve_net crypto prometheus-cpp-core sodium ssl z)
varve_layer(cli varve_http)
target_compile_definitions(varve_net PRIVATE VARVE_VERSION="${PROJECT_VERSION}")
target_compile_definitions(varve_mcp PRIVATE VARVE_VERSION="${PROJECT_VERSION}")
target_compile_definitions(varve_http PUBLIC VARVE_VERSION="${PROJECT_VERSION}")

# The Makefile builds the web app, beside this build's folder.
set_source_files_properties(src/http/web_bundle.cc PROPERTIES SKIP_PRECOMPILE_HEADERS ON
                            OBJECT_DEPENDS "${CMAKE_BINARY_DIR}/../web/app.bundle")

# No row passes through these, so their time to compile matters more than their speed.
foreach(layer access assist catalog cli custody http jobs lake mcp models net operations sync)
  target_compile_options(varve_${layer} PRIVATE ${glue_level})
  set_property(TARGET varve_${layer} PROPERTY PRECOMPILE_HEADERS_REUSE_FROM precompiled_for_glue)
endforeach()

add_executable(varve src/main.cc)
target_link_libraries(varve PRIVATE varve_cli ${sanitizer_options})
