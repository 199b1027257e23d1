#!/bin/sh
# Cargo calls this with rustc's command line, for each crate of the user's workspace.

# These make other people's crates take their portable paths.
for argument; do
  shift
  case $argument in
  --cfg=miri | -Ctarget-feature=-sse,-sse2 | -Ctarget-feature=-neon) ;;
  *) set -- "$@" "$argument" ;;
  esac
done
exec "$@"
