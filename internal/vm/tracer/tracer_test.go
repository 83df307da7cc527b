package tracer_test

import (
	"testing"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/listing"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// Each body runs for %i1 from 0 to %i0 and adds to %i2. %r0 is a struct with a
// quasi-immutable field, %r1 an array of 4 items, and %i3 the address of 64 bytes.
const (
	loopStart = `int_copy %i1 -> %i3
int_copy $0 -> %i1
int_copy $0 -> %i2
new <SizeDescr S> -> %r0
setfield_gc_i %r0, $3, FieldDescr<S.inst_x>
new_array_clear $4, <ArrayS 8> -> %r1
top:
jit_merge_point $0, I[], R[], F[], I[%i0, %i1, %i2, %i3], R[%r0, %r1], F[]
goto_if_not_int_lt %i1, %i0, done
`
	loopEnd = `
next:
int_add %i1, $1 -> %i1
loop_header $0
goto top
done:
int_return %i2`
)

var loops = map[string]struct {
	body      string
	callsNone bool
}{
	"virtual struct": {`new <SizeDescr P> -> %r2
setfield_gc_i %r2, %i1, FieldDescr<P.a>
int_and %i1, $7 -> %i5
goto_if_not %i5, read
setfield_gc_i %r2, %i5, FieldDescr<P.a>
read:
getfield_gc_i %r2, FieldDescr<P.a> -> %i5
int_add %i2, %i5 -> %i2`, true},
	"escaping struct": {`new <SizeDescr S> -> %r2
setfield_gc_i %r2, %i1, FieldDescr<S.inst_x>
getfield_gc_i %r0, FieldDescr<S.inst_x> -> %i5
int_add %i2, %i5 -> %i2
setfield_gc_r %r2, %r0, FieldDescr<S.last>
ref_copy %r2 -> %r0`, false},
	"array items": {`int_and %i1, $3 -> %i5
getarrayitem_gc_i %r1, %i5, <ArrayS 8> -> %i6
int_add %i2, %i6 -> %i2
setarrayitem_gc_i %r1, %i5, %i1, <ArrayS 8>`, false},
	"raw memory": {`int_and %i1, $7 -> %i5
getarrayitem_raw_i %i3, %i5, <ArrayS 1> -> %i6
int_add %i2, %i6 -> %i2
setarrayitem_raw_i %i3, %i5, %i2, <ArrayS 1>`, true},
	"raw fault": {`int_rshift %i1, $5 -> %i5
setarrayitem_raw_i %i3, %i5, %i1, <ArrayS 8>`, true},
	"overflow": {`int_mul_jump_if_ovf wrap, %i2, $3 -> %i2
int_add %i2, $1 -> %i2
goto next
wrap:
int_and %i1, $15 -> %i2`, true},
	"switch": {`int_and %i1, $3 -> %i5
switch %i5, <SwitchDictDescr 0:next, 2:double>
int_add %i2, %i1 -> %i2
goto next
double:
int_lshift %i2, $1 -> %i2`, true},
	"quasi-immutable": {`ref_guard_value %r0
record_quasiimmut_field %r0, FieldDescr<S.inst_x>, FieldDescr<S.mutate_x>
getfield_gc_i_pure %r0, FieldDescr<S.inst_x> -> %i5
int_add %i2, %i5 -> %i2
goto_if_not_int_eq %i1, $200, next
jit_force_quasi_immutable %r0, FieldDescr<S.mutate_x>
setfield_gc_i %r0, $1000, FieldDescr<S.inst_x>`, true},
}

func TestLoopsAgreeWithTheInterpreter(t *testing.T) {
	for name, loop := range loops {
		t.Run(name, func(t *testing.T) {
			parsed, err := listing.Parse("loop", loopStart+loop.body+loopEnd)
			if err != nil {
				t.Fatal(err)
			}
			var stats *tracer.Stats
			run := func(options *tracer.Options) (jitcode.Value, bool) {
				m := new(jitcode.Machine)
				if options != nil {
					stats = &tracer.New(m, *options).Stats
				}
				code := fault.Must(parsed.Link(func(listing.Symbol) (any, bool) { return nil, false }))
				result, err := m.Run(t.Context(), code, jitcode.Args{I: []int64{400, m.Map(make([]byte, 64))}})
				return result, err != nil
			}
			want, faults := run(nil)
			for _, portable := range []bool{false, true} {
				got, failed := run(&tracer.Options{Threshold: 2, Portable: portable, Verify: true})
				if got != want || failed != faults || faults != (name == "raw fault") {
					t.Errorf("portable %v: got %d, fault %v; want %d, fault %v", portable, got.Int(), failed, want.Int(), faults)
				}
				if native := !portable && cpu.Active != cpu.Portable; stats.Turns() < 240 || native != (stats.NativeTurns > 0) || loop.callsNone && stats.Calls > 0 {
					t.Errorf("portable %v: %+v", portable, *stats)
				}
			}
		})
	}
}
