#!/bin/sh
# In a build for rust-gpu, Cargo calls this with rustc's command line, for every crate. Cargo itself sees both the host's
# `target_arch` and "spirv", and so gives a crate the dependencies of either.

case " $* " in
*" --print=cfg "*) exec "$@" ;;
*" --cap-lints "*) ;;
# Cargo caps the lints of all that it downloads, so this crate is the user's own, or one of ours. glam must stay portable.
*) [ -z "${CARGO_CRATE_NAME-}" ] || [ "${CARGO_PKG_NAME-}" = glam ] || set -- "${0%/*}/wrap-rustc.sh" "$@" ;;
esac

# A crate that does not ask for that target is better off without it. glam would want SPIR-V's own vector types.
sees_spirv() {
  [ "${CARGO_PKG_NAME-}" != glam ] || return 1
  case $1 in */wrap-rustc.sh) return 0 ;; esac
  grep -qsE '^[^#]*spirv-std|^\[target\..*spirv' "${CARGO_MANIFEST_DIR-.}/Cargo.toml"
}

if sees_spirv "$1"; then
  # It may name features of the nightly rustc that rust-gpu needs.
  export RUSTC_BOOTSTRAP=1
  choice='s/.*spirv.*/spirv/'
else
  for argument; do
    shift
    [ "$argument" = '--cfg=target_arch="spirv"' ] || set -- "$@" "$argument"
  done
  choice='s/spirv,//; s/,spirv//'
fi

case ${CARGO_CRATE_NAME-} in build_script_*) ;; *) exec "$@" ;; esac

# A build script expects one architecture, so a stand-in tells it which.
"$@" || exit
previous=
for argument; do
  [ "$previous" != --out-dir ] || folder=$argument
  case $argument in extra-filename=*) name=$CARGO_CRATE_NAME${argument#*=} ;; esac
  previous=$argument
done
mv "$folder/$name" "$folder/$name.real" &&
  cat >"$folder/$name" <<END && chmod +x "$folder/$name"
#!/bin/sh
CARGO_CFG_TARGET_ARCH=\$(echo "\$CARGO_CFG_TARGET_ARCH" | sed '$choice') exec "\${0%/*}/$name.real" "\$@"
END
