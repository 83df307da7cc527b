package micronumpy

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/vm/listing"
	"github.com/numjit/numjit/np"
)

// These listings are the project's own, so their tests need nothing beside it.

var ownFolder = fstest.MapFS{"twice.jitcode": {Data: []byte("int_lshift %i0, $1 -> %i0\nint_return %i0")}}

// An ownCall is the arguments of a listing, and then the start of its result as cell prints it.
type ownCall []any

var (
	pair    = dtype.MustParse("i2,f4")
	columns = np.Arange(6).AsType(dtype.Int16).Reshape(2, 3).T()
)

var ownListings = map[string]struct {
	text  string
	calls []ownCall
}{
	"kind of a dtype": {`getfield_gc_r_pure %r0, FieldDescr<pypy.module.micronumpy.descriptor.W_Dtype.inst_itemtype> -> %r1
		guard_class %r1 -> %i0
		getfield_raw_i %i0, FieldDescr<BaseType_vtable.cls_kind> -> %i0
		int_return %i0`,
		[]ownCall{{dtype.Float32, "102"}, {dtype.Uint8, "117"}, {pair, "86"}, {"f4", "own: line 1: fault: wrong class"}}},
	"fields of a record": {`getfield_gc_r %r0, FieldDescr<W_Dtype.inst_fields> -> %r1
		goto_if_not_ptr_nonzero %r1, plain
		getfield_gc_i %r1, FieldDescr<dicttable.num_live_items> -> %i0
		int_return %i0
		plain:
		int_return $-1`,
		[]ownCall{{pair, "2"}, {dtype.Int8, "-1"}}},
	"casting": {`inline_call_r_i <JitCode 'can_cast_type'>, R[%r0, %r1, %r2] -> %i0
		int_return %i0`,
		[]ownCall{
			{dtype.Int16, dtype.Float32, "safe", "1"}, {dtype.Int32, dtype.Float32, "safe", "0"}, {dtype.Float64, dtype.Float32, "same_kind", "1"},
			{dtype.Float32, dtype.Int64, "same_kind", "0"}, {dtype.Float32, dtype.Bool, "unsafe", "1"}, {dtype.Int8, dtype.Int16, "no", "0"},
			{pair, dtype.MustParse("i4,f8"), "safe", "1"}, {pair, dtype.MustParse("i1,f8"), "safe", "0"},
		}},
	"promotion, or the first": {`inline_call_r_r <JitCode 'promote_types'>, R[%r0, %r1] -> %r2
		catch_exception refused
		ref_return %r2
		refused:
		ref_return %r0`,
		[]ownCall{{dtype.Int8, dtype.Uint8, "i2"}, {dtype.Int64, dtype.Float16, "f8"}, {dtype.Int8, pair, "i1"}}},
	"dtype by number": {`inline_call_ir_r <JitCode 'num2dtype'>, I[%i0], R[] -> %r0
		ref_return %r0`,
		[]ownCall{{12, "f8"}, {1, "i1"}}},
	"output of a ufunc's loop": {`getfield_gc_r %r0, FieldDescr<W_Ufunc1.inst_dtypes> -> %r1
		getarrayitem_gc_r %r1, %i0, <ArrayP 8> -> %r1
		getfield_gc_r %r1, FieldDescr<tuple2.item1> -> %r1
		ref_return %r1`,
		[]ownCall{{LookupUfunc("sqrt"), 0, "f2"}, {LookupUfunc("absolute"), 13, "f8"}, {LookupUfunc("isnan"), 4, "b1"}, {LookupUfunc("sqrt"), 9, "own: line 2"}}},
	"first element": {`getfield_gc_r %r0, FieldDescr<W_NDimArray.inst_implementation> -> %r1
		getfield_gc_i %r1, FieldDescr<BaseConcreteArray.inst_storage> -> %i1
		getfield_gc_i %r1, FieldDescr<BaseConcreteArray.inst_start> -> %i2
		int_add %i2, %i0 -> %i2
		raw_load_i %i1, %i2, <ArrayS 2> -> %i0
		int_return %i0`,
		[]ownCall{{columns, 2, "1"}, {np.Flip(columns), 0, "5"}, {columns, 11, "own: line 5"}}},
	"shape and strides": {`new_array_clear $2, <ArrayP 8> -> %r1
		inline_call_r_r <JitCode 'W_NDimArray.descr_get_shape'>, R[%r0] -> %r2
		setarrayitem_gc_r %r1, $0, %r2, <ArrayP 8>
		inline_call_r_r <JitCode 'W_NDimArray.descr_get_strides'>, R[%r0] -> %r2
		setarrayitem_gc_r %r1, $1, %r2, <ArrayP 8>
		inline_call_r_r <JitCode 'newtuple'>, R[%r1] -> %r1
		ref_return %r1`,
		[]ownCall{{columns, "((3,2),(2,6))"}}},
	"a record from a tuple": {`inline_call_r_r <JitCode 'record_coerce'>, R[%r0, %r0, %r1] -> %r0
		ref_return %r0`,
		[]ownCall{{pair, core.Tuple{1, 2.0}, "010000000040"}}},
	"division and a callee": {`residual_call_ir_i $<* fn mod>, I[%i0, %i1], R[], <CallDescr(ii) EF=0 OS_INT_PY_MOD> -> %i0
		inline_call_ir_i <JitCode 'twice'>, I[%i0], R[] -> %i0
		int_return %i0`,
		[]ownCall{{-7, 3, "4"}, {7, -3, "-4"}, {1, 0, "own: line 1: fault: division by zero"}}},
	"raw memory": {`residual_call_ir_i $<* fn malloc>, I[$8], R[], <CallDescr(i) EF=5 OS_RAW_MALLOC_VARSIZE_CHAR> -> %i0
		raw_store_f %i0, $0, %f0, <ArrayF 8>
		raw_load_i %i0, $7, <ArrayU 1> -> %i1
		residual_call_ir_v $<* fn free>, I[%i0], R[], <CallDescr(i) EF=2 OS_RAW_FREE>
		int_return %i1`,
		[]ownCall{{-2.0, "192"}}},
	"an unbound callee": {`inline_call_r_v <JitCode 'absent'>, R[]
		void_return`,
		[]ownCall{{"own: line 1: fault: callee absent is not bound"}}},
}

func TestOwnListings(t *testing.T) {
	for name, own := range ownListings {
		for way, engine := range engines {
			t.Run(name+"/"+way, func(t *testing.T) {
				p := fault.Must(Link(fault.Must(listing.Parse("own", own.text)), ownFolder))
				run := engine(t, p)
				for _, c := range own.calls {
					args, want := c[:len(c)-1], c[len(c)-1].(string)
					got := cell(p.Result(run(fault.Must(p.Arguments(args)))))
					if got != want && (!strings.HasPrefix(want, "own:") || !strings.HasPrefix(got, want)) {
						t.Errorf("%v: got %s, want %s", args, got, want)
					}
				}
			})
		}
	}
}
