# qkern behind other projects' interfaces: NaCl's (docs/nacl.md) and SUPERCOP's (docs/supercop.md).

NACL_LIB := $(OUT)/libqkern-nacl.a
NACL_OBJECTS := $(patsubst %.c,$(OUT)/%.o,$(wildcard compat/nacl/*.c))

# A NaCl program includes one header for each function family. Here they all lead to qkern_nacl.h.
NACL_FAMILIES := box box_curve25519xsalsa20poly1305 secretbox secretbox_xsalsa20poly1305 \
	stream stream_xsalsa20 stream_salsa20 stream_salsa2012 stream_salsa208 stream_chacha20 \
	onetimeauth onetimeauth_poly1305 scalarmult scalarmult_curve25519 sign sign_ed25519 \
	hash hash_sha256 hash_sha512 verify_16 verify_32
NACL_ALIASES := $(NACL_FAMILIES:%=$(OUT)/qkern-nacl/crypto_%.h) $(OUT)/qkern-nacl/randombytes.h
NACL_HEADERS := $(OUT)/qkern-nacl/qkern_nacl.h $(NACL_ALIASES)

.PHONY: nacl install-nacl uninstall-nacl supercop
all: nacl
nacl: $(LIB) $(NACL_LIB) $(NACL_HEADERS)

$(NACL_LIB): $(NACL_OBJECTS)
	@rm -f $@
	$(AR) rcs $@ $^

$(OUT)/qkern-nacl/qkern_nacl.h: compat/nacl/qkern_nacl.h
	@mkdir -p $(@D)
	@cp $< $@

$(NACL_ALIASES):
	@mkdir -p $(@D)
	@echo '#include "qkern_nacl.h"' >$@

install: install-nacl
install-nacl: nacl
	umask 022 && mkdir -p '$(DESTDIR)$(PREFIX)/include/qkern-nacl' '$(DESTDIR)$(LIBDIR)/pkgconfig'
	install -m 644 $(OUT)/qkern-nacl/*.h '$(DESTDIR)$(PREFIX)/include/qkern-nacl'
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

supercop:
	@rm -rf $(or $(BUILD),$(error BUILD is empty))/supercop
	@python3 -B tools/supercop.py $(BUILD)/supercop
