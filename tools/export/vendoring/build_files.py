"""Files for a project's build system to include. Their names still begin with qk_, as those of the sources do."""

from __future__ import annotations

from collections.abc import Sequence

MESON_FILE = "meson.build"  # the one name that `subdir` reads

_CMAKE = """# include() this file, and then: target_link_libraries(your_target PRIVATE qk_qkern)
set(qk_sources
{sources})
if(MSVC)
    list(FILTER qk_sources INCLUDE REGEX "[.]c$")
elseif(qk_sources MATCHES "[.][sS](;|$)")
    if(CMAKE_C_COMPILER_TARGET AND NOT CMAKE_ASM_COMPILER_TARGET)
        set(CMAKE_ASM_COMPILER_TARGET "${{CMAKE_C_COMPILER_TARGET}}")
    endif()
    enable_language(ASM)
endif()
add_library(qk_qkern STATIC ${{qk_sources}})
target_include_directories(qk_qkern PUBLIC "${{CMAKE_CURRENT_LIST_DIR}}")
if(MSVC)
    target_compile_definitions(qk_qkern PRIVATE QK_GENERIC)
else()
    # A kernel must see the same CPU as the C code, and the C code is meant to be optimised.
    target_compile_options(qk_qkern PRIVATE
        "$<$<COMPILE_LANGUAGE:ASM>:SHELL:${{CMAKE_C_FLAGS}} -Wno-unused-command-line-argument>"
        "$<$<AND:$<COMPILE_LANGUAGE:C>,$<OR:$<CONFIG:>,$<CONFIG:Debug>>>:-O2>")
endif()
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Generic")
    set_target_properties(qk_qkern PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
unset(qk_sources)
"""

_MESON = """# Name this folder in subdir(), and then give your target `dependencies: qk_qkern_dep`.
qk_qkern_lib = static_library(
  'qk_qkern',
  files(
{sources}  ),
  # The C code is meant to be optimised.
  override_options: get_option('optimization') in ['0', 'g'] ? ['optimization=2'] : [],
)
qk_qkern_dep = declare_dependency(link_with: qk_qkern_lib, include_directories: include_directories('.'))
"""

SYSTEMS = {
    "cmake": ("qk_qkern.cmake", _CMAKE, '    "${{CMAKE_CURRENT_LIST_DIR}}/{}"\n'),
    "meson": (MESON_FILE, _MESON, "    '{}',\n"),
}


def name(system: str) -> str:
    return SYSTEMS[system][0]


def text(system: str, sources: Sequence[str]) -> str:
    _, whole, line = SYSTEMS[system]
    return whole.format(sources="".join(map(line.format, sources)))
