# All that builds, runs and tests Lock Lab, for a system whose own packages are too old, or with no root:
#   micromamba create --file environment.yml && micromamba run --name locklab ./run
name: locklab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - pkg-config
  - redis-server >=8.4
  - libhiredis
  - fmt
  - libboost-devel
  - libunistring
  - libseccomp
  - gettext
  - font-ttf-noto-cjk
  - python >=3.11
  - libabseil
  - tomlplusplus
  - nlohmann_json
  - cli11
  - qt6-main >=6.10
  - libgl-devel
  - fonts-conda-forge
  - gtest
  - gmock
  - rapidcheck
