package rules

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// An operator, an attribute or an index may run script code, which may do anything. A residual
// call may promise less only where guards show that its operands have no special methods.

// isContainer reports, under a guard, whether v is a built-in container. Its items may be anything.
func (r recorder) isContainer(v val) bool {
	switch r.object(v).(type) {
	case *value.List, value.Tuple, *value.Dict, *value.Set, value.Range, value.Bytes:
		r.GuardClass(v)
		return true
	}
	return v.Type == r.tuple || v.Type == r.list
}

// runsNoCode reports, under guards, whether operations on v and on its items run no script code.
func (r recorder) runsNoCode(v val) bool {
	_, isSite := r.object(v).(*value.Site)
	switch {
	case v.Type == r.tuple || v.Type == r.list || v.Type == r.slice:
		return r.runNoCode(v.Fields)
	case isSite || r.isPlain(v):
		return true
	}
	return r.run.NoClasses.Fixed() && r.isContainer(v) && r.Watch(r.run.NoClasses)
}

func (r recorder) runNoCode(values []val) bool {
	return !slices.ContainsFunc(values, func(v val) bool { return !r.runsNoCode(v) })
}

// unlessHooked returns writes, or all memory if one of the operands may run script code.
func (r recorder) unlessHooked(writes ir.MemorySet, operands ...val) ir.MemorySet {
	if r.runNoCode(operands) {
		return writes
	}
	return ir.AllMemory
}

// checked returns, under a guard, the floating-point errors that NumPy's operations look for.
func (r recorder) checked() fault.FloatErrors {
	checks := numpy.ChecksOf(r.run)
	if r.Watch(checks.Never) {
		return 0
	}
	r.GuardValue(r.Read(ir.U8, tracer.Pointer{Base: r.Address(unsafe.Pointer(&checks.Kinds)), Safe: r.Bool(true)}, 0, pendingMemory))
	return checks.Kinds
}

// Call records a residual call. Any may reach the script's handler of floating-point errors.
func (r recorder) Call(fn *jitcode.Func, writes ir.MemorySet, args ...val) val {
	if r.known != nil {
		return nil
	} else if writes != ir.AllMemory && r.checked() != 0 {
		writes = ir.AllMemory
	}
	return r.Recorder.Call(fn, writes, args...)
}

// inspected returns the operands whose special methods the host function may call.
func (r recorder) inspected() []val {
	switch r.fn {
	case host.Is, host.Flush, host.List, host.Tuple, host.Slice, host.Item, host.Dict, host.MakeFunction:
		return nil
	case host.Truth, host.Not, host.GetItem:
		if r.isContainer(r.args[0]) {
			return r.args[1:]
		}
	case host.Fill:
		return r.args[:len(r.args)-1]
	case host.Format:
		return r.args[:1]
	}
	return r.args
}
