#!/usr/bin/env bash
# Makes sure that Chromium is on PATH, for the web app's tests. Its headless shell runs them faster.
set -euo pipefail

has() { command -v "$1" >/dev/null; }
if has chromium-headless-shell; then exit 0; fi

as_root=()
[ "$(id -u)" -eq 0 ] || as_root=(sudo --non-interactive)
if has apt-get && "${as_root[@]}" true 2>/dev/null; then
  echo "Installing chromium-headless-shell with apt-get" >&2
  install() {
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --no-install-recommends "$1" fonts-liberation >/dev/null
  }
  "${as_root[@]}" apt-get update -qq || true
  if install chromium-headless-shell; then exit 0; fi
  has chromium || has chromium-browser || install chromium || true
fi
if has chromium || has chromium-browser; then exit 0; fi

cat >&2 <<'MESSAGE'
The web app's tests need chromium on PATH, and it could not be installed without a password or
apt-get. Install your system's package, on Debian with
  sudo apt-get install chromium
and run make again.
MESSAGE
exit 1
