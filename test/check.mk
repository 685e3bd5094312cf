# `make check`, `make check-vectors` and `make soak`. This file builds the test programs, and test/run runs them.

SECONDS := 60
TESTS := $(OUT)/test/library
EXAMPLES := $(patsubst %.c,$(OUT)/%,$(wildcard docs/examples/*.c))
STATIC_TESTS := $(if $(filter arm arm64,$(ARCH)),-static)
LINK_TEST = $(call step,LINK,$@) $(CC) $(CFLAGS) $(STATIC_TESTS) $(LDFLAGS) $(filter %.o,$^) $(LIB) $(LDLIBS) -o $@

# This target, and those that have a cross compiler here.
if_present = $(if $(shell command -v $(firstword $2)),$1)
CROSS_ARCHS = $(filter-out $(ARCH),$(call if_present,arm,$(ARM_CC)) $(call if_present,arm64,$(ARM64_CC)))
TEST_ARCHS = $(ARCH) $(CROSS_ARCHS)
make_in = $(if $(filter $(ARCH),$1),$(MAKE),$(if $(filter arm,$1),$(MAKE_ARM),$(MAKE_ARM64)))

$(TESTS)/api: $(TESTS)/main.o $(patsubst %.c,$(OUT)/%.o,$(wildcard test/library/api_*.c))
$(TESTS)/vectors: $(patsubst %.c,$(OUT)/%.o,$(wildcard test/library/vector_*.c))
$(TESTS)/threads: LDLIBS += -pthread
$(TESTS)/soak: LDLIBS += -lsodium -pthread
$(addprefix $(TESTS)/,vectors secrets threads residue residue_curves residue_slhdsa residue_xmss soak): %: %.o
$(addprefix $(TESTS)/,api vectors secrets threads residue residue_curves residue_slhdsa residue_xmss soak): \
		$(TESTS)/harness.o $(TESTS)/families.o $(LIB)
	$(LINK_TEST)
$(EXAMPLES): %: %.o $(LIB)
	$(LINK_TEST)

ifneq ($(and $(filter arm,$(ARCH)),$(wildcard build/armhf-libsodium)),)
$(TESTS)/soak.o: private CPPFLAGS += -isystem build/armhf-libsodium/usr/include
$(TESTS)/soak: LDLIBS += -Lbuild/armhf-libsodium/usr/lib/arm-linux-gnueabihf
endif
ifneq ($(and $(filter arm64,$(ARCH)),$(wildcard build/arm64-libsodium)),)
$(TESTS)/soak.o: private CPPFLAGS += -isystem build/arm64-libsodium/usr/include
$(TESTS)/soak: LDLIBS += -Lbuild/arm64-libsodium/usr/lib/aarch64-linux-gnu
endif

.PHONY: check check-vectors soak test-programs vector-program checker-programs soak-program
test-programs: all $(TESTS)/api $(TESTS)/vectors $(EXAMPLES) $(KERNEL_CHECKER)
	@:
vector-program: $(TESTS)/vectors
	@:
checker-programs: $(addprefix $(TESTS)/,threads residue residue_curves residue_slhdsa residue_xmss soak \
	$(if $(filter amd64,$(ARCH)),secrets))
soak-program: $(TESTS)/soak $(TESTS)/vectors $(KERNEL_CHECKER)

CROSS_GOALS := $(foreach arch,arm arm64,$(arch)-test-programs $(arch)-soak-program)
.PHONY: $(CROSS_GOALS)
$(CROSS_GOALS): arch = $(firstword $(subst -, ,$@))
$(CROSS_GOALS):
	+@$(if $(filter $(arch),$(CROSS_ARCHS)),$(call make_in,$(arch)) $(@:$(arch)-%=%),:)

RUN_GOALS := check check-vectors soak check-kernels run-kernels
$(RUN_GOALS): export QK_BUILD = $(BUILD)
$(RUN_GOALS): export QK_PYTHON = $(PYTHON)
$(RUN_GOALS): export QK_VERBOSE = $(filter 1,$(V))
$(RUN_GOALS): export QK_JOBS = $(patsubst -j%,%,$(lastword $(filter -j%,$(MAKEFLAGS))))
check soak: export QK_ARCHS = $(TEST_ARCHS)
check check-vectors: export QK_VECTORS := $(value VECTORS)
check check-vectors soak: export QK_LONG = $(filter 1,$(LONG))
check: test-programs arm-test-programs arm64-test-programs
	@test/run check $(PYTEST)
VECTOR_ARCHS = $(if $(filter command line,$(origin ARCH)),$(ARCH),$(TEST_ARCHS))
check-vectors: export QK_ARCHS = $(VECTOR_ARCHS)
check-vectors:
	+@$(foreach arch,$(VECTOR_ARCHS),$(call make_in,$(arch)) vector-program &&) :
	@test/run vectors
soak: soak-program arm-soak-program arm64-soak-program
	@test/run soak '$(SECONDS)'
