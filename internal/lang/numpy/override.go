package numpy

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A call with a foreign argument (see bind.IsForeign) takes these steps:
//
//  1. The arguments that override __array_function__, or __array_ufunc__, are asked in turn.
//  2. Otherwise the rule that numpy._subclasses has for the function runs. It says how the class of an argument
//     reaches the result: through a method, a view, __array_wrap__ or a keyword subok.
//  3. Without a rule, the function runs on the plain arrays.

func defineOverrides() {
	bind.Arrays.Dispatch = dispatch
	ndarray.Extend(func() value.Members {
		return value.Functions(
			value.Whole(&value.Builtin{Name: "__array_ufunc__", Fn: defaultArrayUfunc}),
			value.Whole(value.Def("__array_function__(self, func, types, args, kwargs)", defaultArrayFunction)))
	})
	ufuncType.Call = func(r *value.Run, x any, args []any, kw []value.Keyword) any { return value.Call(r, x, args, kw) }
	value.BuiltinType.Extend(func() value.Members {
		return value.Members{"_implementation": &value.Property{Get: func(_ *value.Run, x any) any {
			b, ok := x.(*value.Builtin)
			if !ok || b.Plain == nil {
				value.Raise(value.AttributeError, "the function has no attribute '_implementation'")
			}
			return &value.Builtin{Name: b.Name, Fn: func(r *value.Run, args []any, kw []value.Keyword) any {
				return implement(r, b, b.Module, args, kw)
			}}
		}}}
	})
}

// A nameSet is a short list of names, with spaces between.
type nameSet string

func (s nameSet) has(name string) bool { return strings.Contains(" "+string(s)+" ", " "+name+" ") }

const (
	dispatchingModules nameSet = "numpy numpy.linalg numpy.fft numpy.emath numpy.lib.scimath numpy.lib.stride_tricks numpy.strings numpy.char"
	// stringUfuncs are ufuncs in NumPy, or call one straight away.
	stringUfuncs nameSet = "str_len isalpha isalnum isdecimal isdigit isnumeric isspace islower isupper istitle " +
		"find rfind index rindex count startswith endswith strip lstrip rstrip slice"
	comparisonNames nameSet = " equal not_equal less less_equal greater greater_equal"
	// creators ask only their keyword like.
	creators nameSet = "array asarray asanyarray ascontiguousarray asfortranarray require zeros ones empty full arange eye identity tri " +
		"fromfunction frombuffer fromfile fromiter fromstring loadtxt genfromtxt"
	neverOverridden nameSet = "asarray_chkfinite isscalar iterable isfortran from_dlpack frompyfunc as_strided load indices mask_indices " +
		"issubdtype isdtype promote_types mintypecode broadcast_shapes format_float_positional format_float_scientific"
)

func dispatch(r *value.Run, b *value.Builtin, owner *value.Type, args []any, kw []value.Keyword, temp value.Op) any {
	kw = slices.DeleteFunc(slices.Clone(kw), func(k value.Keyword) bool { return isNoValue(k.Value) })
	switch {
	case b.Name == "asarray" && b.Module == "numpy" && len(args) == 1 && len(kw) == 0 && value.AsSubarray(args[0]) != nil:
		return sameView(target(args[0])) // how subclasses reach their elements
	case owner == nil && b.Class == ufuncType:
		return dispatchUfunc(r, b, b, "__call__", args, kw, temp)
	case owner == ufuncType && ufuncMethods[b.Name] != nil:
		return dispatchUfunc(r, args[0].(*value.Builtin), b, b.Name, args[1:], kw, temp)
	}
	r.Settle(args)
	if owner != nil {
		return implement(r, b, owner.Name, args, kw)
	}
	if b.Module == "numpy.char" && stringUfuncs.has(b.Name) || b.Module == "numpy.strings" && (stringUfuncs+comparisonNames).has(b.Name) {
		if v, ok := (&ufuncCall{ufunc: b, method: "__call__", inputs: args, kw: kw}).override(r); ok {
			return v
		}
		return implement(r, b, b.Module, args, kw)
	}
	var relevant []any
	switch like := keywordIndex(kw, "like"); {
	case !dispatchingModules.has(b.Module), neverOverridden.has(b.Name):
	case b.Module != "numpy" || !creators.has(b.Name):
		for _, x := range everyArgument(args, kw) {
			relevant = appendItems(relevant, x, bind.SequenceDepth(b))
		}
	case like >= 0 && kw[like].Value != nil:
		if _, ok := value.TypeOf(kw[like].Value).Lookup("__array_function__"); !ok {
			value.Raise(value.TypeError, "The `like` argument must be an array-like that implements the `__array_function__` protocol.")
		}
		relevant, kw = []any{kw[like].Value}, slices.Delete(slices.Clone(kw), like, like+1)
	}
	candidates := implementers(relevant, "__array_function__")
	if !slices.ContainsFunc(candidates, func(x any) bool { return overrides(x, "__array_function__") }) {
		return implement(r, b, b.Module, args, kw)
	}
	types := typesOf(candidates)
	for _, x := range candidates {
		v := bind.Send(r, x, "__array_function__", b, types, slices.Clone(value.Tuple(args)), value.KeywordDict(r, kw))
		if !value.IsNotImplemented(v) {
			return v
		}
	}
	panic(value.NewException(value.TypeError, "no implementation found for '%s.%s' on types that implement __array_function__: %s",
		b.Module, b.Name, value.Repr(r, value.NewList(types))))
}

func isNoValue(x any) bool { return value.TypeOf(x).Name == "_NoValueType" }

func keywordIndex(kw []value.Keyword, name string) int {
	return slices.IndexFunc(kw, func(k value.Keyword) bool { return k.Name == name })
}

func everyArgument(args []any, kw []value.Keyword) []any {
	all := slices.Clone(args)
	for _, k := range kw {
		all = append(all, k.Value)
	}
	return all
}

// appendItems appends x or, down to a depth, the items of a sequence.
func appendItems(all []any, x any, depth int) []any {
	items, ok := value.Items(x)
	if !ok || depth == 0 {
		return append(all, x)
	}
	for _, item := range items {
		all = appendItems(all, item, depth-1)
	}
	return all
}

func typesOf(values []any) (types value.Tuple) {
	for _, x := range values {
		types = append(types, value.TypeOf(x))
	}
	return types
}

// implementers returns one argument of each type that has the protocol: subclasses before their bases, and else in order.
func implementers(args []any, protocol string) (found []any) {
	const most = 64
	for _, x := range args {
		t := value.TypeOf(x)
		if _, ok := t.Lookup(protocol); !ok || slices.ContainsFunc(found, func(y any) bool { return value.TypeOf(y) == t }) {
			continue
		} else if len(found) == most {
			value.Raise(value.TypeError, "maximum number (%d) of distinct argument types implementing %s exceeded", most, protocol)
		}
		at := slices.IndexFunc(found, func(y any) bool { return t.IsSubclass(value.TypeOf(y)) })
		if at < 0 {
			at = len(found)
		}
		found = slices.Insert(found, at, x)
	}
	return found
}

// overrides reports whether the type of x has an attribute other than ndarray's.
func overrides(x any, name string) bool {
	attr, ok := value.TypeOf(x).Lookup(name)
	d, _ := attr.(*value.Descriptor)
	return ok && (d == nil || d.Owner != ndarray)
}

func defaultArrayFunction(r *value.Run, a []any) any {
	args, isTuple := a[3].(value.Tuple)
	keywords, isDict := a[4].(*value.Dict)
	if !isTuple || !isDict {
		value.Raise(value.TypeError, "__array_function__ takes a tuple of arguments and a dict of keywords")
	}
	for t := range value.Each(r, a[2]) {
		if !value.IsSubclass(r, t, ndarray) {
			return value.NotImplemented
		}
	}
	var kw []value.Keyword
	for name, v := range keywords.All() {
		kw = append(kw, value.Keyword{Name: value.String(r, name), Value: v})
	}
	fn, ok := value.LookupAttr(r, a[1], "_implementation")
	if !ok {
		fn = a[1]
	}
	return value.Call(r, fn, slices.Clone(args), kw)
}

// ruleFor returns the rule for a function of a module, or for a method of a class, or nil.
func ruleFor(r *value.Run, scope, name string) any {
	table := value.Local(r, func() *ruleTable { return new(ruleTable) })
	if table.Dict == nil {
		table.Dict = bind.Self[*value.Dict](value.GetAttr(r, r.Import("numpy._subclasses"), "RULES"))
	}
	rule, _ := table.Get(r, scope+"."+name)
	return rule
}

// A ruleTable is the rules of one run.
type ruleTable struct{ *value.Dict }

// implement runs a function that no argument overrides. A rule gets the plain function before the arguments.
func implement(r *value.Run, b *value.Builtin, scope string, args []any, kw []value.Keyword) any {
	rule := ruleFor(r, scope, b.Name)
	if rule == nil {
		return callPlain(r, b, args, kw)
	}
	plain := &value.Builtin{Name: b.Name, Fn: func(r *value.Run, args []any, kw []value.Keyword) any { return callPlain(r, b, args, kw) }}
	if i := subjectKeyword(b, args, kw); i >= 0 {
		return value.Call(r, rule, []any{plain, kw[i].Value}, slices.Delete(slices.Clone(kw), i, i+1))
	}
	return value.Call(r, rule, append([]any{plain}, args...), kw)
}

// subjectKeyword returns which keyword is the first argument of b, or -1. A rule needs that by position.
func subjectKeyword(b *value.Builtin, args []any, kw []value.Keyword) int {
	if len(args) > 0 || b.Params == "" {
		return -1
	}
	s := value.ParseSignature(b.Params)
	if s.Positional == 0 || s.Params[0].Unnamed {
		return -1
	}
	return keywordIndex(kw, s.Params[0].Name)
}

// callPlain runs a function on the arrays within its arguments. An instance that is its out comes back as it went
// in. No other lends its own header to the result.
func callPlain(r *value.Run, b *value.Builtin, args []any, kw []value.Keyword) any {
	var result any
	if b.Plain != nil {
		result = b.Plain(r, mapped(args, plainArray), slices.Clone(kw), 0)
	} else {
		result = b.Fn(r, slices.Clone(args), kw)
	}
	restore := func(x any) any {
		a, ok := x.(*np.Array)
		if !ok || !slices.ContainsFunc(everyArgument(args, kw), func(arg any) bool { return holds(arg, a) }) {
			return x
		} else if out := outOf(b, args, kw); holds(out, a) {
			return out
		}
		return sameView(a)
	}
	if all, ok := result.(value.Tuple); ok {
		all = slices.Clone(all)
		for i, x := range all {
			all[i] = restore(x)
		}
		return all
	}
	return restore(result)
}

// outOf returns the argument out of a call, or nil.
func outOf(b *value.Builtin, args []any, kw []value.Keyword) (out any) {
	if i := keywordIndex(kw, "out"); i >= 0 {
		out = kw[i].Value
	} else if before, _, has := strings.Cut(b.Params, " out="); has && len(args) >= strings.Count(before, ",")-1 { // "/" and "*" have commas too
		s := value.ParseSignature(b.Params)
		if i := slices.IndexFunc(s.Params, func(p value.Param) bool { return p.Name == "out" }); i < min(len(args), s.Positional) {
			out = args[i]
		}
	}
	if one, ok := out.(value.Tuple); ok && len(one) == 1 {
		return one[0]
	}
	return out
}
