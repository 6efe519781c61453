# All that topocast needs, without root:
#
#     conda env create -f packaging/environment.yml && conda activate topocast
#     make && make install PREFIX="$CONDA_PREFIX"
name: topocast
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - make
  - pkg-config
  - mpich 4.*
  - libhwloc
  - jansson
  - metis
  - scotch >=7
  - yaml
  - graphviz
  - papi
  - gmp
  - nauty
