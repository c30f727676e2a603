# shellcheck shell=bash
# The Debian packages that each script needs, and how to get them. Sourced, not run.

# shellcheck disable=SC2034  # The scripts that source this file use the lists.
run_packages=(
  g++ cmake ninja-build
  qt6-base-dev libqt6opengl6-dev qt6-charts-dev qt6-qpa-plugins qt6-wayland qt6-svg-dev fonts-dejavu-core
  libvtk9-dev libglm-dev libegl-dev libegl-mesa0 libgl1-mesa-dri
  ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd
  libtomlplusplus-dev nlohmann-json3-dev libcli11-dev libfmt-dev libeigen3-dev libnanoflann-dev libsundials-dev
  libpugixml-dev libhdf5-dev libcfitsio-dev libpng-dev zlib1g-dev libxxhash-dev libwxgtk3.2-dev pkgconf ffmpeg
)
python_packages=(python3-dev pybind11-dev python3-numpy)
pip_packages=(git python3-pip python3-setuptools python3-venv python3-wheel)
test_packages=(
  libgtest-dev libgmock-dev librapidcheck-dev xvfb xauth oclgrind mesa-opencl-icd openmpi-bin libopenmpi-dev locales ccache
  chromium python3-pytest
)
lint_packages=(clang-format-19 clang-tidy-19 libomp-19-dev shellcheck flake8 mypy)
fuzz_packages=(clang-19 libclang-rt-19-dev libomp-19-dev)
packaging_packages=(dpkg-dev file)
optional_packages=(oclgrind)

is_optional() {
  [[ " ${optional_packages[*]} " == *" $1 "* ]]
}

# Installs those of the named packages that are missing. Without apt, it lists them and goes on.
install_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This system has no apt. If the build fails, install its equivalents of these Debian packages:" >&2
    printf '  %s\n' "$@" >&2
    return
  fi
  local package present missing=() offered=() as_root=()
  # A newer release may have merged a package into another, which then provides it.
  present=$(dpkg-query -W -f='${db:Status-Status} ${Package} ${Provides}\n' | sed -n 's/^installed //p' | tr ', ' '\n')
  for package in "$@"; do
    grep -qxF "$package" <<<"$present" || missing+=("$package")
  done
  if ((${#missing[@]} == 0)); then return; fi
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing, and there is no sudo. As root, run:" >&2
      echo "  apt-get install --no-install-recommends ${missing[*]}" >&2
      for package in "${missing[@]}"; do
        is_optional "$package" || return 1
      done
      echo "They are optional, so their checks are left out." >&2
      return
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # One broken source in the list should not stop the others from serving.
  "${as_root[@]}" apt-get update -q >&2 || true
  for package in "${missing[@]}"; do
    if is_optional "$package" && [[ -z $(apt-cache show "$package" 2>/dev/null) ]]; then
      echo "This system does not offer $package, so its checks are left out." >&2
    else
      offered+=("$package")
    fi
  done
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends "${offered[@]}" >&2 </dev/null
}

# Installs the tools that check and test the player of web pages into node_modules, and Node.js if it is missing.
install_node_tools() {
  command -v npm >/dev/null || install_packages nodejs npm
  if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
    npm ci --no-audit --no-fund --ignore-scripts >&2
  fi
}
