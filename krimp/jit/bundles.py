"""A numba type for large named tuples that are passed by reference.

Numba passes a tuple as all the numbers in it, which for an engine's state is hundreds at each call
of a helper. Writing those out and optimising them away again would be much of the time to compile.
"""

from typing import Any
from zlib import crc32

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.imputils import lower_getattr_generic
from numba.core.registry import cpu_target
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import register_model


class Bundle(types.Type):
    """Its fields can be read by name, and that is all."""

    def __init__(self, maker: Any, fields: list[Any]) -> None:
        self.fields = dict(zip(maker._fields, fields, strict=True))
        super().__init__(f"{maker.__name__}{self.fields}")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return f"Bundle{crc32(self.name.encode())}", ()


class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, bundle: Bundle) -> None:
        self.content = _content(manager, bundle)
        super().__init__(manager, bundle, self.content.as_pointer())

    def from_argument(self, builder: Any, argument: Any) -> Any:
        # Nothing writes to a bundle, so LLVM may read a field as early and as seldom as it likes.
        if "alwaysinline" not in builder.function.attributes:
            argument.add_attribute("noalias")
            size = cpu_target.target_context.get_abi_sizeof(self.content)
            argument.attributes.dereferenceable, argument.attributes.align = size, 8
        return argument


def _content(manager: Any, kind: Any) -> Any:
    """A bundle holds those within it, not pointers to them."""
    if not isinstance(kind, Bundle):
        return manager[kind].get_value_type()
    return ir.LiteralStructType([_content(manager, field) for field in kind.fields.values()])


class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Bundle

    def generic_resolve(self, bundle: Bundle, name: str) -> Any:
        return bundle.fields.get(name)


def _read_field(context: Any, builder: Any, bundle: Bundle, pointer: Any, name: str) -> Any:
    field = cgutils.gep_inbounds(builder, pointer, 0, list(bundle.fields).index(name))
    return field if isinstance(bundle.fields[name], Bundle) else builder.load(field)


def make_bundle(context: Any, builder: Any, bundle: Bundle, values: list[Any]) -> Any:
    pointer = cgutils.alloca_once(builder, context.data_model_manager[bundle].content)
    for i, (field, value) in enumerate(zip(bundle.fields.values(), values, strict=True)):
        content = builder.load(value) if isinstance(field, Bundle) else value
        builder.store(content, cgutils.gep_inbounds(builder, pointer, 0, i))
    return pointer


register_model(Bundle)(_Model)
infer_getattr(_Fields)
lower_getattr_generic(Bundle)(_read_field)
