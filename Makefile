# make               the libraries, in build/<arch>/; ARCH is amd64, arm or generic (reference code only)
# make setup         install what the tests and the benchmark need
# make check         every test; VECTORS=DIR adds a folder of reference vectors
# make soak          random tests, for about SECONDS seconds
# make bench         cycle counts beside the peers
# make asm           translate kernels/ again; PRIMITIVE=chacha for one folder
# make supercop      the kernels as SUPERCOP implementation folders, in build/supercop/
# make install       under DESTDIR, PREFIX and LIBDIR; `make uninstall` undoes it
# make dist          build/qkern-VERSION.tar.gz
# make clean         remove what was built, but not what `make setup` fetched
#
# V=1 shows each command. Every core is used, unless -j or JOBS gives a number.

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:

# A -j on the command line wins over this one, and a make that another one calls shares its caller's jobs.
ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(or $(JOBS),$(shell { nproc || getconf _NPROCESSORS_ONLN; } 2>/dev/null),1)
endif

# A recipe line that begins with $(call step,VERB,WHAT) prints those two words in place of itself, and one that begins
# with $(Q) prints nothing.
ifeq ($(V),1)
Q :=
step =
else
Q := @
step = @$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,printf '  %-8s %s\n' '$1' '$(subst ','\'',$2)';)
endif

# These goals change what others find, or want the machine to themselves. Beside one, the goals run in order.
ifneq ($(and $(filter setup clean asm uninstall check soak bench bench-full bench-manual,$(MAKECMDGOALS)),\
	$(word 2,$(MAKECMDGOALS))),)

.PHONY: $(MAKECMDGOALS) in-order
$(MAKECMDGOALS): in-order
	@:
in-order:
	@for goal in $(MAKECMDGOALS); do $(MAKE) $$goal || exit; done

else

VERSION := $(shell sed -n 's/^.define QK_VERSION "\(.*\)"/\1/p' include/qkern.h)
SONAME := libqkern.so.0
BUILD ?= build
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
CFLAGS ?= -O2 -g
PYTHON ?= $(firstword $(wildcard .venv/bin/python) python3)
ARM_CC ?= arm-linux-gnueabihf-gcc
ARM_CFLAGS ?= -O2 -g

# The kernels are ELF, for the System V amd64 and little-endian ARM calling conventions.
arch_of = $(if $(filter x86_64-%linux-gnu x86_64-%musl x86_64-%linux,$1),amd64,$(if $(filter-out armeb%,$(and \
	$(findstring linux,$1),$(filter arm%hf armv7%,$1))),arm,generic))
NATIVE_ARCH := $(call arch_of,$(shell $(CC) -dumpmachine))
ARCH := $(NATIVE_ARCH)
ifeq ($(filter $(ARCH),amd64 arm generic),)
$(error ARCH is "$(ARCH)"; it must be amd64, arm or generic)
endif
ifeq ($(ARCH)$(filter arm,$(NATIVE_ARCH)),arm)
ifneq ($(origin CC),command line)
CC := $(ARM_CC)
endif
endif

# For a recipe that needs the ARM build, whatever this one is: +$(MAKE_ARM) GOAL
MAKE_ARM = $(MAKE) ARCH=arm $(if $(filter arm,$(NATIVE_ARCH)),,CC='$(ARM_CC)' CFLAGS='$(ARM_CFLAGS)' LDFLAGS=)

# The shared library takes an ELF linker's options, so other systems get the static one alone.
ELF := $(filter __ELF__,$(shell $(CC) $(CFLAGS) -dM -E -x c /dev/null 2>/dev/null))

OUT := $(BUILD)/$(ARCH)
LIB := $(OUT)/libqkern.a
ASSEMBLY := $(wildcard $(ARCH)/*.s)
OBJECTS := $(patsubst %.c,$(OUT)/%.o,$(filter-out glue/nacl/%,$(wildcard ref/*.c glue/*/*.c))) $(ASSEMBLY:%.s=$(OUT)/%.o)

ARCH_FLAGS_amd64 := -fcf-protection
ARCH_FLAGS_arm := -mtune=cortex-a8
ARCH_FLAGS_generic := -DQK_GENERIC
COMPILE = $(CC) -std=c99 -Wall -Wextra -I. -Iinclude $(ARCH_FLAGS_$(ARCH)) $(CPPFLAGS) $(CFLAGS)

.PHONY: all asm setup install uninstall dist clean FORCE
all: $(LIB) $(if $(ELF),$(OUT)/libqkern.so)

# Rewritten only when the compiler or its options change, which then rebuilds everything.
$(OUT)/options: export OPTIONS = $(COMPILE) $(LDFLAGS) $(OBJECTS)
$(OUT)/options: FORCE
	@mkdir -p $(@D)
	@echo "$$OPTIONS" | cmp -s - $@ || echo "$$OPTIONS" >$@

$(OUT)/%.o: %.c $(OUT)/options
	@mkdir -p $(@D)
	$(call step,CC,$<) $(COMPILE) -fPIC -MMD -MP -c $< -o $@

$(OUT)/%.o: %.s $(OUT)/options
	@mkdir -p $(@D)
	$(call step,AS,$<) $(CC) $(filter --target=%,$(CFLAGS)) $(ASFLAGS) -c $< -o $@

$(LIB): $(OBJECTS)
	@rm -f $@
	$(call step,AR,$@) $(AR) rcs $@ $^

# The shared library exports what the public headers declare, and nothing else.
$(OUT)/exports.map: $(wildcard include/*.h)
	@mkdir -p $(@D)
	@{ echo '{ global:'; sed -n 's/^[a-z][a-z0-9_ ]*[ *]\([a-z0-9_]*\)(.*/\1;/p' $^; echo 'local: *; };'; } >$@

# -z now, because binding a symbol at its first call would save registers with secrets on the stack.
$(OUT)/libqkern.so: $(OBJECTS) $(OUT)/exports.map
	$(call step,LINK,$@) $(CC) $(CFLAGS) -shared -Wl,-z,now,-soname,$(SONAME),--version-script,$(@D)/exports.map \
		$(LDFLAGS) $(OBJECTS) -o $@
	@ln -sf libqkern.so $(OUT)/$(SONAME)

# kernels/P/X.q gives arm/P_X.s if X begins with "neon", and otherwise amd64/P_X.s.
PRIMITIVE := *
TRANSLATIONS := $(addprefix translate/,$(wildcard kernels/$(PRIMITIVE)/*.q))
target_of = $(if $(filter neon%,$(notdir $1)),arm,amd64)
.PHONY: $(TRANSLATIONS)
asm: $(TRANSLATIONS)
	$(if $^,,$(error there is no kernels/$(PRIMITIVE)/*.q))
$(TRANSLATIONS): translate/kernels/%.q:
	@mkdir -p $(call target_of,$*)
	$(call step,QHASM,kernels/$*.q) $(PYTHON) -B -m qhasm --target $(call target_of,$*) --constant-time kernels/$*.q \
		-o $(call target_of,$*)/$(subst /,_,$*).s

setup:
	@tools/setup

HEADERS := $(wildcard include/*.h)
SHARED_FILE := libqkern.so.$(VERSION)
ifneq ($(filter install uninstall,$(MAKECMDGOALS)),)
$(foreach name,PREFIX LIBDIR,$(if $(filter-out /%,$(firstword $($(name)))),\
	$(error $(name) is "$($(name))"; it must be an absolute path)))
endif

install: all
	umask 022 && mkdir -p '$(DESTDIR)$(PREFIX)/include' '$(DESTDIR)$(LIBDIR)/pkgconfig'
	install -m 644 $(HEADERS) '$(DESTDIR)$(PREFIX)/include'
	install -m 644 $(LIB) '$(DESTDIR)$(LIBDIR)'
ifneq ($(ELF),)
	install -m 755 $(OUT)/libqkern.so '$(DESTDIR)$(LIBDIR)/$(SHARED_FILE)'
	ln -sf $(SHARED_FILE) '$(DESTDIR)$(LIBDIR)/$(SONAME)'
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libqkern.so'
endif
	printf '%s\n' 'prefix=$(PREFIX)' 'libdir=$(LIBDIR)' 'includedir=$${prefix}/include' '' 'Name: qkern' \
		'Description: Hand-scheduled cryptographic kernels' 'Version: $(VERSION)' 'Cflags: -I$${includedir}' \
		'Libs: -L$${libdir} -lqkern' | sed -e 's|^libdir=$(PREFIX)/|libdir=$${prefix}/|' -e '/^[a-z]*=/s/ /\\ /g' \
		>'$(DESTDIR)$(LIBDIR)/pkgconfig/qkern.pc'
	chmod 644 '$(DESTDIR)$(LIBDIR)/pkgconfig/qkern.pc'

uninstall:
	rm -f $(foreach file,$(HEADERS),'$(DESTDIR)$(PREFIX)/$(file)') $(foreach file,libqkern.a libqkern.so $(SONAME) \
		$(SHARED_FILE) pkgconfig/qkern.pc,'$(DESTDIR)$(LIBDIR)/$(file)')

# A clone packs the files that git tracks, and an unpacked archive packs itself again, to the same bytes.
ARCHIVE := $(BUILD)/qkern-$(VERSION).tar
dist:
	@mkdir -p $(BUILD)
	@if test -e .git; then git ls-files; else find . \( -path ./build -o -samefile $(BUILD) -o -name .venv \
		-o -name __pycache__ \) -prune -o -type f -printf '%P\n'; fi >$(ARCHIVE).list
	@time=$${SOURCE_DATE_EPOCH:-$$(if test -e .git; then git log -1 --format=%ct; else date -r Makefile +%s; fi)} && \
		LC_ALL=C sort $(ARCHIVE).list | tar -cf $(ARCHIVE) --format=ustar --owner=0 --group=0 --numeric-owner \
		--mode=u+w,go-w,a+rX --mtime=@$$time --transform='s|^|qkern-$(VERSION)/|' -T -; \
		status=$$?; rm $(ARCHIVE).list; test $$status = 0 || { rm -f $(ARCHIVE); exit $$status; }
	@gzip -9nf $(ARCHIVE)
	@echo $(ARCHIVE).gz

clean:
	rm -rf $(addprefix $(or $(BUILD),$(error BUILD is empty))/,amd64 arm generic cache check supercop)

-include tools/bench/bench.mk test/kernels/kernels.mk
-include glue/nacl/nacl.mk tools/export/supercop/supercop.mk
-include test/check.mk
-include $(wildcard $(OUT)/*/*.d $(OUT)/*/*/*.d)

endif
