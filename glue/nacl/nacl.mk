# The optional NaCl layer, a library of its own: see docs/nacl.md.

NACL_LIB := $(OUT)/libqkern-nacl.a
NACL_OBJECTS := $(patsubst %.c,$(OUT)/%.o,$(wildcard glue/nacl/*.c))
NACL_HEADERS := $(wildcard include/qkern-nacl/*.h)

.PHONY: install-nacl uninstall-nacl
all: $(NACL_LIB)

$(NACL_LIB): $(NACL_OBJECTS)
	@rm -f $@
	$(call step,AR,$@) $(AR) rcs $@ $^

install: install-nacl
install-nacl: $(NACL_LIB)
	$(Q)umask 022 && mkdir -p '$(DESTDIR)$(PREFIX)/include/qkern-nacl' '$(DESTDIR)$(LIBDIR)/pkgconfig'
	$(call step,INSTALL,$(DESTDIR)$(PREFIX)/include/qkern-nacl) install -m 644 include/qkern-nacl/*.h '$(DESTDIR)$(PREFIX)/include/qkern-nacl'
	$(call step,INSTALL,$(DESTDIR)$(LIBDIR)) install -m 644 $(NACL_LIB) '$(DESTDIR)$(LIBDIR)'
	$(call step,INSTALL,$(DESTDIR)$(LIBDIR)/pkgconfig/qkern-nacl.pc) \
		$(call install_pc,qkern-nacl,The C interface of NaCl over qkern,/qkern-nacl,'Requires: qkern = $(VERSION)')

uninstall: uninstall-nacl
uninstall-nacl:
	$(Q)rm -f '$(DESTDIR)$(LIBDIR)/libqkern-nacl.a' '$(DESTDIR)$(LIBDIR)/pkgconfig/qkern-nacl.pc'
	@for name in $(notdir $(NACL_HEADERS)); do rm -f '$(DESTDIR)$(PREFIX)/include/qkern-nacl/'$$name || exit; done
	@rmdir '$(DESTDIR)$(PREFIX)/include/qkern-nacl' 2>/dev/null || :
