"""The LLVM function through which Python calls a kernel: `entry(arguments, expected)`.

Both are tuples. `expected` has a function that raises a pickled exception, and then the class of
each value among the arguments, depth first, with an array's dtype after its class. If the arguments
differ from that, the entry returns `expected`. Otherwise it runs the kernel without the GIL.
"""

from itertools import count
from typing import Any

from llvmlite import ir
from numba import from_dtype
from numba.core import cgutils, types

from krimp.jit.bundles import Bundle, make_bundle
from krimp.jit.kernels import ArrayKind, Kind, TupleKind
from krimp.jit.loader import ENTRY

_POINTER, _INT, _SIZE = cgutils.voidptr_t, cgutils.int32_t, cgutils.intp_t
# Every Python object starts with a header that ends with its class.
_HEADER = ir.ArrayType(_POINTER, object.__basicsize__ * 8 // _SIZE.width)
# NumPy's PyArrayObject, which is part of its binary interface.
_ARRAY = ir.LiteralStructType(
    [_HEADER, _POINTER, _INT, _SIZE.as_pointer(), _SIZE.as_pointer(), _POINTER, _POINTER, _INT]
)
_DATA, _DIMENSIONS, _SHAPE, _STRIDES, _BASE, _DTYPE, _FLAGS = range(1, 8)
_C_CONTIGUOUS = 1

# A named tuple with this many arrays, or with a bundle, is too long to be unpacked, so it is one.
BUNDLED_ARRAYS = 5

_SCALARS = {bool: types.boolean, int: types.int64, float: types.float64, type(None): types.none}


def numba_type(kind: Kind) -> Any:
    if isinstance(kind, ArrayKind):
        return types.Array(from_dtype(kind.dtype), kind.dimensions, "C" if kind.contiguous else "A")
    if isinstance(kind, TupleKind):
        fields = list(map(numba_type, kind.fields))
        if kind.names != getattr(kind.maker, "_fields", ()):
            raise TypeError(f"{kind.maker} has changed since it was imported; start Python again")
        arrays = sum(isinstance(field, types.Array) for field in fields)
        if kind.names and (arrays >= BUNDLED_ARRAYS or Bundle in map(type, fields)):
            return Bundle(kind.maker, fields)
        return types.containers.BaseTuple.from_types(fields, kind.maker)
    return _SCALARS[kind]


def entry_module(compiled: Any, kind: TupleKind) -> Any:
    """A module with the entry for one of numba's compile results."""
    context, signature = compiled.target_context, compiled.signature
    module = context.create_module(ENTRY)
    entry = ir.Function(module, ir.FunctionType(_POINTER, [_POINTER, _POINTER]), ENTRY)
    builder = ir.IRBuilder(entry.append_basic_block())
    python = context.get_python_api(builder)
    arguments, expected = entry.args
    values = _Unpacker(context, builder, expected).fields(arguments, kind)
    with builder.if_then(cgutils.is_not_null(builder, python.err_occurred()), likely=False):
        builder.ret(_POINTER(None))

    kernel = context.declare_function(module, compiled.fndesc)
    thread = python.save_thread()
    status, result = context.call_conv.call_function(
        builder, kernel, signature.return_type, signature.args, values
    )
    python.restore_thread(thread)

    with builder.if_then(status.is_error, likely=False):
        error = builder.load(status.excinfoptr)
        start, size = builder.extract_value(error, 0), builder.extract_value(error, 1)
        pickled = python.bytes_from_string_and_size(start, builder.sext(size, _SIZE))
        python.call_function_objargs(python.tuple_getitem(expected, 0), [pickled])
        python.decref(pickled)
        builder.ret(_POINTER(None))
    builder.ret(python.from_native_value(signature.return_type, result))
    return module


class _Unpacker:
    """Generates the code that checks Python's objects and reads numba's values from them."""

    def __init__(self, context: Any, builder: Any, expected: Any) -> None:
        self._context, self._builder, self._expected = context, builder, expected
        self._python = context.get_python_api(builder)
        self._places = count(1)

    def fields(self, source: Any, kind: TupleKind) -> list[Any]:
        self._expect_class(source)
        self._require(self._python.tuple_size(source), _SIZE(len(kind.fields)))
        return [
            self._value(self._python.tuple_getitem(source, i), field)
            for i, field in enumerate(kind.fields)
        ]

    def _value(self, source: Any, kind: Kind) -> Any:
        builder, python = self._builder, self._python
        if isinstance(kind, TupleKind):
            whole, values = numba_type(kind), self.fields(source, kind)
            if isinstance(whole, Bundle):
                return make_bundle(self._context, builder, whole, values)
            return self._context.make_tuple(builder, whole, values)
        self._expect_class(source)
        if isinstance(kind, ArrayKind):
            return self._array(source, kind)
        if kind is bool:
            return cgutils.is_not_null(builder, python.object_istrue(source))
        if kind is int:
            return python.long_as_longlong(source)
        return python.float_as_double(source) if kind is float else self._context.get_dummy_value()

    def _array(self, source: Any, kind: ArrayKind) -> Any:
        builder, dimensions = self._builder, kind.dimensions
        record = builder.bitcast(source, _ARRAY.as_pointer())

        def read(pointer: Any, *place: int) -> Any:
            return builder.load(cgutils.gep_inbounds(builder, pointer, *place))

        self._expect(read(record, 0, _DTYPE))
        self._require(read(record, 0, _DIMENSIONS), _INT(dimensions))
        contiguous = builder.and_(read(record, 0, _FLAGS), _INT(_C_CONTIGUOUS))
        self._require(contiguous, _INT(int(kind.contiguous)))
        array = self._context.make_array(numba_type(kind))(self._context, builder)
        self._context.populate_array(
            array,
            data=builder.bitcast(read(record, 0, _DATA), array.data.type),
            shape=[read(read(record, 0, _SHAPE), i) for i in range(dimensions)],
            strides=[read(read(record, 0, _STRIDES), i) for i in range(dimensions)],
            itemsize=_SIZE(kind.dtype.itemsize),
            meminfo=None,
        )
        return array._getvalue()

    def _expect_class(self, source: Any) -> None:
        header = self._builder.bitcast(source, _HEADER.as_pointer())
        place = cgutils.gep_inbounds(self._builder, header, 0, _HEADER.count - 1)
        self._expect(self._builder.load(place))

    def _expect(self, found: Any) -> None:
        self._require(found, self._python.tuple_getitem(self._expected, next(self._places)))

    def _require(self, found: Any, wanted: Any) -> None:
        with self._builder.if_then(self._builder.icmp_unsigned("!=", found, wanted), likely=False):
            self._python.incref(self._expected)
            self._builder.ret(self._expected)
