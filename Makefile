# The usual tasks. Each installs what it needs first; docs/development.md shows how to use CMake alone.
PRESET ?= release
PREFIX ?= /usr/local
SEEDS ?= 1 1000
SCENE ?= cpp
# More arguments for tests/compare.py or bench/bench.py, as in `make csmith SEEDS='1 50' WITH=--flags=-O0`.
WITH ?=

.PHONY: all demo test-programs test lint bench csmith fuzz mlx piglit slow-cases text-cases crates wgpu-example clean
.PHONY: maths built-ins conversions darktable hashcat subgroups mlx-answers pictures textures
.PHONY: strict fit derivatives gradients gcc libstdc++
.PHONY: sanitize
.PHONY: scene drawing opengl lua libraries cuda-kernels cuda-samples cub thrust
.PHONY: install packages wheel torch test-packages test-fresh stress
.PHONY: damaged fuzzers
.NOTPARALLEL:

all:
	@scripts/setup.sh build
	cmake --preset $(PRESET) --log-level=WARNING -DUNPOINT_TESTS=OFF >/dev/null
	cmake --build build

demo: all
	@scripts/setup.sh run
	build/unpoint run examples/raytracer.cpp --threads 800,450 --arg image=zeros:1440000 \
	  --arg width=800 --arg height=450 --arg samples=16 --save image=build/demo.png
	@echo "The picture is in build/demo.png"

fit: all
	@scripts/setup.sh run
	cmake --build build --target unpoint-fit
	build/unpoint run examples/raytracer.cpp --threads 160,90 --arg image=zeros:57600 \
	  --arg width=160 --arg height=90 --arg samples=128 --save image=build/target.png
	build/unpoint-fit examples/fit/paint.cpp build/target.png build/fit.png
	@echo "The fitted picture is in build/fit.png"

scene: all
	@scripts/setup.sh run
	examples/scene/model.py build/scene
	build/unpoint run examples/scene/scene.$(SCENE) -o build/scene.png --size 640,360 --cull back \
	  --vertex-buffer build/scene/vertices.bin --indices build/scene/indices.bin --arg camera=2,3.6,6.5,1.778 \
	  --arg tiles=build/scene/tiles.png --arg casters=build/scene/casters.bin --clear 0.775,0.837,0.906
	@echo "The picture is in build/scene.png"

LUA = $${UNPOINT_CACHE:-$${XDG_CACHE_HOME:-$$HOME/.cache}/unpoint}/lua/src
lua: all
	@scripts/setup.sh run lua
	build/unpoint run examples/lua/*.c "$(LUA)"/l[!u]*.c "$(LUA)"/lu[nt]*.c -I"$(LUA)" \
	  --threads 8 --arg scripts=examples/lua/scripts.lua

install: all
	cmake --install build --strip --prefix "$(PREFIX)"

packages: all
	@scripts/setup.sh packages
	cd build && cpack

wheel:
	@scripts/setup.sh build wheel
	scripts/wheel.sh
	@ls build/packages/*.whl

torch: test-programs
	@scripts/setup.sh torch
	tests/product/python.sh torch $(WITH)

test-packages: packages
	@scripts/setup.sh run
	tests/product/packages.sh deb tarball fetch

test-fresh:
	@scripts/setup.sh fresh
	tests/product/fresh.sh

stress: test-programs
	cmake --build build --target unpoint-leak-checked
	tests/product/stress.sh

test-programs:
	@scripts/setup.sh test
	cmake --preset $(PRESET) --log-level=WARNING -DUNPOINT_TESTS=ON >/dev/null
	cmake --build build

test: test-programs
	ctest --test-dir build --output-on-failure

sanitize:
	@scripts/setup.sh test
	cmake --preset sanitize --log-level=WARNING >/dev/null
	cmake --build --preset sanitize
	ctest --preset sanitize

lint: test-programs
	@scripts/setup.sh lint
	scripts/lint.sh

bench: test-programs
	@scripts/setup.sh bench
	bench/bench.py $(WITH)

csmith gradients subgroups: test-programs
	tests/compare.py $@ $(SEEDS) $(WITH)

# In WGSL locals start as zero, so stale memory cannot hide a lost value.
fuzz: test-programs
	tests/compare.py fuzz $(SEEDS) --target spirv --target wgsl $(WITH)

damaged: test-programs
	tests/compare.py damaged 1 10000 --driver swiftshader $(WITH)

fuzzers: test-programs
	cmake --build build --target fuzzers
	tests/fuzz_parsers.py $(WITH)

mlx mlx-answers: test-programs
	tests/compare.py $@ --target spirv --target wgsl $(WITH)

piglit: test-programs
	tests/compare.py piglit $(WITH)

gcc: test-programs
	tests/compare.py gcc --flags= --flags=-O0 $(WITH)

libstdc++: test-programs
	tests/compare.py libstdc++ --every 10 --flags= $(WITH)

maths: test-programs
	tests/compare.py maths --driver lavapipe --driver swiftshader $(WITH)

strict: test-programs
	tests/compare.py cases --driver strict $(WITH)
	tests/compare.py subgroups 1 30 --driver strict $(WITH)
	tests/compare.py fuzz 1 200 --driver strict $(WITH)
	for suite in maths conversions; do \
	  tests/compare.py $$suite --driver strict $(addprefix --target ,spirv hlsl wgsl-dxc msl-fast) $(WITH) || exit; \
	done

built-ins conversions darktable derivatives hashcat: test-programs
	tests/compare.py $@ --target spirv --target wgsl $(WITH)

pictures: test-programs
	@scripts/setup.sh pictures
	tests/compare.py pictures --target spirv --target wgsl --flags= --flags=--features=filter32 $(WITH)

textures drawing: test-programs
	tests/compare.py $@ $(addprefix --target ,spirv wgsl glsl hlsl msl) --flags= --flags=-O0 $(WITH)

# llvmpipe would take minutes to optimize a few of the cases.
opengl: test-programs
	GALLIVM_PERF=nopt tests/compare.py cases --target glsl-430 --target glsl-310es --flags= $(WITH)
	tests/compare.py textures --target glsl-430 --target glsl-310es $(WITH)
	tests/compare.py drawing $(addprefix --target glsl-,430 310es 300es webgl) $(WITH)

slow-cases: test-programs
	tests/compare.py cases tests/cases/slow $(WITH)

text-cases: test-programs
	tests/compare.py cases --target wgsl --target glsl --target hlsl --target msl $(WITH)

crates libraries: test-programs
	tests/compare.py $@ --target spirv --target wgsl $(WITH)

cuda-samples cub thrust: test-programs
	tests/compare.py $@ --flags= $(WITH)

cuda-kernels: test-programs
	tests/compare.py cuda-kernels $(WITH)

wgpu-example: all
	@scripts/setup.sh run
	UNPOINT=$(CURDIR)/build/unpoint cargo run --manifest-path examples/wgpu/Cargo.toml --target-dir build/wgpu

clean:
	rm -rf build
