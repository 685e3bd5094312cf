# `make check` and `make soak`. This file builds the test programs, and test/run runs them.
#
# A program in TEST_PROGRAMS is built for each target and run without arguments, under qemu if need be. Each line of
# its output that begins with "ok", "FAIL" or "skip" counts as one test.

SECONDS := 60
TESTS := $(OUT)/test/library
EXAMPLES := $(patsubst %.c,$(OUT)/%,$(wildcard docs/examples/*.c))
LINK_TEST = $(CC) $(CFLAGS) $(if $(filter arm,$(ARCH)),-static) $(LDFLAGS) $(filter %.o,$^) $(LIB) $(LDLIBS) -o $@
CAN_BUILD_ARM = $(and $(filter-out arm,$(ARCH)),$(shell command -v $(firstword $(ARM_CC))))

$(TESTS)/api: $(TESTS)/main.o $(patsubst %.c,$(OUT)/%.o,$(wildcard test/library/api_*.c))
$(TESTS)/vectors: $(TESTS)/vector_sets.o $(TESTS)/vector_curves.o $(TESTS)/vector_slhdsa.o $(TESTS)/vector_sthash.o
$(TESTS)/threads: LDLIBS += -pthread
$(TESTS)/residue $(TESTS)/residue_curves $(TESTS)/residue_slhdsa: LDLIBS += -Wl,-z,now
$(TESTS)/soak: LDLIBS += -lsodium -pthread
$(addprefix $(TESTS)/,vectors secrets threads residue residue_curves residue_slhdsa soak): %: %.o
$(addprefix $(TESTS)/,api vectors secrets threads residue residue_curves residue_slhdsa soak): \
		$(TESTS)/harness.o $(TESTS)/families.o $(LIB)
	$(LINK_TEST)
$(EXAMPLES): %: %.o $(LIB)
	$(LINK_TEST)

ifneq ($(and $(filter arm,$(ARCH)),$(wildcard build/armhf-libsodium)),)
$(TESTS)/soak.o: private CPPFLAGS += -isystem build/armhf-libsodium/usr/include
$(TESTS)/soak: LDLIBS += -Lbuild/armhf-libsodium/usr/lib/arm-linux-gnueabihf
endif

.PHONY: check soak test-programs checker-programs arm-test-programs soak-program arm-soak-program
test-programs: all $(TESTS)/api $(TESTS)/vectors $(EXAMPLES) $(TEST_PROGRAMS)
	@echo $(TEST_PROGRAMS) >$(OUT)/test/programs
checker-programs: $(addprefix $(TESTS)/,threads residue residue_curves residue_slhdsa soak \
	$(if $(filter amd64,$(ARCH)),secrets))
soak-program: $(TESTS)/soak $(TESTS)/vectors
arm-test-programs arm-soak-program: arm-%:
	+@$(if $(CAN_BUILD_ARM),$(MAKE_ARM) $*,:)

check soak: export QK_BUILD = $(BUILD)
check soak: export QK_ARCHS = $(ARCH) $(if $(CAN_BUILD_ARM),arm)
check soak: export QK_PYTHON = $(PYTHON)
check: export QK_VECTORS = $(VECTORS)
check: test-programs arm-test-programs
	@test/run check $(PYTEST)
soak: soak-program arm-soak-program
	@test/run soak '$(SECONDS)'
