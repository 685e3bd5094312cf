# The benchmark; docs/benchmark.md explains it.
#
# make bench         the tables; BENCH='...' passes options and primitives to tools/benchmark
# make bench-full    every length, saved and drawn under $(BUILD)/bench/
# make board-kit     $(BUILD)/arm/qkern-bench, one static file for a board
# make bench-manual  rewrite the tables of docs/speed.md and docs/kernels.md from a fresh run

PEERS ?= openssl openssl4 libsodium libgcrypt
BENCHMARK = MAKE='$(MAKE)' $(PYTHON) -B tools/benchmark
ON_BOARD := $(and $(filter arm,$(NATIVE_ARCH)),$(filter arm% aarch64,$(shell uname -m)))
BENCH_OUT := $(OUT)/bench
BENCH_FLAGS := -I$(BENCH_OUT) -ffunction-sections -fdata-sections
BENCH_SOURCES := $(filter-out %/model_driver.c %/implementation.c tools/bench/peer_%,$(wildcard tools/bench/*.c))
BENCH_LINK :=

ifeq ($(ARCH),arm)
BENCH_SOURCES += tools/bench/probe_loops.S
BENCH_LINK += -static
# The peers that `make setup` unpacked. A board has its own.
BENCH_ROOTS := $(if $(ON_BOARD),,$(wildcard build/armhf-*/usr))
BENCH_FLAGS += $(foreach root,$(BENCH_ROOTS),-isystem $(root)/include -isystem $(root)/include/arm-linux-gnueabihf)
BENCH_LINK += $(BENCH_ROOTS:%=-L%/lib/arm-linux-gnueabihf)
endif

BENCH_OBJECTS := $(patsubst tools/bench/%,$(BENCH_OUT)/%.o,$(basename $(BENCH_SOURCES)))
BENCH_HEADERS := $(wildcard tools/bench/*.h include/*.h) glue/core/backend.h
bench_replace_if_changed = if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

ifeq ($(ARCH)$(ON_BOARD),arm)
bench-program: MODELLED = none
ifneq ($(filter bench bench-full bench-manual,$(MAKECMDGOALS)),)
$(error this machine cannot time ARM code: leave out ARCH=arm for the model, or `make board-kit` for a board)
endif
endif

.PHONY: bench bench-full bench-manual board-kit
ifneq ($(ON_BOARD),)
bench: $(OUT)/qkern-bench
	@$< $(BENCH)
else
bench:
	+@$(BENCHMARK) time --build '$(BUILD)' $(BENCH)
	+@$(if $(BENCH),:,$(BENCHMARK) hashstream --build '$(BUILD)' --native)
endif

bench-full:
	+@$(BENCHMARK) full --build '$(BUILD)' $(BENCH)

bench-manual:
	+@$(BENCHMARK) manual --build '$(BUILD)' $(BENCH)
	@ARM_CC='$(ARM_CC)' $(BENCHMARK) kernels

board-kit:
	+@$(MAKE_ARM) -s $(BUILD)/arm/qkern-bench
	@echo 'Copy $(BUILD)/arm/qkern-bench to the board and run it. docs/board.md has the rest.'

# What tools/benchmark asks of make.
.PHONY: bench-program bench-for-arm bench-arm-obstacle
bench-program: $(OUT)/qkern-bench
	@echo $<
bench-for-arm:
	+@$(MAKE_ARM) $(BENCH_GOALS)
bench-arm-obstacle:
	@$(if $(ON_BOARD),echo 'this is ARM itself',command -v $(firstword $(ARM_CC)) >/dev/null || \
		echo 'the compiler $(firstword $(ARM_CC)) is missing')

$(BENCH_OUT)/%.o: tools/bench/%.c $(BENCH_HEADERS) $(OUT)/options
	@mkdir -p $(@D)
	$(COMPILE) $(BENCH_FLAGS) -c $< -o $@

$(BENCH_OUT)/%.o: tools/bench/%.S $(BENCH_HEADERS) $(OUT)/options
	@mkdir -p $(@D)
	$(CC) $(filter --target=%,$(CFLAGS)) -c $< -o $@

$(BENCH_OUT)/peers: FORCE
	@mkdir -p $(@D)
	@tools/bench/find-peers '$(PEERS)' $(COMPILE) $(BENCH_FLAGS) $(BENCH_LINK) $(LDFLAGS) >$@.new
	@$(bench_replace_if_changed)

# The examples of SLH-DSA as C arrays: $(call bench_array,FIELD,NAME,SUFFIX OF THE FILE)
bench_array = echo "const uint8_t example_$${set}_$2[] = {"; \
	sed -n '/ msg=616263 /{ s/.*$1=\([0-9a-f]*\).*/\1/; s/../0x&,/gp; q; }' \
	test/vectors/drawn/slhdsa_$${set}$3.txt; echo '};'
$(BENCH_OUT)/slhdsa_example.o: $(BENCH_OUT)/slhdsa_example.inc
$(BENCH_OUT)/slhdsa_example.inc: $(wildcard test/vectors/drawn/slhdsa_*.txt)
	@mkdir -p $(@D)
	@for set in 128s 128f; do $(call bench_array,sk,secret,); $(call bench_array,sig,signature,_verify); done >$@

$(BENCH_OUT)/built_in.o: $(BENCH_OUT)/facts.inc
$(BENCH_OUT)/facts.inc: export BUILT_FLAGS = $(CFLAGS)
$(BENCH_OUT)/facts.inc: FORCE
	@mkdir -p $(@D)
	@printf '#define BUILT_%s "%s"\n' ARCH $(ARCH) FLAGS "$$(printf %s "$$BUILT_FLAGS" | tr -d '"\\')" COMMIT \
		"$$(test -e .git && git describe --always --dirty --exclude '*' 2>/dev/null || echo unknown)" >$@.new
	@$(bench_replace_if_changed)

$(OUT)/qkern-bench: tools/bench/implementation.c $(BENCH_OBJECTS) $(BENCH_OUT)/peers $(LIB) \
		$(wildcard tools/bench/peer_*.c)
	$(COMPILE) $(BENCH_FLAGS) $< $(BENCH_OBJECTS) $$(cat $(BENCH_OUT)/peers) $(LIB) $(BENCH_LINK) $(LDFLAGS) -o $@

ifeq ($(ARCH),arm)
# The model's figures for the kit. A board is too slow for the model, and takes them from the manual.
# MODELLED=none leaves them out.
MODELLED ?= $(if $(ON_BOARD),manual,model)
$(BENCH_OUT)/built_in.o: $(BENCH_OUT)/modelled.inc
$(BENCH_OUT)/modelled.inc: $(LIB) $(BENCH_OUT)/peers $(filter-out %/built_in.o,$(BENCH_OBJECTS)) FORCE
	+@if [ $(MODELLED) != none ] && command -v $(PYTHON) >/dev/null; then \
		$(BENCHMARK) kit-figures --build '$(BUILD)' --source $(MODELLED); fi >$@.new
	@$(bench_replace_if_changed)

# A program for the model, named A+B+... after the functions that it keeps. It holds nothing else, so its hash
# changes only with the code that it runs.
$(BENCH_OUT)/model/%: $(addprefix $(BENCH_OUT)/,model_driver.o job.o primitives.o signers.o slhdsa_example.o \
		probe_loops.o peers) $(LIB) tools/bench/peer_openssl.c
	@mkdir -p $(@D)
	$(COMPILE) $(BENCH_FLAGS) $(filter %.o,$^) $(if $(findstring openssl,$*),$$(grep openssl $(BENCH_OUT)/peers)) $(LIB) \
		$(addprefix -u ,model_prepare model_take_digest $(subst +, ,$*)) \
		-Wl,--gc-sections,--strip-debug,--build-id=none $(BENCH_LINK) -o $@
.SECONDARY: $(BENCH_OUT)/model_driver.o $(BENCH_OBJECTS)
endif
