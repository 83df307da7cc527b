package rules

import (
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// A key whose class has __hash__ and __eq__ is looked up in three steps. The trace inlines __hash__; then __eq__, with
// the first key that has that hash; and then records the operation by its usual rule, which is told what those gave.

// A knownKey is what the rule is told.
type knownKey struct {
	hash  ir.Ref
	match val // the stored key that equals it, or nil
}

// A keyedUse says which arguments of a host function are the container and the key.
type keyedUse struct {
	fn             *jitcode.Func
	container, key int
	compared       bool // it is the second step
}

// useKey inlines __hash__, if the call is a look-up of such a key.
func (r recorder) useKey(args []val) val {
	use, special := keyedUse{fn: r.fn, key: 2}, ""
	switch {
	case r.fn == host.GetItem && len(args) == 2:
		use.key, special = 1, "__getitem__"
	case r.fn == host.SetItem && len(args) == 3:
		special = "__setitem__"
	case r.fn == host.In:
		use.container, use.key, special = 1, 0, "__contains__"
	case r.fn == host.Add:
		use.key = 1
	case (r.fn == host.CallMethod || r.fn == host.CallMethodTemp) && len(args) > 2:
		if special = siteName(r, args[1]); !slices.Contains([]string{"get", "setdefault", "add", "discard"}, special) {
			return nil
		}
	default:
		return nil
	}
	if m := r.mapOf(args[use.key]); m == nil || !r.Native() || !m.Type.Class.HasScriptKeys() {
		return nil
	}
	container := args[use.container]
	if o, ok := r.instance(container); ok {
		if container = o.unwrapped(special); container == nil {
			return nil
		}
	}
	key, ok := r.instance(args[use.key])
	if !ok || !r.isReadyForKey(container) {
		return nil
	}
	return r.then(use, r.keyStep(use), func(r recorder) val { return r.callHook(key.class().Special("__hash__"), key.self) }, append([]val{container}, args...)...)
}

// isReadyForKey reports, under guards, whether v is a set or a dict that goes by Hash, and has room for one more.
func (r recorder) isReadyForKey(v val) bool {
	switch r.object(v).(type) {
	case *value.Dict:
		return r.Holds(r.Read(ir.Bool, r.GuardClass(v), value.ByHashOffset, listMemory)) && r.dictHasRoom(r.GuardClass(v))
	case *value.Set:
		return r.setHasRoom(r.GuardClass(v))
	}
	return false
}

// keyStep follows __hash__ or __eq__. It saves the hash and the other key if it has them, the container, and the arguments.
func (rt *Runtime) keyStep(use keyedUse) tracer.Continuation {
	return tracer.Continuation{
		Run: func(saved []any, call func() any) jitcode.Value {
			var known value.KnownKey
			if result := call(); use.compared {
				known, saved = value.KnownKey{Hash: saved[0].(int), Other: saved[1], Equal: result}, saved[2:]
			} else {
				known.Hash = value.CheckHash(rt.run, result)
			}
			known.Key = saved[1+use.key]
			rt.run.KnownKey = known
			defer func() { rt.run.KnownKey = value.KnownKey{} }()
			return use.fn.Invoke(&jitcode.Call{M: rt.machine, Args: jitcode.Args{R: slices.Clone(saved[1:])}})
		},
		Record: rt.recording(func(r recorder, saved []val, result val) val {
			if result = r.Unbox(result); !use.compared {
				return r.afterHash(use, saved, result)
			} else if result.Box != boolBox || !r.Holds(result.Parts[0]) {
				return nil
			}
			return r.withKey(use, saved[3:], knownKey{r.Unbox(saved[0]).Parts[0], saved[1]})
		}),
	}
}

func (r recorder) afterHash(use keyedUse, saved []val, hash val) val {
	if hash.Box != intBox || r.Holds(r.Op(ir.Eq, hash.Parts[0], r.Int(-1))) {
		return nil
	}
	known, key := knownKey{hash: hash.Parts[0]}, saved[1+use.key]
	if !r.isReadyForKey(saved[0]) {
		return nil
	} else if _, isSet := r.object(saved[0]).(*value.Set); isSet {
		if s := r.probeSet(saved[0], r.Bitcast(known.hash, ir.U64)); s.found {
			known.match = r.Load(s.slot, 0, listMemory)
		}
	} else if s := r.probeByHash(saved[0], known.hash); r.Holds(s.found) {
		known.match = r.Load(s.entry, value.EntryKeyOffset, listMemory)
	}
	if known.match == nil || r.Identical(known.match, key) {
		return r.withKey(use, saved[1:], known)
	}
	other, ok := r.instance(known.match)
	if own, known := r.instance(key); !ok || !known || own.layout.Type != other.layout.Type {
		return nil
	}
	use.compared = true
	return r.then(use, r.keyStep(use), func(r recorder) val { return r.callHook(other.class().Operator(value.Eq, value.Left), other.self, key) },
		append([]val{hash, other.self}, saved...)...)
}

// withKey records the operation itself, or declines where that needs a call.
func (r recorder) withKey(use keyedUse, args []val, known knownKey) val {
	r.fn, r.args, r.known, r.continues = use.fn, args, &known, true
	return r.byRule()
}

// probeByHash searches a dict that goes by Hash for the first key with that hash.
func (r recorder) probeByHash(dict val, hash ir.Ref) search {
	last, operands := &r.lastSearch, []val{dict, tracer.Scalar(hash)}
	if !last.serves(r, operands) {
		word := r.scramble(hash)
		*last = cachedSearch{r.probeDict(r.GuardClass(dict), word, word, r.Int(0)), r.Epoch(), operands}
	}
	return last.search
}

// isKnown reports, under guards, whether the key at a place is the one that was found to be equal.
func (r recorder) isKnown(p tracer.Pointer, offset uintptr) bool {
	return r.known.match != nil && r.Identical(r.Load(p, offset, listMemory), r.known.match)
}
