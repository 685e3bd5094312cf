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
	umask 022 && mkdir -p '$(DESTDIR)$(PREFIX)/include/qkern-nacl' '$(DESTDIR)$(LIBDIR)/pkgconfig'
	install -m 644 include/qkern-nacl/*.h '$(DESTDIR)$(PREFIX)/include/qkern-nacl'
	install -m 644 $(NACL_LIB) '$(DESTDIR)$(LIBDIR)'
	printf '%s\n' 'prefix=$(PREFIX)' 'libdir=$(LIBDIR)' '' 'Name: qkern-nacl' 'Version: $(VERSION)' \
		'Description: The C interface of NaCl, over qkern' 'Requires: qkern = $(VERSION)' \
		'Cflags: -I$${prefix}/include/qkern-nacl' 'Libs: -L$${libdir} -lqkern-nacl' | \
		sed -e 's|^libdir=$(PREFIX)/|libdir=$${prefix}/|' -e '/^[a-z]*=/s/ /\\ /g' \
		>'$(DESTDIR)$(LIBDIR)/pkgconfig/qkern-nacl.pc'
	chmod 644 '$(DESTDIR)$(LIBDIR)/pkgconfig/qkern-nacl.pc'

uninstall: uninstall-nacl
uninstall-nacl:
	rm -f '$(DESTDIR)$(LIBDIR)/libqkern-nacl.a' '$(DESTDIR)$(LIBDIR)/pkgconfig/qkern-nacl.pc'
	@for name in $(notdir $(NACL_HEADERS)); do rm -f '$(DESTDIR)$(PREFIX)/include/qkern-nacl/'$$name || exit; done
	@rmdir '$(DESTDIR)$(PREFIX)/include/qkern-nacl' 2>/dev/null || :
