# make               the libraries, in build/<arch>/; ARCH is amd64, arm, arm64 or generic (reference code only)
# make setup         install what the tests and the benchmark need; PLATFORMS=1 adds what check-platforms needs
# make check         every test; VECTORS=DIR adds a folder or a file of reference vectors
# make check-vectors only the reference vectors that VECTORS names
# make check-platforms    Wine, Mach-O, bare metal, CMake and Meson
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
SILENT = $(findstring s,$(firstword -$(MAKEFLAGS)))
ifeq ($(V),1)
Q :=
step =
else
Q := @
step = @$(if $(SILENT),,printf '  %-8s %s\n' '$1' '$(subst ','\'',$2)';)
endif

# These goals change what others find, or want the machine to themselves. Beside one, the goals run in order.
ifneq ($(and $(filter setup clean asm uninstall check check-platforms soak bench bench-full bench-manual,$(MAKECMDGOALS)),\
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
ARM64_CC ?= aarch64-linux-gnu-gcc
ARM64_CFLAGS ?= -O2 -g

ifneq ($(words $(BUILD))$(strip $(foreach sign,* ? [ ; & | < > ' " ` : %,$(findstring $(sign),$(BUILD)))),1)
$(error BUILD is "$(BUILD)"; it must be one path, with no space or wildcard in it)
endif

# The compiler's macros choose the kernels, by the rules of target.h.
PREPROCESS_TARGET = $(CC) $(CPPFLAGS) $(CFLAGS) -DQK_RESPELT -dM -E glue/core/target.h 2>/dev/null
ASK_COMPILER = $(filter QK_AMD64 QK_ARM QK_ARM64 QK_MACHO QK_COFF QK_NO_STACK_NOTES __ELF__ __unix__,\
	$(shell $(PREPROCESS_TARGET)))
KERNEL_MACRO = $(filter QK_AMD64 QK_ARM QK_ARM64,$(MACROS))
MACROS := $(ASK_COMPILER)
NATIVE_ARCH := $(or $(subst QK_ARM,arm,$(subst QK_ARM64,arm64,$(subst QK_AMD64,amd64,$(KERNEL_MACRO)))),generic)
ARCH := $(NATIVE_ARCH)
ifneq ($(words $(ARCH))$(filter-out amd64 arm arm64 generic,$(ARCH)),1)
$(error ARCH is "$(ARCH)"; it must be amd64, arm, arm64 or generic)
endif
ifneq ($(filter-out $(NATIVE_ARCH) amd64 generic,$(ARCH)),)
ifneq ($(origin CC),command line)
CC := $(if $(filter arm,$(ARCH)),$(ARM_CC),$(ARM64_CC))
MACROS := $(ASK_COMPILER)
endif
endif

# For a recipe that needs an ARM build, whatever this one is: +$(MAKE_ARM) GOAL
make_for = $(MAKE) ARCH=$1 $(if $(filter $1,$(NATIVE_ARCH)),,CC='$($2_CC)' CFLAGS='$($2_CFLAGS)' LDFLAGS=)
MAKE_ARM = $(call make_for,arm,ARM)
MAKE_ARM64 = $(call make_for,arm64,ARM64)

# The shared library takes an ELF linker's options and a system to load it. Others get the static one alone.
SHARED := $(and $(filter __ELF__,$(MACROS)),$(filter __unix__,$(MACROS)))

OUT := $(BUILD)/$(ARCH)
LIB := $(OUT)/libqkern.a
ASSEMBLY := $(wildcard $(ARCH)/*.s)

# For Apple's systems and Windows, Python respells the kernels.
FORMAT := $(if $(filter QK_MACHO,$(MACROS)),macho,$(if $(filter QK_COFF,$(MACROS)),coff))
ifneq ($(and $(FORMAT),$(ASSEMBLY)),)
ifeq ($(shell $(PYTHON) -B -c 'import qhasm.respell' >/dev/null 2>&1 && echo works),)
LACKING := the kernels for this system are made by Python 3.9 or later, and $(PYTHON) is not that; set PYTHON
$(warning WARNING: building the slow portable code, as $(LACKING))
ASSEMBLY :=
else
FORMAT_FLAGS := -DQK_RESPELT
endif
endif

# No two members of the archive have one name.
OBJECTS := $(patsubst %.c,$(OUT)/%_ref.o,$(wildcard ref/*.c)) \
	$(patsubst %.c,$(OUT)/%.o,$(filter-out glue/nacl/%,$(wildcard glue/*/*.c))) $(ASSEMBLY:%.s=$(OUT)/%.o)

ARCH_FLAGS_amd64 := $(if $(FORMAT),,-fcf-protection)
ARCH_FLAGS_arm := -mtune=cortex-a8
ARCH_FLAGS_arm64 := $(if $(FORMAT),,-mbranch-protection=standard)
ARCH_FLAGS_generic := -DQK_GENERIC
COMPILE = $(CC) -std=c99 -Wall -Wextra -I. -Iinclude $(ARCH_FLAGS_$(ARCH)) $(FORMAT_FLAGS) $(CPPFLAGS) $(CFLAGS)
COMPILE_OBJECT = $(COMPILE) $(if $(SHARED),-fPIC) $(OBJECT_FLAGS) -MMD -MP -c $< -o $@
# Of CFLAGS, the assembler gets what chooses a toolchain. Clang would warn of the rest.
ASSEMBLE = $(CC) $(subst -arch=,-arch ,$(filter --target=% --gcc-toolchain=% -B% -m64 -mabi=% -mlittle-endian -arch=% \
	-mmacos% -mios% -miphoneos%,$(subst -arch ,-arch=,$(subst -target ,--target=,$(strip $(CFLAGS)))))) $(ASFLAGS)
# Sections let a linker drop what is unused. On ARM, a file's few constants stay together, to share one address.
# Binding a call at its first use would save registers with secrets on the stack: see glue/core/binding.c.
LIBRARY_FLAGS := -ffunction-sections $(if $(filter arm,$(ARCH)),,-fdata-sections) \
	$(if $(SHARED),-fvisibility=default $(if $(filter amd64 arm64,$(NATIVE_ARCH)),-fno-plt))
$(OBJECTS): private OBJECT_FLAGS := $(LIBRARY_FLAGS)

VARIANTS = $(sort $(shell sed -n 's/^ *V.f, a, $(patsubst QK_%,%,$(KERNEL_MACRO)), \([a-z0-9_]*\),.*/\1/p' \
	glue/core/variants.h))
WHY_NONE = $(or $(LACKING),$(if $(filter generic,$(filter-out $(NATIVE_ARCH),$(ARCH))),ARCH is generic),\
	$(shell $(PREPROCESS_TARGET) | sed -n 's/^.define QK_WHY_NO_KERNELS "\(.*\)"/\1/p'),none is in $(ARCH)/)
KERNELS_LINE = $(if $(and $(ASSEMBLY),$(VARIANTS)),the $(ARCH) kernels: $(VARIANTS),no kernels: $(WHY_NONE))

.PHONY: all asm setup install uninstall dist clean FORCE
all: $(LIB) $(if $(SHARED),$(OUT)/libqkern.so)
	@$(if $(SILENT),:,echo '$(LIB) has $(subst ','\'',$(KERNELS_LINE))';)

# BUILD may be anywhere, so each folder that we make in it gets a mark, and only those are ever removed. All that is
# in build/ is ours.
MARK := .made-by-qkern
make_marked = for folder in $1; do test -e $$folder || { mkdir -p $$folder && : >$$folder/$(MARK); } || exit; done
remove_marked = for folder in $1; do if test '$(BUILD)' = build || test -e $$folder/$(MARK); then rm -rf $$folder; \
	elif test -e $$folder; then echo "$$folder stays, as make did not create it"; fi || exit; done

# Rewritten only when the compiler or its options change, which then rebuilds everything.
$(OUT)/options: export OPTIONS = $(COMPILE) $(LIBRARY_FLAGS) $(ASFLAGS) $(LDFLAGS) $(OBJECTS)
$(OUT)/options: FORCE
	@$(call make_marked,$(OUT) $(BUILD)/cache $(BUILD)/check)
	@echo "$$OPTIONS" | cmp -s - $@ || echo "$$OPTIONS" >$@

$(OUT)/%.o: %.c $(OUT)/options
	@mkdir -p $(@D)
	$(call step,CC,$<) $(COMPILE_OBJECT)

$(OUT)/ref/%_ref.o: ref/%.c $(OUT)/options
	@mkdir -p $(@D)
	$(call step,CC,$<) $(COMPILE_OBJECT)

$(OUT)/%.o: %.s $(OUT)/options $(if $(FORMAT),$(wildcard qhasm/respell/*.py))
	@mkdir -p $(@D)
ifneq ($(filter QK_NO_STACK_NOTES,$(MACROS)),)
	$(call step,AS,$<) sed /note.GNU-stack/d $< >$(@:.o=.s) && $(ASSEMBLE) -c $(@:.o=.s) -o $@
else ifeq ($(FORMAT),)
	$(call step,AS,$<) $(ASSEMBLE) -c $< -o $@
else
	$(call step,RESPELL,$<) $(PYTHON) -B -m qhasm.respell $(FORMAT) $< >$(@:.o=.s)
	$(call step,AS,$(@:.o=.s)) $(ASSEMBLE) -c $(@:.o=.s) -o $@
endif

$(LIB): $(OBJECTS)
	@rm -f $@
	$(call step,AR,$@) $(AR) rcs $@ $^

# The shared library exports what the public headers declare, and nothing else.
$(OUT)/exports.map: $(wildcard include/*.h) | $(OUT)/options
	@{ echo '{ global:'; sed -n 's/^[a-z][a-z0-9_ ]*[ *]\([a-z0-9_]*\)(.*/\1;/p' $^; echo 'local: *; };'; } >$@

# -z now, because binding a symbol at its first call would save registers with secrets on the stack.
$(OUT)/libqkern.so: $(OBJECTS) $(OUT)/exports.map
	$(call step,LINK,$@) $(CC) $(CFLAGS) -shared -Wl,-z,now,-soname,$(SONAME),--version-script,$(@D)/exports.map \
		$(LDFLAGS) $(OBJECTS) -o $@
	@ln -sf libqkern.so $(OUT)/$(SONAME)

# kernels/P/X.q, or kernels/P/TARGET_X.q, gives TARGET/P_X.s. Each source has a line that names its target.
# A source without one, as the first release allowed, is for arm if its name starts with neon, and else for amd64.
PRIMITIVE := *
TRANSLATIONS := $(addprefix translate/,$(wildcard kernels/$(PRIMITIVE)/*.q))
.PHONY: $(TRANSLATIONS)
asm: $(TRANSLATIONS)
	$(if $^,,$(error there is no kernels/$(PRIMITIVE)/*.q))
$(TRANSLATIONS): TARGET = $(or $(shell sed -n 's/^target  *\([a-z0-9]*\).*/\1/p' $<),$(if $(filter neon%,$(*F)),arm,amd64))
$(TRANSLATIONS): translate/kernels/%.q: kernels/%.q
	@mkdir -p $(TARGET)
	$(call step,QHASM,$<) $(PYTHON) -B -m qhasm --target $(TARGET) --constant-time $< \
		-o $(TARGET)/$(*D)_$(patsubst $(TARGET)_%,%,$(*F)).s

setup:
	@tools/setup$(if $(filter 1,$(PLATFORMS)), && tools/setup platforms)

HEADERS := $(wildcard include/*.h)
SHARED_FILE := libqkern.so.$(VERSION)
ifneq ($(filter install uninstall,$(MAKECMDGOALS)),)
$(foreach name,PREFIX LIBDIR,$(if $(filter-out /%,$(firstword $($(name)))),\
	$(error $(name) is "$($(name))"; it must be an absolute path)))
endif

# $(call install_pc,NAME,DESCRIPTION,FOLDER OF ITS HEADERS BELOW include,FURTHER LINES)
install_pc = printf '%s\n' 'prefix=$(PREFIX)' 'libdir=$(LIBDIR)' 'includedir=$${prefix}/include' '' 'Name: $1' \
	'Description: $2' 'Version: $(VERSION)' $4 'Cflags: -I$${includedir}$3' 'Libs: -L$${libdir} -l$1' | \
	sed -e 's|^libdir=$(PREFIX)/|libdir=$${prefix}/|' -e '/^[a-z]*=/s/ /\\ /g' \
	>'$(DESTDIR)$(LIBDIR)/pkgconfig/$1.pc' && chmod 644 '$(DESTDIR)$(LIBDIR)/pkgconfig/$1.pc'

CMAKE_FILES := qkern-config.cmake qkern-config-version.cmake
CMAKE_PACKAGE = $(DESTDIR)$(LIBDIR)/cmake/qkern
fill_in = -e 's|@$1@|$(subst |,\|,$(subst &,\&,$(subst \,\\,$($1))))|'

install: all
	$(Q)umask 022 && mkdir -p '$(DESTDIR)$(PREFIX)/include' '$(DESTDIR)$(LIBDIR)/pkgconfig' '$(CMAKE_PACKAGE)'
	$(call step,INSTALL,$(DESTDIR)$(PREFIX)/include) install -m 644 $(HEADERS) '$(DESTDIR)$(PREFIX)/include'
	$(call step,INSTALL,$(DESTDIR)$(LIBDIR)) install -m 644 $(LIB) '$(DESTDIR)$(LIBDIR)'
ifneq ($(SHARED),)
	$(call step,INSTALL,$(DESTDIR)$(LIBDIR)/$(SHARED_FILE)) install -m 755 $(OUT)/libqkern.so '$(DESTDIR)$(LIBDIR)/$(SHARED_FILE)'
	$(Q)ln -sf $(SHARED_FILE) '$(DESTDIR)$(LIBDIR)/$(SONAME)'
	$(Q)ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libqkern.so'
endif
	$(call step,INSTALL,$(DESTDIR)$(LIBDIR)/pkgconfig/qkern.pc) \
		$(call install_pc,qkern,Cryptographic kernels in assembly)
	$(call step,INSTALL,$(CMAKE_PACKAGE)) for file in $(CMAKE_FILES); do \
		sed $(foreach name,PREFIX LIBDIR VERSION SONAME,$(call fill_in,$(name))) tools/export/$$file.in \
		>'$(CMAKE_PACKAGE)'/$$file && chmod 644 '$(CMAKE_PACKAGE)'/$$file || exit; done

uninstall:
	$(Q)rm -f $(foreach file,$(HEADERS),'$(DESTDIR)$(PREFIX)/$(file)') $(foreach file,libqkern.a libqkern.so $(SONAME) \
		$(SHARED_FILE) pkgconfig/qkern.pc $(CMAKE_FILES:%=cmake/qkern/%),'$(DESTDIR)$(LIBDIR)/$(file)')
	@rmdir '$(CMAKE_PACKAGE)' 2>/dev/null || :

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
	@$(call remove_marked,$(addprefix $(BUILD)/,amd64 arm arm64 generic cache check supercop))

-include tools/bench/bench.mk test/kernels/kernels.mk
-include glue/nacl/nacl.mk tools/export/supercop/supercop.mk
-include test/check.mk test/platforms/platforms.mk
-include $(wildcard $(OUT)/*/*.d $(OUT)/*/*/*.d)

endif
