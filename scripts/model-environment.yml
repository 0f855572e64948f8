# llama.cpp, for `make try-model`. Neither the build nor CI waits for it.
name: varve-model
channels:
  - conda-forge
  - nodefaults
dependencies:
  - llama.cpp=9222=cpu*
  - python=3.12
  - pip
  - pip:
      - gguf==0.19.0
      - huggingface_hub==2.8.0
