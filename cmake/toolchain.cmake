# Builds with the conda environment at VARVE_ENV, without activating it.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES VARVE_ENV)

set(CMAKE_CXX_COMPILER "${VARVE_ENV}/bin/x86_64-conda-linux-gnu-g++" CACHE FILEPATH "")
set(CMAKE_CXX_COMPILER_LAUNCHER "${VARVE_ENV}/bin/ccache")
set(CMAKE_MAKE_PROGRAM "${VARVE_ENV}/bin/ninja" CACHE FILEPATH "")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-B${VARVE_ENV}/bin -fuse-ld=mold")

# Flags from the user's shell belong to some other compiler.
unset(ENV{CXXFLAGS})
unset(ENV{LDFLAGS})
