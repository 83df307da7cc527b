package bind

import (
	"reflect"
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/core"
	"github.com/numjit/numjit/internal/fault"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/npcall"
	"github.com/numjit/numjit/np"
)

// A binding is a row that is ready to call.
type binding struct {
	*value.Signature
	style   style
	params  []param // the Go function's, but for its options
	fixed   int     // how many of the signature's parameters they take
	plain   int     // the number of positional arguments that need no matching, or -1
	options bool    // whether the Go function takes options
	out     int     // the position of "out" in the signature, or -1
	size    int     // that of "size", which keeps a 0-d result an array, or -1
	writers []int   // the positions of the keywords that make the function write to an argument
	raw     bool    // whether its result is a script's value already
	writes  bool    // whether it may do so regardless
	invoke  func(args []any, opts []np.Option) any
}

// A param is one parameter of a Go function.
type param struct {
	convert  converter
	source   int // the position in the signature, or -1 if it is supplied
	fallback any
}

// writingKeywords let a function that returns a result write to an argument too.
var writingKeywords = []string{"out", "copy", "inplace", "overwrite_input"}

func newBinding(row row) *binding {
	signature, words, _ := strings.Cut(row.signature, "->")
	b := &binding{Signature: value.ParseSignature(strings.TrimSpace(signature)), style: parseStyle(words), invoke: invoker(row.fn)}
	t := reflect.TypeOf(row.fn)
	for i := range t.NumIn() {
		switch in := t.In(i); {
		case in == optionsType && i == t.NumIn()-1:
			b.options = true
		case in == runType || in == envType:
			b.params = append(b.params, param{convert: converterFor(in), source: -1})
		default:
			b.params = append(b.params, newParam(in, b.fixed, b.Params[b.fixed]))
			b.fixed++
		}
	}
	for i, p := range b.Params {
		if slices.Contains(writingKeywords, p.Name) {
			b.writers = append(b.writers, i)
		}
	}
	b.plain = -1
	if b.Rest < 0 && b.fixed <= b.Positional && !slices.ContainsFunc(b.Params[b.fixed:], func(p value.Param) bool { return p.Default == "" }) {
		b.plain = b.fixed
	}
	b.out = slices.IndexFunc(b.Params, func(p value.Param) bool { return p.Name == "out" })
	b.size = slices.IndexFunc(b.Params, func(p value.Param) bool { return p.Name == "size" })
	b.writes = b.Extra || t.NumOut() == 0 || t.Out(0) == errorType
	b.raw = t.NumOut() == 1 && t.Out(0) == reflect.TypeFor[raw]()
	return b
}

func newParam(t reflect.Type, source int, declared value.Param) param {
	p := param{converterFor(t), source, literal(declared.Default)}
	if t.Kind() == reflect.Func && declared.Default == "" { // None will not do
		p.convert = func(r *value.Run, x any) any { return callback(r, x, t) }
	}
	return p
}

func (b *binding) call(r *value.Run, args []any, kw []value.Keyword, temp value.Op) any {
	var extra []value.Keyword
	if len(args) != b.plain || len(kw) > 0 {
		args, extra = b.Bind(args, withoutPlacement(kw))
	}
	writes := b.writes || slices.ContainsFunc(b.writers, func(i int) bool { return i < len(args) && value.Given(args[i]) })
	if writes {
		r.Flush()
	}
	b.takeVirtual(r, args, !writes && b.style&(fused|lazy|view) != 0)
	if b.style&lazy != 0 && temp != 0 && !writes {
		markLazy(r, args[:b.fixed])
	}
	var out any
	if 0 <= b.out && b.out < len(args) {
		out = args[b.out]
	}
	sized := 0 <= b.size && b.size < len(args) && value.Given(args[b.size])
	result := b.invoke(b.convert(r, args), b.keywords(r, args, extra))
	if b.raw {
		return result
	}
	if a, ok := result.(*np.Array); ok && a != nil {
		if value.Is(out, a) || sized && !a.IsLazy() {
			return a
		}
		if b.style&(lazy|view) == 0 {
			temp = 0
		}
		if result = deferOrEval(r, a, temp); isVirtual(result) {
			return result
		}
	}
	return b.style.convert(r, result)
}

// withoutPlacement drops the keywords that ask for an ordinary array on the CPU.
func withoutPlacement(kw []value.Keyword) []value.Keyword {
	isPlacement := func(k value.Keyword) bool {
		return k.Name == "like" && (k.Value == nil || value.TypeOf(k.Value) == ndarray) ||
			k.Name == "device" && (k.Value == nil || value.Is("cpu", k.Value))
	}
	if !slices.ContainsFunc(kw, isPlacement) {
		return kw
	}
	return slices.DeleteFunc(slices.Clone(kw), isPlacement)
}

// convert returns the arguments of the Go function, in the memory of args if it can.
func (b *binding) convert(r *value.Run, args []any) []any {
	converted := args[:b.fixed]
	if len(b.params) > b.fixed {
		converted = make([]any, len(b.params))
	}
	for i, p := range b.params {
		x := p.fallback
		if p.source >= 0 && !value.IsAbsent(args[p.source]) {
			x = args[p.source]
		}
		converted[i] = p.convert(r, x)
	}
	return converted
}

// takeVirtual replaces each virtual argument by its lazy array or else its value.
func (b *binding) takeVirtual(r *value.Run, args []any, keepLazy bool) {
	if b.Rest >= 0 {
		value.ForceAll(r, args[b.Rest].(value.Tuple))
	}
	for i := 0; keepLazy && i < b.fixed; i++ {
		args[i] = take(r, args[i])
	}
	value.ForceAll(r, args)
}

// envOptions is the options of a call without keywords, kept to save an allocation.
type envOptions [1]np.Option

// Held tells the scan for dead arrays that there are none here.
func (*envOptions) Held() []any { return nil }

// keywords turns the arguments that no Go parameter took into options.
func (b *binding) keywords(r *value.Run, args []any, extra []value.Keyword) []np.Option {
	opts := value.Local(r, func() *envOptions { return &envOptions{env(r)} })[:]
	if core.Option(opts[0]).Value() != r.Env {
		opts[0] = env(r)
	}
	for i := b.fixed; i < len(args); i++ {
		switch p := b.Params[i]; {
		case value.Given(args[i]):
			opts = append(opts, option(r, p.Name, args[i]))
		case args[i] == nil && p.Default != "None":
			opts = append(opts, npcall.Keyword(p.Name, core.None{}))
		}
	}
	for _, k := range extra {
		opts = append(opts, option(r, k.Name, k.Value))
	}
	if !b.options && len(opts) > 1 {
		value.Raise(value.NotImplementedError, "%s() does not support the argument '%s'", b.Name, core.Option(opts[1]).Key())
	}
	return opts
}

func option(r *value.Run, key string, x any) np.Option {
	switch {
	case x == nil:
	case key == "dtype":
		x = toDType(r, x)
	case key == "out":
		x = outputs(x)
	default:
		x = operand(r, x)
	}
	return npcall.Keyword(key, x)
}

// outputs checks that out= is an array or a tuple of them, and unpacks a tuple of one.
func outputs(x any) any {
	all, several := x.(value.Tuple)
	if !several {
		all = value.Tuple{x}
	}
	for _, out := range all {
		if _, ok := out.(*np.Array); !ok && out != nil {
			value.Raise(value.TypeError, "output must be an array, not '%s'", value.TypeName(out))
		}
	}
	if len(all) == 1 {
		return all[0]
	}
	return all
}

// invoker returns a way to call fn. The commonest kinds do without reflection.
func invoker(fn any) func(args []any, opts []np.Option) any {
	switch fn := fn.(type) {
	case func(any, ...np.Option) *np.Array:
		return func(args []any, opts []np.Option) any { return fn(args[0], opts...) }
	case func(any, any, ...np.Option) *np.Array:
		return func(args []any, opts []np.Option) any { return fn(args[0], args[1], opts...) }
	case func(any, any, any, ...np.Option) *np.Array:
		return func(args []any, opts []np.Option) any { return fn(args[0], args[1], args[2], opts...) }
	case func(*np.Array, ...np.Option) *np.Array:
		return func(args []any, opts []np.Option) any { return fn(args[0].(*np.Array), opts...) }
	case func([]int, ...np.Option) *np.Array:
		return func(args []any, opts []np.Option) any {
			shape, _ := args[0].([]int)
			return fn(shape, opts...)
		}
	case draws0:
		return func(args []any, opts []np.Option) any { return fn(args[0].(drawer), opts...) }
	case draws1:
		return func(args []any, opts []np.Option) any { return fn(args[0].(drawer), args[1], opts...) }
	case draws2:
		return func(args []any, opts []np.Option) any { return fn(args[0].(drawer), args[1], args[2], opts...) }
	case func(any, dtype.DType, ...np.Option) *np.Array:
		return func(args []any, opts []np.Option) any {
			dt, _ := args[1].(dtype.DType)
			return fn(args[0], dt, opts...)
		}
	case func(*value.Run, *np.Array, raw, ...np.Option) *np.Array:
		return func(args []any, opts []np.Option) any {
			return fn(args[0].(*value.Run), args[1].(*np.Array), args[2], opts...)
		}
	case func(*np.Array) *np.Array:
		return func(args []any, _ []np.Option) any { return fn(args[0].(*np.Array)) }
	}
	return func(args []any, opts []np.Option) any { return callReflected(reflect.ValueOf(fn), args, opts) }
}

// results holds the several results of one function.
type results []any

func callReflected(fn reflect.Value, args []any, opts []np.Option) any {
	t := fn.Type()
	in := make([]reflect.Value, t.NumIn())
	for i, x := range args {
		in[i] = reflected(x, t.In(i))
	}
	if len(in) > len(args) {
		in[len(args)] = reflect.ValueOf(opts)
	}
	call := fn.Call
	if t.IsVariadic() {
		call = fn.CallSlice
	}
	var all results
	for _, result := range call(in) {
		if result.Type() != errorType {
			all = append(all, result.Interface())
		} else if !result.IsNil() {
			fault.Check(result.Interface().(error))
		}
	}
	switch len(all) {
	case 0:
		return nil
	case 1:
		return all[0]
	}
	return all
}

func reflected(x any, t reflect.Type) reflect.Value {
	if x == nil {
		return reflect.Zero(t)
	}
	return reflect.ValueOf(x)
}
