package bind

import (
	"reflect"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A binding is a row that is ready to call.
type binding struct {
	*value.Signature
	style   Style
	params  []param // the Go function's, but for its options
	fixed   int     // how many of the signature's parameters they take
	least   int     // with plain, the range of the numbers of positional arguments that need no matching
	plain   int     // -1 if they always do
	options bool    // whether the Go function takes options
	out     int     // the position of "out" in the signature, or -1
	size    int     // that of "size", which keeps a 0-d result an array, or -1
	writers []int   // the positions of the keywords that make the function write to an argument
	isRaw   bool    // whether its result is a script's value already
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

func newBinding(row Row) *binding {
	signature, words, _ := strings.Cut(row.Signature, "->")
	b := &binding{Signature: value.ParseSignature(strings.TrimSpace(signature)), style: parseStyle(words), invoke: invoker(row.Fn)}
	t := reflect.TypeOf(row.Fn)
	for i := range t.NumIn() {
		switch in := t.In(i); {
		case in == optionsType && i == t.NumIn()-1:
			b.options = true
		case in == runType || in == envType:
			b.params = append(b.params, param{convert: converterFor(in), source: -1})
		default:
			b.params = append(b.params, newParam(in, b.fixed, b.Params))
			b.fixed++
		}
	}
	if !b.options && b.fixed > 0 && b.fixed == len(b.params) && t.In(0) == reflect.TypeFor[any]() {
		b.params[0].convert = listAsArray // the function cannot be given the run's limits
	}
	for i, p := range b.Params {
		if slices.Contains(writingKeywords, p.Name) {
			b.writers = append(b.writers, i)
		}
	}
	b.plain = -1
	if b.Rest < 0 && b.fixed <= b.Positional && !slices.ContainsFunc(b.Params[b.fixed:], func(p value.Param) bool { return p.Default == "" }) {
		b.least, b.plain = b.fixed, b.fixed
		for b.least > 1 && b.Params[b.least-1].Default != "" {
			b.least--
		}
	}
	b.out = slices.IndexFunc(b.Params, func(p value.Param) bool { return p.Name == "out" })
	b.size = slices.IndexFunc(b.Params, func(p value.Param) bool { return p.Name == "size" })
	b.writes = b.Extra || t.NumOut() == 0 || t.Out(0) == errorType
	b.isRaw = t.NumOut() == 1 && t.Out(0) == reflect.TypeFor[Raw]()
	return b
}

func newParam(t reflect.Type, source int, all []value.Param) param {
	declared := all[source]
	p := param{converterFor(t), source, literal(declared.Default)}
	if t.Kind() == reflect.Func && declared.Default == "" { // None will not do
		p.convert = func(r *value.Run, x any) any { return Callback(r, x, t) }
	} else if t == reflect.TypeFor[any]() && standsForItsArray(all[source:]) {
		p.convert = Arrays.Data
	}
	return p
}

// standsForItsArray reports whether the first of some parameters has one of NumPy's names for an
// array, and is not followed by a dtype, which would say how to read a list.
func standsForItsArray(params []value.Param) bool {
	return (params[0].Name == "a" || params[0].Name == "b") && (len(params) == 1 || params[1].Name != "dtype")
}

func (b *binding) call(r *value.Run, args []any, kw []value.Keyword, temp value.Op) any {
	var extra []value.Keyword
	if len(args) < b.least || len(args) > b.plain || len(kw) > 0 {
		args, extra = b.Bind(args, withoutPlacement(kw))
	}
	for i, x := range args {
		if o, ok := x.(*value.Instance); ok && (value.AsSubarray(x) != nil || o.Map.Type.Call == nil && o.Map.Type.Class.Find("__array__") == nil) {
			args[i] = value.Unwrap(x) // a named tuple for a shape, a member of an enum for a size
		}
	}
	writes := b.writes || slices.ContainsFunc(b.writers, func(i int) bool { return i < len(args) && value.Given(args[i]) })
	if writes {
		r.Flush()
	}
	b.takeVirtual(r, args, !writes && b.style&(fused|lazy|view) != 0)
	if b.style&lazy != 0 && temp != 0 && !writes {
		MarkLazy(args[:min(b.fixed, len(args))])
	}
	var out any
	if 0 <= b.out && b.out < len(args) {
		if out = args[b.out]; out == value.Ellipsis { // asks for an array, and gives none
			args[b.out] = value.Absent
		}
	}
	sized := 0 <= b.size && b.size < len(args) && value.Given(args[b.size])
	style := b.style
	if out == value.Ellipsis || style&likeFirst != 0 && !value.TypeOf(args[0]).IsSubclass(Arrays.Generic) {
		style |= KeepArray
	}
	result := b.invoke(b.convert(r, args), b.keywords(r, args, extra))
	DeliverWarnings(r)
	if b.isRaw {
		return result
	}
	if a, ok := result.(*np.Array); ok && a != nil {
		if value.Is(out, a) || sized && !a.IsLazy() {
			return a
		}
		if b.style&(lazy|view) == 0 {
			temp = 0
		}
		if result = DeferOrEval(r, a, temp); isVirtual(result) {
			return result
		}
	}
	return style.Convert(r, result)
}

// convert returns the arguments of the Go function, in the memory of args if it can.
func (b *binding) convert(r *value.Run, args []any) []any {
	converted := args[:min(b.fixed, len(args))]
	if len(b.params) > len(converted) {
		converted = make([]any, len(b.params))
	}
	for i, p := range b.params {
		x := p.fallback
		if 0 <= p.source && p.source < len(args) && !value.IsAbsent(args[p.source]) {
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
	if keepLazy && r.NoClasses != nil && !r.NoClasses.Fixed() { // converting an item of a list may run script code
		keepLazy = !slices.ContainsFunc(args, func(x any) bool { return holdsForeign(r, x, 2) })
	}
	for i := 0; keepLazy && i < min(b.fixed, len(args)); i++ {
		args[i] = Take(r, args[i])
	}
	value.ForceAll(r, args)
}
