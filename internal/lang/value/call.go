package value

// Keyword is one name=value argument.
type Keyword struct {
	Name  string
	Value any
}

// Func is the Go form of a call. It may change args, but keeps neither slice.
type Func func(r *Run, args []any, kw []Keyword) any

// FusedFunc is a Func whose positional arguments may be Virtual. If temp is Temp
// and not zero, so may its result.
type FusedFunc func(r *Run, args []any, kw []Keyword, temp Op) any

// Callable is a function written in a script.
type Callable interface {
	Object
	Call(r *Run, args []any, kw []Keyword) any
	// Try is Call that may return what the script raises, in place of a panic.
	Try(r *Run, args []any, kw []Keyword) (any, *Exception)
	// CallPair is Call with two arguments, neither of them Virtual. If the second is Absent, there is one.
	CallPair(first, second any) any
}

// Builtin is a function written in Go. One that writes to an array calls
// [Run.Flush] first.
type Builtin struct {
	Name string
	Fn   Func
	// Params is the parameter list in Python, with its parentheses, if one was declared.
	Params string
	// Fused, if set, is Fn for calls whose positional arguments may be Virtual.
	Fused FusedFunc
	// Data tells the tracer what the function does, such as the ufunc it applies.
	Data any
	// Class is the type of a function that has attributes, as a ufunc has.
	Class *Type
	// Static marks a member of a type that takes no receiver.
	Static bool
	// KeepsNothing says that the function keeps no array that it is given or makes, other than in its result.
	KeepsNothing bool

	// Module and Plain are set for a function that honours NumPy's protocols. Plain runs it without them.
	Module string
	Plain  FusedFunc

	whole      bool        // see Whole
	definition *definition // if Def made it
}

// Fusing returns the Builtin for fn.
func Fusing(name string, fn FusedFunc) *Builtin {
	return &Builtin{Name: name, Fused: fn, Fn: func(r *Run, args []any, kw []Keyword) any { return fn(r, args, kw, 0) }}
}

// Method is a method together with its receiver.
type Method struct {
	Self any
	Fn   *Builtin
}

// Call is fn(*args, **kw). Positional arguments may be Virtual.
func Call(r *Run, fn any, args []any, kw []Keyword) any { return call(r, fn, args, kw, 0) }

// CallTemp is Call for a result that may be Virtual.
func CallTemp(r *Run, fn any, args []any, kw []Keyword) any { return call(r, fn, args, kw, Temp) }

func call(r *Run, fn any, args []any, kw []Keyword, temp Op) any {
	switch fn := fn.(type) {
	case *Builtin:
		return fn.call(r, args, kw, temp)
	case *Method:
		space := r.Borrow()
		result := fn.Fn.call(r, append(append(space[:0], fn.Self), args...), kw, temp)
		r.Return(space)
		return result
	case *Type:
		return fn.construct(r, args, kw)
	case *BoundMethod:
		return callWithFirst(r, fn.Func, fn.Self, args, kw)
	case *Descriptor:
		if fn.Method != nil {
			return fn.call(r, args, kw)
		}
	case Callable:
		r.Settle(args)
		return fn.Call(r, args, kw)
	}
	t := TypeOf(fn)
	if t.Call == nil {
		Raise(TypeError, "'%s' object is not callable", t.FullName())
	}
	r.Settle(args)
	return t.Call(r, fn, args, kw)
}

func (t *Type) construct(r *Run, args []any, kw []Keyword) any {
	ForceAll(r, args)
	if t.New != nil {
		return t.New(r, args, kw)
	}
	if !t.IsSubclass(BaseException) {
		Raise(TypeError, "cannot create '%s' instances", t.FullName())
	}
	return newException(r, t, args, kw)
}

func (b *Builtin) call(r *Run, args []any, kw []Keyword, temp Op) any {
	if b.Fused != nil {
		return b.Fused(r, args, kw, temp)
	}
	ForceAll(r, args)
	return b.Fn(r, args, kw)
}

// A Body does the work of a built-in. It takes Size arguments, none of them Virtual: the given ones, and then Absent.
// Its caller must hand the result to [Run.Remember].
type Body struct {
	Run  func(r *Run, args []any) any
	Size int
}

// BodyOf returns what a call of a built-in function or type with n positional arguments comes to, so that a call
// site need match them only once. It reports false for anything else, and for a function that fuses.
func BodyOf(fn any, n int) (Body, bool) {
	var general Func
	switch fn := fn.(type) {
	case *Type:
		if fn.Constructor != nil {
			return BodyOf(fn.Constructor(), n)
		} else if fn.Class == nil {
			general = fn.New
		}
	case *Builtin:
		if d := fn.definition; d != nil && d.serves(fn, n) {
			return d.Body, true
		} else if fn.Fused == nil {
			general = fn.Fn
		}
	}
	if general == nil {
		return Body{}, false
	}
	return Body{func(r *Run, args []any) any { return general(r, args, nil) }, n}, true
}

// CallWith calls fn with positional arguments only.
func CallWith(r *Run, fn any, args ...any) any { return Call(r, fn, args, nil) }

// IsCallable is callable(x).
func IsCallable(x any) bool {
	switch x.(type) {
	case *Builtin, *Method, *BoundMethod, *Type, Callable:
		return true
	}
	return TypeOf(x).Call != nil
}

// NoKeywords raises if the named function was given keywords.
func NoKeywords(name string, kw []Keyword) {
	if len(kw) > 0 {
		Raise(TypeError, "%s() takes no keyword arguments", name)
	}
}
