#!/bin/bash
# check_module.sh MODULE TOOLS PACKAGES CHROMIUM: packs the module, and runs this folder's checks on what the package holds.
set -euo pipefail
inputs=$(dirname "$0") module=$1 tools=$2/node_modules packages=$3 chromium=$4
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

mkdir "$work/js"
cp -r "$module"/{src,package.json,tsconfig.json,README.md} "$work/js"
cp "$module/../LICENSE" "$work"
ln -s "$tools" "$work/js/node_modules"
(cd "$work/js" && npm pack --silent --offline --no-update-notifier --cache "$work/cache" --foreground-scripts)

cp -r . "$work/user"
mkdir -p "$work/user/node_modules/unpoint"
tar -xf "$work"/js/unpoint-*.tgz -C "$work/user/node_modules/unpoint" --strip-components=1
rm -r "$work/js"
cd "$work/user"
echo '{"type": "module"}' >package.json

"$tools/.bin/tsc" --strict --noEmit --target es2022 --module nodenext --skipDefaultLibCheck --typeRoots "$tools" \
  --types @webgpu/types typed.ts
node in_node.mjs "$packages"
node "$inputs/module_in_chromium.mjs" "$packages" "$chromium" "$PWD" "$OLDPWD/page.png"
