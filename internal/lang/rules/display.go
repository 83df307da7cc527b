package rules

import (
	"fmt"
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// A new dict whose keys are constants is a virtual, whose fields are its values. That covers displays, and **kwargs.

// keysOf returns a dict with the keys of v if that is such a virtual, or nil.
func keysOf(v val) *value.Dict {
	if v.Type == nil {
		return nil
	}
	keys, _ := v.Type.Data.(*value.Dict)
	return keys
}

// newDict returns nil if the virtual would be too large, or nest too deeply.
func (r recorder) newDict(keys *value.Dict, values []val) val {
	if len(values) > maxVirtualItems {
		return nil
	} else if run := r.run; r.dictTypes[keys] == nil {
		r.dictTypes[keys] = &tracer.VirtualType{
			Name: "dict", Identity: true, Data: keys, Allocate: r.allocator(recorder.allocateDict),
			Make: func(fields []jitcode.Value) any {
				var values [maxVirtualItems]any
				copyRefs(values[:], fields)
				return keys.WithValues(run, values[:len(fields)])
			},
		}
	}
	return tracer.Virtual(r.dictTypes[keys], slices.Clone(values)...)
}

// keywordDict is newDict for keywords.
func (r recorder) keywordDict(keywords []value.Keyword) val {
	var names []string
	var values []val
	for _, k := range keywords {
		names, values = append(names, k.Name), append(values, k.Value.(val))
	}
	id := fmt.Sprintf("%q", names)
	if r.keywordKeys[id] == nil {
		r.keywordKeys[id] = value.NewDict()
		for _, name := range names {
			r.keywordKeys[id].Set(r.run, name, nil)
		}
	}
	return r.newDict(r.keywordKeys[id], values)
}

// allocateDict takes a dict from a pool, and stores its values.
func (r recorder) allocateDict(v val) val {
	keys, run, values := keysOf(v), r.run, slices.Clone(v.Fields)
	for i := range values {
		if values[i] = r.storable(values[i]); values[i] == nil || !v.IsVirtual() {
			return nil
		}
	}
	self := r.Allocate(func() any { return keys.Clone(run) })
	for i, item := range values {
		entries := tracer.Pointer{Base: r.Read(ir.U64, tracer.Pointer{Base: self.Word}, value.EntriesOffset, listMemory)}
		r.Store(entries, uintptr(i)*value.EntryStride+value.EntryValueOffset, item, listMemory)
	}
	return self
}

func dictOf(r recorder, args []val) val {
	if v := r.newDict(r.Object(args[0]).(*value.Dict), args[1:]); v != nil {
		return v
	}
	return r.within(jitcode.Containers)
}

// spreadKeywords returns the names and the values in the mappings of a call, under guards, if each is virtual or empty.
func (r recorder) spreadKeywords(mappings []val) (names []string, values []val, ok bool) {
	for _, v := range mappings {
		if keys := keysOf(v); keys != nil {
			for key := range keys.All() {
				name, isText := key.(string)
				if !isText || slices.Contains(names, name) {
					return nil, nil, false
				}
				names = append(names, name)
			}
			values = append(values, v.Fields...)
		} else if _, isDict := r.object(v).(*value.Dict); !isDict && v.Type != r.emptyDict {
			return nil, nil, false
		} else if n, _ := r.size(v); !r.Holds(r.Op(ir.Eq, n, r.Int(0))) {
			return nil, nil, false
		}
	}
	return names, values, true
}
