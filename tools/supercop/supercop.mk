# `make supercop`: see docs/supercop.md.

.PHONY: supercop
supercop:
	@rm -rf $(or $(BUILD),$(error BUILD is empty))/supercop
	$(Q)$(PYTHON) -B tools/supercop/folders.py $(BUILD)/supercop
