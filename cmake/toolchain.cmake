# Builds with the conda environment at VARVE_ENV, without activating it. With VARVE_CLANG, that
# environment's clang compiles against the same standard library.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES VARVE_ENV VARVE_CLANG)

set(triple x86_64-conda-linux-gnu)
if(VARVE_CLANG)
  set(CMAKE_CXX_COMPILER "${VARVE_CLANG}/bin/clang++" CACHE FILEPATH "")
  set(CMAKE_CXX_FLAGS_INIT "--no-default-config --target=${triple} --gcc-toolchain=${VARVE_ENV}")
  set(CMAKE_SYSROOT "${VARVE_ENV}/${triple}/sysroot")
else()
  set(CMAKE_CXX_COMPILER "${VARVE_ENV}/bin/${triple}-g++" CACHE FILEPATH "")
  # Collecting its garbage less often saves the compiler an eighth of its time.
  set(CMAKE_CXX_FLAGS_INIT "-fpch-preprocess --param=ggc-min-heapsize=1048576")
  set(CMAKE_CXX_COMPILER_LAUNCHER "${VARVE_ENV}/bin/ccache")
endif()
set(CMAKE_MAKE_PROGRAM "${VARVE_ENV}/bin/ninja" CACHE FILEPATH "")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-B${VARVE_ENV}/bin -L${VARVE_ENV}/lib -fuse-ld=mold")

# Flags from the user's shell belong to some other compiler.
unset(ENV{CXXFLAGS})
unset(ENV{LDFLAGS})
