"""A test marked only_for(TARGET) is left out, not skipped, when KERNELS names no file of that target."""

from kernel_files import SELECTED_TARGETS


def pytest_configure(config):
    config.addinivalue_line("markers", "only_for(target): needs a kernel of this target")


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if all(m.args[0] in SELECTED_TARGETS for m in item.iter_markers("only_for"))]
