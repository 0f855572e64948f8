#!/usr/bin/env bash
# Makes sure that chromium is on PATH, for the web app's tests.
set -euo pipefail

if command -v chromium >/dev/null || command -v chromium-browser >/dev/null; then exit 0; fi

as_root=()
[ "$(id -u)" -eq 0 ] || as_root=(sudo --non-interactive)
if command -v apt-get >/dev/null && "${as_root[@]}" true 2>/dev/null; then
  echo "Installing chromium with apt-get" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends chromium fonts-liberation >/dev/null
  exit 0
fi

cat >&2 <<'MESSAGE'
The web app's tests need chromium on PATH, and it could not be installed without a password or
apt-get. Install your system's package, on Debian with
  sudo apt-get install chromium
and run make again.
MESSAGE
exit 1
