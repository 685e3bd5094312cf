# The benchmark; docs/benchmark.md explains it.
#
# make bench         one screen of figures; BENCH='...' passes options and primitives to tools/benchmark
# make bench-full    every length, saved and drawn under $(BUILD)/bench/
# make board-kit     $(BUILD)/arm/qkern-bench, one static file for a board; ARCH=arm64 for a 64-bit one
#                    both take EXTRA='mine.s ...', kernels of your own, and C files with their twins
# make bench-model   renew the modelled figures in docs/figures/, and the pages
# make bench-core    add or renew this machine's core there; NAME='Zen 5' names it
# make bench-manual  both

PEERS ?= openssl openssl4 libsodium libgcrypt botan $(if $(filter amd64,$(ARCH)),ipsecmb crates)
BENCHMARK = MAKE='$(MAKE)' $(PYTHON) -B tools/benchmark
ON_ARM := $(filter arm% aarch64,$(shell uname -m))
ON_BOARD := $(and $(filter arm,$(NATIVE_ARCH)),$(ON_ARM))
BENCH_CROSS := $(filter-out $(if $(ON_ARM),$(NATIVE_ARCH)),$(filter arm arm64,$(ARCH)))
BENCH_OUT := $(OUT)/bench
BENCH_FLAGS := -Itools/bench -I$(BENCH_OUT) -ffunction-sections -fdata-sections
BENCH_CASES := $(filter-out %/model_driver.c,$(wildcard tools/bench/cases/*.c)) \
	$(if $(filter arm,$(ARCH)),tools/bench/cases/probe_loops.S)
BENCH_LINK := $(if $(filter arm arm64,$(ARCH)),-static)
# Built on demand, unless it is given.
CRATE_PEERS ?= $(BUILD)/crates/release/libcrate_peers.a

# The peers that `make setup` unpacked. A board has its own.
ifneq ($(BENCH_CROSS),)
BENCH_ROOTS := $(wildcard build/$(ARCH:arm=armhf)-*/usr)
BENCH_TRIPLE := $(if $(filter arm,$(ARCH)),arm-linux-gnueabihf,aarch64-linux-gnu)
BENCH_FLAGS += $(foreach root,$(BENCH_ROOTS),-isystem $(root)/include -isystem $(root)/include/$(BENCH_TRIPLE))
BENCH_LINK += $(BENCH_ROOTS:%=-L%/lib/$(BENCH_TRIPLE))
ifneq ($(filter bench bench-full bench-core bench-manual,$(MAKECMDGOALS)),)
$(error this machine cannot time ARM code: leave out ARCH=$(ARCH) for the models, or `make board-kit` for a board)
endif
endif

# Two files differ from program to program, and are compiled as it is linked.
BENCH_VARYING := tools/bench/program/implementation.c tools/bench/program/built_in.c
bench_objects = $(patsubst tools/bench/%,$(BENCH_OUT)/%.o,$(basename $1))
BENCH_OBJECTS := $(call bench_objects,$(BENCH_CASES) $(filter-out $(BENCH_VARYING),$(wildcard tools/bench/program/*.c))) \
	$(BENCH_OUT)/kernels.o
BENCH_HEADERS := $(wildcard tools/bench/*/*.h include/*.h glue/core/*.h glue/core/*.def)
bench_replace_if_changed = if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

.PHONY: bench bench-full bench-model bench-core bench-manual board-kit
ifneq ($(ON_BOARD),)
bench: $(OUT)/qkern-bench
	$(Q)$< $(BENCH)
	$(if $(EXTRA),$(Q)$< --kernels $$(sed -n 's/^\t.globl //p' $(filter-out %.c,$(EXTRA))))
else
bench:
	+$(Q)$(BENCHMARK) time --build '$(BUILD)' $(EXTRA:%=--extra=%) $(or $(BENCH),--summary)
endif

# NAME counts only on the command line: some systems keep the host's name in that variable.
bench-core bench-manual: export BENCH_NAME = $(if $(filter command line,$(origin NAME)),$(value NAME))
bench-full:
	+$(Q)$(BENCHMARK) full --build '$(BUILD)' $(BENCH)
bench-model:
	+$(Q)$(BENCHMARK) renew --build '$(BUILD)' $(BENCH)
bench-core:
	+$(Q)$(BENCHMARK) record --build '$(BUILD)' --name="$$BENCH_NAME" $(BENCH)
bench-manual:
	+$(Q)$(BENCHMARK) manual --build '$(BUILD)' --name="$$BENCH_NAME" $(BENCH)

KIT_ARCH := $(if $(filter arm64,$(ARCH)),arm64,arm)
board-kit:
	+@$(MAKE) -s bench-for-$(KIT_ARCH) BENCH_GOALS=$(BUILD)/$(KIT_ARCH)/qkern-bench FOR_A_KIT=1
	@test -s $(BUILD)/$(KIT_ARCH)/bench/peers || \
		echo 'WARNING: this kit has no peers to compare with. `make setup` fetches them.' >&2
	@echo 'Copy $(BUILD)/$(KIT_ARCH)/qkern-bench to the board and run it. docs/board.md has the rest.'

# What tools/benchmark asks of make.
.PHONY: bench-program bench-for-arm bench-for-arm64 bench-obstacle-arm bench-obstacle-arm64 bench-compilers
bench_missing = command -v $(firstword $1) >/dev/null || echo 'the compiler $(firstword $1) is missing'
BENCH_ARM64_CC = $(if $(filter arm64,$(NATIVE_ARCH)),$(CC),$(ARM64_CC))
bench-program:
	@$(if $(and $(filter crates,$(PEERS)),$(filter file,$(origin CRATE_PEERS))),\
		tools/bench/peers/crates/build $(BUILD)/crates,:)
	+@$(MAKE) $(OUT)/qkern-bench
	@echo $(OUT)/qkern-bench
bench-for-arm:
	+@$(MAKE_ARM) $(BENCH_GOALS)
bench-for-arm64:
	+@$(MAKE_ARM64) $(BENCH_GOALS)
bench-obstacle-arm:
	@$(if $(ON_BOARD),echo 'this is ARM itself',$(call bench_missing,$(ARM_CC)))
bench-obstacle-arm64:
	@$(call bench_missing,$(BENCH_ARM64_CC))
bench-compilers:
	@printf '%s\n' 'arm $(ARM_CC)' 'arm64 $(BENCH_ARM64_CC)' \
		'amd64 $(if $(filter amd64,$(NATIVE_ARCH)),$(CC),x86_64-linux-gnu-gcc)'

$(BENCH_OUT)/%.o: tools/bench/%.c $(BENCH_HEADERS) $(OUT)/options
	@mkdir -p $(@D)
	$(call step,CC,$<) $(COMPILE) $(BENCH_FLAGS) -c $< -o $@

$(BENCH_OUT)/%.o: tools/bench/%.S $(BENCH_HEADERS) $(OUT)/options
	@mkdir -p $(@D)
	$(call step,AS,$<) $(CC) $(filter --target=%,$(CFLAGS)) -c $< -o $@

$(BENCH_OUT)/peers: FORCE
	@mkdir -p $(@D)
	@CRATE_PEERS=$(CRATE_PEERS) tools/bench/peers/find-peers '$(PEERS)' $(COMPILE) $(BENCH_FLAGS) $(BENCH_LINK) \
		$(LDFLAGS) >$@.new
	@$(bench_replace_if_changed)

# Every kernel of this target, and those of EXTRA, callable from their contracts. Without Python there are none.
$(BENCH_OUT)/kernel_table.c: FORCE
	@mkdir -p $(@D)
	@if command -v $(PYTHON) >/dev/null || test -n '$(EXTRA)'; then \
		$(BENCHMARK) kernel-table --arch $(ARCH) $(EXTRA:%=--extra=%) $(if $(FOR_A_KIT),--strict); \
	else printf '%s\n' '#include "cases/kernels.h"' 'const struct kernel kernels[1];'; fi >$@.new
	@$(bench_replace_if_changed)
$(BENCH_OUT)/kernels.o: $(BENCH_OUT)/kernel_table.c $(wildcard $(EXTRA)) $(BENCH_HEADERS) $(OUT)/options
	$(call step,CC,$< $(EXTRA)) $(COMPILE) $(BENCH_FLAGS) -r -nostdlib $< $$(sed -n 's|^// link: ||p' $<) -o $@

# The examples of SLH-DSA and XMSS as C arrays: $(call bench_array,NAME,LINES OF THE FILE,FILE)
bench_array = echo "const uint8_t example_$1[] = {"; \
	sed -n '$2s/[0-9a-f][0-9a-f]/0x&,/gp' tools/bench/cases/$3.hex; echo '};'
$(BENCH_OUT)/cases/slhdsa_example.o: $(BENCH_OUT)/slhdsa_example.inc
$(BENCH_OUT)/slhdsa_example.inc: $(wildcard tools/bench/cases/slhdsa_*.hex)
	@mkdir -p $(@D)
	@for set in 128s 128f; do $(call bench_array,$${set}_secret,1,slhdsa_$$set); \
		$(call bench_array,$${set}_signature,1!,slhdsa_$$set); done >$@
$(BENCH_OUT)/cases/xmss_example.o: $(BENCH_OUT)/xmss_example.inc
$(BENCH_OUT)/xmss_example.inc: tools/bench/cases/xmss_10.hex
	@mkdir -p $(@D)
	@{ $(call bench_array,xmss_pub,1,xmss_10); $(call bench_array,xmss_signature,1!,xmss_10); } >$@

$(BENCH_OUT)/facts.inc: export BUILT_FLAGS = $(CFLAGS)
$(BENCH_OUT)/facts.inc: FORCE
	@mkdir -p $(@D)
	@printf '#define BUILT_%s "%s"\n' ARCH $(ARCH) FLAGS "$$(printf %s "$$BUILT_FLAGS" | tr -d '"\\')" COMMIT \
		"$$(test -e .git && git describe --always --dirty --exclude '*' 2>/dev/null || echo unknown)" >$@.new
	@$(bench_replace_if_changed)

BENCH_PROGRAM := $(BENCH_VARYING) $(BENCH_OBJECTS) $(BENCH_OUT)/facts.inc $(LIB)
bench_link = $(call step,LINK,$@) $(COMPILE) $(BENCH_FLAGS) $(BENCH_VARYING) $(BENCH_OBJECTS) $1 $(LIB) $(BENCH_LINK) \
	$(LDFLAGS) -o $@
$(OUT)/qkern-bench: $(BENCH_PROGRAM) $(BENCH_OUT)/peers $(wildcard tools/bench/peers/*.c $(CRATE_PEERS))
	$(call bench_link,$(if $(filter arm arm64,$(ARCH)),-DWITH_MODELLED) $$(cat $(BENCH_OUT)/peers))
$(BENCH_OUT)/bare: $(BENCH_PROGRAM)
	$(call bench_link,)

ifneq ($(filter arm arm64,$(ARCH)),)
# The kit's modelled figures: `manual` takes those of docs/figures/, `model` makes them afresh, `none` leaves them out.
MODELLED ?= $(if $(and $(BENCH_CROSS),$(shell $(PYTHON) -c 'import unicorn' 2>/dev/null && echo has)),model,manual)
$(OUT)/qkern-bench: $(BENCH_OUT)/modelled.inc
$(BENCH_OUT)/modelled.inc: $(if $(filter model,$(MODELLED)),$(BENCH_OUT)/bare $(BENCH_OUT)/peers) FORCE
	@mkdir -p $(@D)
	+@if [ $(MODELLED) != none ] && command -v $(PYTHON) >/dev/null; then \
		$(BENCHMARK) kit-figures --build '$(BUILD)' --arch $(ARCH) --source $(MODELLED) $(EXTRA:%=--extra=%); fi >$@.new
	@$(bench_replace_if_changed)

# Programs for the models. Each holds only the code that it runs, since figures are kept by its hash: model/A+B has
# qkern's functions A and B, and model-peer/NAME has that peer and nothing of qkern.
BENCH_DRIVER := $(call bench_objects,$(addprefix tools/bench/cases/,model_driver.c job.c signers.c))
bench_model_link = $(call step,LINK,$@) $(COMPILE) $(BENCH_FLAGS) $(filter %.o,$^) $1 \
	$(addprefix -u ,model_prepare model_take_digest $2) -Wl,--gc-sections,--strip-debug,--build-id=none $(BENCH_LINK) -o $@
$(BENCH_OUT)/model/%: $(BENCH_DRIVER) $(call bench_objects,$(BENCH_CASES)) $(BENCH_OUT)/kernels.o $(LIB)
	@mkdir -p $(@D)
	$(call bench_model_link,$(LIB),model_start_qkern $(subst +, ,$*))
$(BENCH_OUT)/model-peer/%: $(BENCH_DRIVER) $(BENCH_OUT)/peers tools/bench/peers/peer_%.c
	@mkdir -p $(@D)
	$(call bench_model_link,$$(grep peer_$*.c $(BENCH_OUT)/peers),model_start_peer model_peer_offers $*_peer)
.SECONDARY: $(BENCH_DRIVER) $(BENCH_OBJECTS)
endif
