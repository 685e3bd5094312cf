# The checks of each kernel alone, which docs/promises.md describes. They are a part of `make check`.
#
# make check-kernels [KERNELS='arm/chacha_neon.s ...']        only these checks, on all .s files or on those named

ALL_KERNELS := $(wildcard amd64/*.s arm/*.s)
KERNELS := $(ALL_KERNELS)
KERNEL_TESTS := $(OUT)/test/kernels
CHECKED := $(filter $(ARCH)/%,$(KERNELS))

ifneq ($(ARCH),generic)
TEST_PROGRAMS += $(KERNEL_TESTS)/kernels
endif

# All but the kernels and their table, so that the tests in Python can link other ones.
$(KERNEL_TESTS)/checker.a: $(patsubst %.c,$(OUT)/%.o,$(wildcard test/kernels/*.c ref/*.c)) $(KERNEL_TESTS)/$(ARCH).o
	@rm -f $@
	$(AR) rcs $@ $^

$(KERNEL_TESTS)/table.c: FORCE
	@mkdir -p $(@D)
	@awk -f tools/kernelfile/contracts.awk $(CHECKED) >$(@D)/contracts </dev/null
	@awk -f test/kernels/table.awk $(@D)/contracts >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(KERNEL_TESTS)/table.o: $(KERNEL_TESTS)/table.c test/kernels/kernel.h $(wildcard ref/*.h) $(OUT)/options
	$(COMPILE) $(addprefix -include ,$(wildcard ref/*.h)) -fPIC -c $< -o $@

$(KERNEL_TESTS)/kernels: $(KERNEL_TESTS)/table.o $(CHECKED:%.s=$(OUT)/%.o) $(KERNEL_TESTS)/checker.a
	$(CC) $(CFLAGS) $(if $(filter arm,$(ARCH)),-static) $(LDFLAGS) $^ -o $@

.PHONY: check-kernels run-kernels
run-kernels: $(KERNEL_TESTS)/kernels
	$(if $(filter arm-x86_64,$(ARCH)-$(shell uname -m)),qemu-arm -cpu cortex-a8) $<

check-kernels: export QK_BUILD = $(BUILD)
check-kernels: export QK_ARCHS = amd64 arm
check check-kernels: export QK_KERNELS = $(KERNELS)
check-kernels: export PYTHONPYCACHEPREFIX = $(abspath $(BUILD))/cache/python
check-kernels:
	$(foreach file,$(filter-out $(ALL_KERNELS),$(or $(KERNELS),KERNELS)),$(error $(file) names no .s file of a kernel))
	+@$(if $(and $(filter amd64,$(NATIVE_ARCH)),$(filter amd64/%,$(KERNELS))),$(MAKE) -s ARCH=amd64 run-kernels)
	+@$(if $(filter arm/%,$(KERNELS)),$(MAKE_ARM) -s run-kernels)
	$(PYTHON) -m pytest -q -rfE --tb=short test/kernels/test_kernel_*.py \
		-k '$(foreach target,amd64 arm,$(if $(filter $(target)/%,$(KERNELS)),,not $(target) and)) test'
