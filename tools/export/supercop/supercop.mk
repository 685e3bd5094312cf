# `make supercop`: see docs/supercop.md.

.PHONY: supercop
supercop:
	@rm -rf $(or $(BUILD),$(error BUILD is empty))/supercop
	$(Q)PYTHONPATH=tools $(PYTHON) -B -m export.supercop.folders $(BUILD)/supercop
