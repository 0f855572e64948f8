# The Delta Sharing client that the tests read shares with. It needs an older pandas and pyarrow
# than the other tests do.
name: varve-sharing
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - delta-kernel-rust-sharing-wrapper==0.3.3
      - delta-sharing==1.4.2
      - pandas==2.3.3
      - pyarrow==23.0.1
