"""What `emit` needs to know of an object format."""

from abc import ABC, abstractmethod

from qhasm.ir.program import Label, Symbol
from qhasm.targets.unwind import Code


class ObjectFormat(ABC):
    title: str

    def spell(self, name: Label | Symbol) -> str:
        return self.local(name.text) if isinstance(name, Label) or name.is_local else self.shared(name.text)

    @abstractmethod
    def local(self, name: str) -> str:
        """A name that stays out of the symbol table."""

    @abstractmethod
    def shared(self, name: str) -> str:
        """The symbol for a name of C."""

    @abstractmethod
    def open_file(self) -> list[str]: ...

    @abstractmethod
    def close_file(self) -> list[str]: ...

    @abstractmethod
    def open_tables(self, after_code: bool) -> list[str]:
        """For classic data, which is one block."""

    @abstractmethod
    def own_section(self, name: str, is_code: bool) -> list[str]:
        """Starts a piece that a linker may drop if nothing uses it."""

    @abstractmethod
    def import_data(self, name: str) -> list[str]: ...

    @abstractmethod
    def export_data(self, name: str) -> list[str]: ...

    @abstractmethod
    def open_function(self, name: str, exported: bool = True) -> list[str]: ...

    @abstractmethod
    def close_function(self, name: str) -> list[str]: ...

    @abstractmethod
    def open_frame(self) -> list[str]:
        """Starts the unwind data of a function's body or of a subroutine."""

    @abstractmethod
    def close_frame(self) -> list[str]: ...

    @abstractmethod
    def text(self, code: Code, is_exit: bool = False) -> list[str]:
        """The code with its unwind events as directives. After an exit, the state before it holds again."""
