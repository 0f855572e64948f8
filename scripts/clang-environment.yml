# Clang, for `make lint` and `make fuzz`. Building varve never waits for it.
name: varve-clang
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=22.1
  - clangxx=22.1
  - clang-tools=22.1
  - compiler-rt=22.1
