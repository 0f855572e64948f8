# Clang, for `make lint` and `make fuzz`. Building varve never waits for it.
name: varve-clang
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang=21.1
  - clangxx=21.1
  - clang-tools=21.1
  - compiler-rt=21.1
