package builtin

import "github.com/numjit/numjit/internal/lang/value"

func init() {
	constructor(value.DictType, "dict(source=(), /, **kwargs)", func(r *value.Run, a []any) any {
		if value.IsAbsent(a[0]) {
			return a[1]
		}
		d := value.NewDict()
		update(r, d, a)
		return d
	})
	for _, t := range []*value.Type{value.SetType, value.FrozenSetType} {
		constructor(t, t.Name+"(iterable=(), /)", func(r *value.Run, a []any) any {
			s := value.SetOf(r, orElse(a[0], value.Tuple{}))
			s.Frozen = t == value.FrozenSetType
			return s
		})
		t.Extend(setQueries)
	}
	value.DictType.Extend(dictMethods)
	value.SetType.Extend(setUpdates)
	for _, part := range []value.DictPart{value.DictKeys, value.DictItems} {
		value.ViewTypes[part].Extend(func() value.Members {
			return value.Functions(method("isdisjoint(other, /)", isDisjoint[*value.DictView]))
		})
	}
}

func update(r *value.Run, d *value.Dict, a []any) {
	if !value.IsAbsent(a[0]) {
		d.Update(r, a[0])
	}
	d.Update(r, a[1])
}

func dictMethods() value.Members {
	view := func(signature string, part value.DictPart) *value.Builtin {
		return method(signature, func(_ *value.Run, d *value.Dict, _ []any) any { return &value.DictView{Dict: d, Part: part} })
	}
	m := value.Functions(
		view("keys()", value.DictKeys), view("values()", value.DictValues), view("items()", value.DictItems),
		procedure("update(source=(), /, **kwargs)", update),
		procedure("clear()", func(_ *value.Run, d *value.Dict, _ []any) { d.Clear() }),
		method("copy()", func(r *value.Run, d *value.Dict, _ []any) any { return d.Clone(r) }),
		method("get(key, default=None, /)", func(r *value.Run, d *value.Dict, a []any) any {
			if v, ok := d.Get(r, a[0]); ok {
				return v
			}
			return orElse(a[1], nil)
		}),
		method("setdefault(key, default=None, /)", func(r *value.Run, d *value.Dict, a []any) any {
			return d.SetDefault(r, a[0], orElse(a[1], nil))
		}),
		method("pop(key, default=None, /)", func(r *value.Run, d *value.Dict, a []any) any {
			if v, ok := d.Delete(r, a[0]); ok {
				return v
			}
			if value.IsAbsent(a[1]) {
				value.RaiseKey(a[0])
			}
			return a[1]
		}),
		method("popitem()", func(r *value.Run, d *value.Dict, _ []any) any {
			if d.Len() == 0 {
				value.RaiseKey("popitem(): dictionary is empty")
			}
			key, v := d.PopLast()
			return value.NewTuple(r, key, v)
		}),
	)
	m["fromkeys"] = value.ClassBuiltin{Builtin: value.Def("fromkeys(cls, iterable, value=None, /)", func(r *value.Run, a []any) any {
		d := value.CallWith(r, a[0])
		for key := range value.Each(r, a[1]) {
			value.SetItem(r, d, key, orElse(a[2], nil))
		}
		return d
	})}
	return m
}

func combineAll(r *value.Run, s *value.Set, op value.Op, others value.Tuple) {
	for _, other := range others {
		if op == value.Or {
			s.Update(r, other)
		} else {
			s.CombineInPlace(r, op, asSet(r, other))
		}
	}
}

func asSet(r *value.Run, iterable any) *value.Set {
	if s, ok := iterable.(*value.Set); ok {
		return s
	}
	return value.SetOf(r, iterable)
}

func isSetOrDict(x any) bool {
	t := value.TypeOf(value.Unwrap(x))
	return t == value.SetType || t == value.FrozenSetType || t == value.DictType
}

func setQueries() value.Members {
	combining := func(name string, op value.Op) *value.Builtin {
		return method(name+"(*others)", func(r *value.Run, s *value.Set, a []any) any {
			others := a[0].(value.Tuple)
			if len(others) == 0 || op == value.Or || op == value.Sub && !isSetOrDict(others[0]) {
				result := s.Clone(r)
				combineAll(r, result, op, others)
				return result
			}
			result, _ := s.Combine(r, op, asSet(r, others[0]))
			combineAll(r, result, op, others[1:])
			return result
		})
	}
	comparing := func(name string, op value.Op) *value.Builtin {
		return method(name+"(other, /)", func(r *value.Run, s *value.Set, a []any) any {
			return value.Binary(r, op, s, asSet(r, a[0]))
		})
	}
	return value.Functions(
		// The first release took other sets here, as union does, so that stays.
		method("copy(*others)", func(r *value.Run, s *value.Set, a []any) any {
			if others := a[0].(value.Tuple); !s.Frozen || len(others) > 0 {
				s = s.Clone(r)
				combineAll(r, s, value.Or, others)
			}
			return s
		}),
		combining("union", value.Or), combining("intersection", value.And),
		combining("difference", value.Sub), combining("symmetric_difference", value.Xor),
		comparing("issubset", value.Le), comparing("issuperset", value.Ge),
		method("isdisjoint(other, /)", isDisjoint[*value.Set]),
	)
}

func isDisjoint[T any](r *value.Run, self T, a []any) any {
	for range value.Common(r, self, a[0]) {
		return false
	}
	return true
}

func setUpdates() value.Members {
	updating := func(name string, op value.Op) *value.Builtin {
		return procedure(name+"(*others)", func(r *value.Run, s *value.Set, a []any) { combineAll(r, s, op, a[0].(value.Tuple)) })
	}
	return value.Functions(
		updating("update", value.Or), updating("intersection_update", value.And),
		updating("difference_update", value.Sub), updating("symmetric_difference_update", value.Xor),
		procedure("add(item, /)", func(r *value.Run, s *value.Set, a []any) { s.Add(r, a[0]) }),
		procedure("discard(item, /)", func(r *value.Run, s *value.Set, a []any) { s.Remove(r, a[0]) }),
		procedure("clear()", func(_ *value.Run, s *value.Set, _ []any) { s.Clear() }),
		procedure("remove(item, /)", func(r *value.Run, s *value.Set, a []any) {
			if !s.Remove(r, a[0]) {
				value.RaiseKey(a[0])
			}
		}),
		method("pop()", func(_ *value.Run, s *value.Set, _ []any) any {
			if s.Len() == 0 {
				value.RaiseKey("pop from an empty set")
			}
			return s.Pop()
		}),
	)
}
