# Only scripts/test-cluster and scripts/test-packages run these suites. ctest checks their text.
add_test(NAME cluster.ScriptsPassShellcheck WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND sh -c "shellcheck -x tests/cluster/*.sh tests/cluster/*-suite deploy/slurm/* deploy/packages/[pr]*")
