# Builds a tag's release, and attaches it to the run. It publishes nothing.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    container:
      # Debian 12 with git. Buildah and mmdebstrap have to mount.
      image: buildpack-deps:bookworm-scm
      options: --privileged
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: scripts/release "$GITHUB_REF_NAME"
        env:
          SOURCE: ${{ github.server_url }}/${{ github.repository }}
          # The checkout belongs to the runner's user, and the container runs as root.
          GIT_CONFIG_COUNT: 1
          GIT_CONFIG_KEY_0: safe.directory
          GIT_CONFIG_VALUE_0: "*"
      - uses: actions/upload-artifact@v4
        with:
          name: pmu-exporter-${{ github.ref_name }}
          path: build/release/${{ github.ref_name }}
          if-no-files-found: error
