# `make supercop`: see docs/supercop.md.

.PHONY: supercop
supercop:
	@$(call remove_marked,$(BUILD)/supercop)
	$(Q)PYTHONPATH=tools $(PYTHON) -B -m export.supercop.folders $(BUILD)/supercop
	@: >$(BUILD)/supercop/$(MARK)
