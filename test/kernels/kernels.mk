# The checks of each kernel alone, which docs/promises.md describes. They are a part of `make check`.
#
# make check-kernels [KERNELS='arm/chacha_neon.s ...']        only these checks, on all .s files or on those named
# make prove [KERNELS=...]                                    the proofs of docs/proofs.md

KERNEL_ARCHS := amd64 arm arm64
ALL_KERNELS := $(wildcard $(KERNEL_ARCHS:=/*.s))
KERNELS := $(ALL_KERNELS)
KERNEL_TESTS := $(OUT)/test/kernels
CHECKED := $(filter $(ARCH)/%,$(KERNELS))
KERNEL_CHECKER := $(if $(filter $(KERNEL_ARCHS),$(ARCH)),$(KERNEL_TESTS)/kernels)

# All but the kernels and their table, so that the tests in Python can link other ones.
$(KERNEL_TESTS)/checker.a: $(patsubst %.c,$(OUT)/%.o,$(wildcard test/kernels/*.c ref/*.c)) $(KERNEL_TESTS)/$(ARCH).o
	@rm -f $@
	$(call step,AR,$@) $(AR) rcs $@ $^

$(KERNEL_TESTS)/table.c: FORCE
	@mkdir -p $(@D)
	@awk -f tools/kernelfile/contracts.awk $(CHECKED) >$(@D)/contracts </dev/null
	@awk -f test/kernels/table.awk $(@D)/contracts >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(KERNEL_TESTS)/table.o: $(KERNEL_TESTS)/table.c test/kernels/kernel.h $(wildcard ref/*.h) $(OUT)/options
	$(call step,CC,$<) $(COMPILE) $(addprefix -include ,$(wildcard ref/*.h)) -fPIC -c $< -o $@

$(KERNEL_TESTS)/kernels: $(KERNEL_TESTS)/table.o $(CHECKED:%.s=$(OUT)/%.o) $(KERNEL_TESTS)/checker.a
	$(call step,LINK,$@) $(CC) $(CFLAGS) $(STATIC_TESTS) $(LDFLAGS) $^ -o $@

.PHONY: check-kernels kernel-checker run-kernels known-kernels
known-kernels:
	$(foreach file,$(filter-out $(ALL_KERNELS),$(or $(KERNELS),KERNELS)),$(error $(file) names no .s file of a kernel))
kernel-checker: known-kernels $(KERNEL_CHECKER)
	@:

CHECKED_ARCHS = $(foreach arch,$(TEST_ARCHS),$(if $(filter $(arch)/%,$(KERNELS)),$(arch)))
check check-kernels run-kernels: export QK_KERNELS = $(KERNELS)
check-kernels: export QK_ARCHS = $(CHECKED_ARCHS)
check-kernels: export QK_LONG = 1
check-kernels: known-kernels
	+@$(foreach arch,$(CHECKED_ARCHS),$(call make_in,$(arch)) -s kernel-checker &&) :
	@test/run kernels $(PYTEST)

# Only the checks in C, and only for ARCH.
run-kernels: export QK_ARCHS = $(ARCH)
run-kernels: kernel-checker
	@test/run checker

.PHONY: prove
prove: known-kernels
	@tools/prove --stamps $(BUILD)/cache/proofs $(KERNELS)
