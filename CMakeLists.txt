cmake_minimum_required(VERSION 3.28)
project(varve VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Designated initializers leave fields at their defaults on purpose.
add_compile_options(-O2 -Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers)
add_compile_definitions(NDEBUG FMT_SHARED)
include_directories(src)
include_directories(SYSTEM "${VARVE_ENV}/include")
link_directories("${VARVE_ENV}/lib")

# An installed program finds its own copy of the libraries first.
set(CMAKE_SKIP_RPATH ON)
add_link_options("LINKER:-rpath,$ORIGIN/../lib/varve:${VARVE_ENV}/lib"
                 LINKER:--disable-new-dtags LINKER:--as-needed)

# A layer is a folder under src/: one library, and one program for the unit tests beside it.
function(varve_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "src/${name}/*.cc")
  set(tests ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cc$")
  list(FILTER sources EXCLUDE REGEX "_(test|fuzz)\\.cc$")
  if(NOT sources)
    return()
  endif()
  add_library(varve_${name} STATIC ${sources})
  target_link_libraries(varve_${name} PUBLIC ${ARGN})
  if(tests)
    add_executable(${name}_test ${tests})
    target_compile_options(${name}_test PRIVATE -O0)
    target_link_libraries(${name}_test PRIVATE varve_${name} gmock gtest gtest_main)
  endif()
endfunction()

varve_layer(base arrow fmt icui18n icuuc simdutf xxhash pthread)
varve_layer(storage varve_base)
varve_layer(catalog varve_base sqlite3)
varve_layer(delta varve_storage parquet roaring z)
varve_layer(engine varve_base duckdb)
varve_layer(formats varve_base parquet pugixml simdjson uchardet z zip zstd)
varve_layer(access varve_base)
varve_layer(query varve_access varve_catalog varve_engine)
varve_layer(datasets varve_query varve_delta varve_formats)
varve_layer(operations varve_datasets)
varve_layer(cli varve_operations)
target_compile_definitions(varve_cli PRIVATE VARVE_VERSION="${PROJECT_VERSION}")

add_executable(varve src/main.cc)
target_link_libraries(varve PRIVATE varve_cli)
