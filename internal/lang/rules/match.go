package rules

import (
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/value"
)

// matchSequence takes a tuple or a list of the right length, and refuses what is plainly no sequence.
func matchSequence(r recorder, args []val) val {
	subject, n, star := args[0], int(r.Bits(args[1].Word)), int(r.Bits(args[2].Word))
	if !r.isListOrTuple(subject) {
		if _, isTuple := r.object(subject).(value.Tuple); !isTuple && subject.Box != rangeBox && r.areInert(subject) {
			return r.Ref(nil)
		}
		return nil
	} else if star >= 0 || n > maxVirtualItems {
		return nil
	}
	s, _ := r.sequence(subject)
	if items, ok := r.items(s, n); ok {
		return makeTuple(r, items)
	}
	return r.Ref(nil)
}

// matchClass takes the fields of an instance of a script's class.
func matchClass(r recorder, args []val) val {
	subject, n := args[0], int(r.Bits(args[3].Word))
	names := r.Object(args[2]).(*host.KeywordNames).Names
	if _, isClass := r.object(args[1]).(*value.Type); !isClass {
		return nil
	} else if matches := isInstance(r, args[:2]); matches == nil {
		return nil
	} else if r.Bits(matches.Parts[0]) == 0 {
		return r.Ref(nil)
	}
	if n > 0 {
		listed := r.lookUp(args[1], "__match_args__").fn
		if listed == nil || listed.IsVirtual() {
			return nil
		}
		all, _ := r.Constant(listed).(value.Tuple)
		if len(all) < n {
			return nil
		}
		names = append(make([]string, n), names...)
		for i := range n {
			names[i], _ = all[i].(string)
		}
	}
	var items []val
	for _, name := range names {
		found := r.lookUp(subject, name)
		if found.fn == nil || found.self != nil {
			return nil
		}
		items = append(items, found.fn)
	}
	return makeTuple(r, items)
}
