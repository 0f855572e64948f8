# What builds the conda package. Building varve never waits for it.
name: varve-packaging
channels:
  - conda-forge
  - nodefaults
dependencies:
  - rattler-build=0.63
