# shellcheck shell=bash
# Sourced by the scripts, from the project's root. Each `need_` function uses what is on PATH, or installs under .tools.

readonly TRUNK_VERSION=0.21.14
export PATH="$PATH:$PWD/node_modules/.bin"
export PATH="$PWD/.tools/bin:$PATH"

missing() {
  echo "Debrief needs $1, which this script cannot install." >&2
  exit 1
}

need_rust() {
  command -v cargo >/dev/null || missing "Rust 1.95 or later (https://rustup.rs)"
  command -v cc >/dev/null || missing "a C compiler (build-essential on Debian, or xcode-select --install on macOS)"
}

need_node_packages() {
  command -v npm >/dev/null || missing "Node.js 20.19 or later (https://nodejs.org)"
  cmp -s package-lock.json node_modules/.installed-lock && return
  npm ci --no-audit --no-fund
  cp package-lock.json node_modules/.installed-lock
}

# need_component NAME CARGO_COMMAND
need_component() {
  cargo "$2" --version >/dev/null 2>&1 || rustup component add "$1" || missing "Rust's $1"
}

need_wasm_target() {
  [[ -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]] ||
    rustup target add wasm32-unknown-unknown ||
    missing "Rust's wasm32-unknown-unknown target"
}

# need_crate COMMAND CRATE VERSION
need_crate() {
  [[ $("$1" --version 2>/dev/null) == "$1 $3"* ]] && return
  echo "Building $2 $3 into .tools. This takes some minutes, once." >&2
  # A light optimisation builds in a fraction of the time, and these tools run for seconds.
  CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16 \
    cargo install --locked --force --root .tools --bin "$1" --version "$3" "$2"
}

# conda-forge has trunk ready built, which saves minutes.
need_trunk() {
  if ! command -v trunk >/dev/null && command -v micromamba >/dev/null &&
    micromamba create --yes --quiet --prefix "$PWD/.tools/conda" --channel conda-forge "trunk=$TRUNK_VERSION"; then
    mkdir -p .tools/bin
    ln -sf ../conda/bin/trunk .tools/bin/trunk
  fi
  need_crate trunk trunk "$TRUNK_VERSION"
}

need_page_tools() {
  need_rust
  need_node_packages
  need_wasm_target
  need_trunk
  need_crate wasm-bindgen wasm-bindgen-cli "$(sed -n '/^name = "wasm-bindgen"$/{n;s/[^0-9.]//gp;}' Cargo.lock)"
}

# need_system_package NAME: installs only as root, as on a CI machine.
need_system_package() {
  command -v "$1" >/dev/null && return
  [[ $EUID == 0 ]] && command -v apt-get >/dev/null || return
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$1"
}

# need_browser NAME DEBIAN_PACKAGE
need_browser() {
  node --import tsx --eval "import('./scripts/lib/browsers.ts').then(({ locate }) => locate('$1'))" 2>/dev/null ||
    need_system_package "$2" || missing "the browser $1"
}

need_fuzz_package() {
  cp fuzz/manifest.toml fuzz/Cargo.toml
  # What is fuzzed has the same versions as what is shipped.
  cp Cargo.lock fuzz
}
