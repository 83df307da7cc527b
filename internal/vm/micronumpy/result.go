package micronumpy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/np"
)

// maxShown is how many objects of a result are converted, as a listing may build cycles.
const maxShown = 1 << 16

// Result turns the outcome of running the code into a Go operand or a *Dict. An exception
// becomes a *fault.Error, and a fault of the machine an error that gives its line.
func (p *Program) Result(v jitcode.Value, err error) (result any, _ error) {
	if err != nil {
		return nil, p.failure(err)
	}
	switch p.listing.Result() {
	case jitcode.Int:
		return int(v.Int()), nil
	case jitcode.Float:
		return v.Float(), nil
	}
	_, err = p.Machine.Protect(context.Background(), func() jitcode.Value {
		result = (&exporter{p.Machine, maxShown}).object(v.Ref, 0)
		return v
	})
	if err != nil {
		return nil, p.failure(err)
	}
	return result, nil
}

type exporter struct {
	machine *jitcode.Machine
	left    int
}

func (e *exporter) object(x any, depth int) any {
	const maxDepth = 32
	if e.left--; e.left < 0 || depth > maxDepth {
		return "..."
	}
	switch x := x.(type) {
	case nil, bool, int, uint, float64, complex128, string, core.Bytes, dtype.DType, *np.Array:
		return x
	case none:
		return nil
	case *core.Array:
		return (*np.Array)(x)
	case core.Tuple:
		return core.Tuple(e.objects(x, depth))
	case []any:
		return e.objects(x, depth)
	case *jitcode.Items:
		return e.objects(contents(x.Values...), depth)
	case *Dict:
		d := &Dict{x.Keys, map[string]any{}}
		for _, key := range x.Keys {
			d.Values[key] = e.object(x.Values[key], depth+1)
		}
		return d
	case *jitcode.Struct:
		return e.structure(x.Fields, depth)
	case fmt.Stringer:
		return x.String()
	}
	return fmt.Sprintf("<%T>", x)
}

func (e *exporter) objects(xs []any, depth int) []any {
	converted := make([]any, 0, min(len(xs), maxShown))
	for _, x := range xs {
		converted = append(converted, e.object(x, depth+1))
		if e.left < 0 {
			break
		}
	}
	return converted
}

// contents reads fields or items, whose kinds are not recorded: what holds no reference is an integer.
func contents(values ...jitcode.Value) []any {
	xs := make([]any, len(values))
	for i, v := range values {
		xs[i] = v.Ref
		if v.Ref == nil {
			xs[i] = int(v.Int())
		}
	}
	return xs
}

func (e *exporter) structure(fields map[string]jitcode.Value, depth int) any {
	if backing, ok := fields["W_FlexibleBox.inst_arr"]; ok {
		dt := as[dtype.DType](fields["W_FlexibleBox.inst_dtype"].Ref)
		box, memory := voidScalar(dt)
		copy(memory, backingMemory(e.machine, backing.Ref, fields["W_FlexibleBox.inst_ofs"].Int(), dt))
		return box
	}
	if _, ok := fields[firstItem]; ok {
		return e.object(core.Tuple(contents(fields[firstItem], fields[secondItem])), depth)
	}
	d := &Dict{slices.Sorted(maps.Keys(fields)), map[string]any{}}
	for name, v := range fields {
		d.Values[name] = contents(v)[0]
	}
	return e.object(d, depth)
}

func (p *Program) failure(err error) error {
	if f, ok := errors.AsType[*jitcode.Fault](err); ok {
		if n := len(f.Stack); n > 0 {
			return fmt.Errorf("%s: line %d: fault: %w", f.Stack[n-1].Code.File, f.Stack[n-1].Pos.Line, f)
		}
		return fmt.Errorf("fault: %w", f)
	}
	if raised, ok := errors.AsType[*fault.Error](err); ok {
		return raised
	}
	raised, _ := errors.AsType[*jitcode.Exception](err)
	object, ok := raised.Value.(*jitcode.Struct)
	if !ok {
		return fault.New(fault.Runtime, "the listing raised %v", raised.Value)
	}
	kind, typed := object.Fields["OperationError.inst_w_type"].Ref.(*fault.Kind)
	parts, formatted := object.Fields["OpErrFmt.inst_xstrings"].Ref.(*jitcode.Struct)
	if !typed || !formatted {
		return fault.New(fault.Runtime, "the listing raised an object with the fields {%s}", strings.Join(slices.Sorted(maps.Keys(object.Fields)), ", "))
	}
	return fault.New(kind, "%v%v%v", parts.Fields[firstItem].Ref, object.Fields["OpErrFmt.inst_x0"].Ref, parts.Fields[secondItem].Ref)
}
