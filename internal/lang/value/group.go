package value

import "slices"

// The classes of exception groups. The arguments of one are its message and its exceptions.
var (
	BaseExceptionGroup = exceptionClass("", "BaseExceptionGroup", BaseException)
	ExceptionGroup     = exceptionClass("", "ExceptionGroup", BaseExceptionGroup, AnyException)
)

func init() {
	BaseExceptionGroup.Extend(func() Members {
		m := Functions(
			Def("derive(self, excs, /)", func(r *Run, a []any) any {
				return CallWith(r, BaseExceptionGroup, a[0].(*Exception).group.message, a[1])
			}),
			Def("subgroup(self, condition, /)", func(r *Run, a []any) any { return orNone(a[0].(*Exception).split(r, condition(r, a[1]))[0]) }),
			Def("split(self, condition, /)", func(r *Run, a []any) any {
				parts := a[0].(*Exception).split(r, condition(r, a[1]))
				return Tuple{orNone(parts[0]), orNone(parts[1])}
			}),
		)
		m["message"] = Getter(func(e *Exception) any { return e.group.message })
		m["exceptions"] = Getter(func(e *Exception) any { return TupleOf(e.group.members) })
		return m
	})
}

// A group is the part of an Exception that only groups have.
type group struct {
	message string
	members []*Exception
}

// Members returns the exceptions of a group, or nil.
func (e *Exception) Members() []*Exception {
	if e.group == nil {
		return nil
	}
	return e.group.members
}

func orNone(e *Exception) any {
	if e == nil {
		return nil
	}
	return e
}

// gather is the __new__ of a group. A plain BaseExceptionGroup of Exceptions becomes an ExceptionGroup.
func (e *Exception) gather(r *Run, args []any) {
	if len(args) != 2 {
		Raise(TypeError, "BaseExceptionGroup.__new__() takes exactly 2 arguments (%d given)", len(args))
	}
	items, ok := Items(args[1])
	if e.group = (&group{message: String(r, args[0])}); !ok {
		Raise(TypeError, "second argument (exceptions) must be a sequence")
	} else if len(items) == 0 {
		Raise(ValueError, "second argument (exceptions) must be a non-empty sequence")
	}
	ordinary := true
	for i, item := range items {
		member, ok := item.(*Exception)
		if !ok {
			Raise(ValueError, "Item %d of second argument (exceptions) is not an exception", i)
		}
		e.group.members, ordinary = append(e.group.members, member), ordinary && member.Class.IsSubclass(AnyException)
	}
	if ordinary && e.Class == BaseExceptionGroup {
		e.Class = ExceptionGroup
	} else if !ordinary && e.Class.IsSubclass(AnyException) {
		Raise(TypeError, "Cannot nest BaseExceptions in '%s'", e.Class.Name)
	}
}

// condition converts a class, a tuple of classes or a function.
func condition(r *Run, x any) func(*Exception) bool {
	if _, isClass := x.(*Type); isClass || !IsCallable(x) {
		return func(e *Exception) bool { return Matches(e, x) }
	}
	return func(e *Exception) bool { return Truth(r, CallOne(r, x, e)) }
}

// split returns what of e passes a test, and the rest, each nested as e is. Either may be nil.
func (e *Exception) split(r *Run, test func(*Exception) bool) (parts [2]*Exception) {
	if test(e) {
		return [2]*Exception{e}
	} else if e.group == nil {
		return [2]*Exception{1: e}
	}
	r.Tick() // groups may share their members, and so be huge
	r.Enter()
	defer r.Leave()
	var lists [2]List
	for _, member := range e.group.members {
		for side, part := range member.split(r, test) {
			if part != nil {
				lists[side].Append(r, part)
			}
		}
	}
	for side, list := range lists {
		if len(list.Items) > 0 {
			parts[side] = e.derive(r, list.Items)
		}
	}
	return parts
}

// derive returns a group like e, with other members.
func (e *Exception) derive(r *Run, members []any) *Exception {
	part, ok := CallWith(r, GetAttr(r, e, "derive"), NewList(members)).(*Exception)
	if !ok || part.group == nil {
		Raise(TypeError, "derive must return an instance of BaseExceptionGroup")
	}
	part.Trace, part.CaughtAt, part.From, part.Context, part.HidesContext = e.Trace, e.CaughtAt, e.From, e.Context, e.HidesContext
	if notes, ok := ownAttr(r, e, "__notes__"); ok {
		setOwnAttr(r, part, "__notes__", NewList(Collect(r, notes)))
	}
	return part
}

// A Sharing is the state of a try statement whose except* clauses share an exception out.
type Sharing struct {
	Whole, Rest *Exception
	taken       *Exception   // by the clause at hand
	passed      []*Exception // on again, by a bare raise
	raised      []any
}

// Take returns the group that "except* classes" handles, or None.
func (s *Sharing) Take(r *Run, classes any) any {
	if namesGroup(classes) {
		Raise(TypeError, "catching ExceptionGroup with except* is not allowed. Use except instead.")
	} else if s.Rest == nil {
		return nil
	}
	parts := s.Rest.split(r, func(e *Exception) bool { return Matches(e, classes) })
	if s.taken, s.Rest = parts[0], parts[1]; s.taken != nil && s.taken.group == nil {
		s.taken = newException(r, BaseExceptionGroup, []any{"", Tuple{s.taken}}, nil)
		s.taken.Trace, s.taken.CaughtAt = s.Whole.Trace, s.Whole.CaughtAt
	}
	return orNone(s.taken)
}

// namesGroup reports whether a class, or any in a tuple, is one of groups.
func namesGroup(classes any) bool {
	all, several := Unwrap(classes).(Tuple)
	if !several {
		all = Tuple{classes}
	}
	return slices.ContainsFunc(all, func(class any) bool {
		t, ok := class.(*Type)
		return ok && t.IsSubclass(BaseExceptionGroup)
	})
}

// Raised notes what a clause has raised.
func (s *Sharing) Raised(e *Exception) {
	if e == s.taken && s.Whole.group != nil {
		s.passed = append(s.passed, e)
	} else {
		s.raised = append(s.raised, e)
	}
}

// End returns what the statement raises, or None: the new exceptions, and what is left of the whole in its own nesting.
func (s *Sharing) End(r *Run) any {
	if s.passed != nil {
		left := map[*Exception]bool{}
		for pending := append(s.passed, s.Rest); len(pending) > 0; r.Tick() {
			e := pending[len(pending)-1]
			if pending = pending[:len(pending)-1]; e != nil {
				left[e], pending = e.group == nil, append(pending, e.Members()...)
			}
		}
		s.Rest = s.Whole.split(r, func(e *Exception) bool { return left[e] })[0]
	}
	if s.Rest != nil {
		s.raised = append(s.raised, s.Rest)
	}
	if len(s.raised) <= 1 {
		return firstOf(s.raised)
	}
	all := newException(r, BaseExceptionGroup, []any{"", NewList(s.raised)}, nil)
	r.Raising(all)
	return all
}
