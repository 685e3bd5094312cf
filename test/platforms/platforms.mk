# make check-platforms        Windows under Wine, Mach-O, bare metal, CMake and Meson; see docs/testing.md

.PHONY: check-platforms
check-platforms: export QK_PLATFORMS = 1
check-platforms: export PYTHONPYCACHEPREFIX = $(abspath $(BUILD))/cache/python
check-platforms:
	$(Q)$(PYTHON) -m pytest -q -n auto --maxprocesses 4 --dist loadfile test/platforms $(PYTEST)
