# shellcheck shell=bash
step "The writer as root: overlays, hidden /proc and set-group-ID"
if [ "$(id -u)" = 0 ] && unshare -rm true; then
  cargo test --workspace --test cli -- --ignored rewrite::faults rewrite::writer
else
  echo "SKIPPED: these need root and mount namespaces"
fi
