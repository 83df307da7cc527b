// Package govalue gives Go's values their behaviour in object arrays, after Python's.
package govalue

import (
	"cmp"
	"fmt"
	"math/big"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/pytext"
)

// Of returns what objects can do in env: a script's rules, or else those of this package.
func Of(env *core.Env) core.Objects {
	if env != nil && env.Objects != nil {
		return env.Objects
	}
	return objects{env}
}

type objects struct{ env *core.Env }

// CheckNesting fails if the goroutine is so deep in calls that an array probably holds itself. Each array
// has its own environment, so only the stack can tell.
func CheckNesting() {
	const mostFrames = 4000
	if runtime.Callers(mostFrames, make([]uintptr, 1)) > 0 {
		fault.Raise(fault.Recursion, "an array of objects holds itself, or is nested too deeply")
	}
}

// An array is an *np.Array among the objects.
type array interface{ Repr() string }

// methodNames holds the Go methods that stand for operators.
var methodNames = map[string]string{"+": "Add", "-": "Sub", "*": "Mul", "/": "Div", "%": "Mod", "**": "Pow"}

// orders holds what each comparison says if its first operand is less, equal or greater.
var orders = map[string][3]bool{
	"<": {true, false, false}, "<=": {true, true, false}, "==": {false, true, false},
	"!=": {true, false, true}, ">": {false, false, true}, ">=": {false, true, true},
}

func (o objects) Operator(name string) func(operands []any) any {
	holds, isComparison := orders[name]
	method := cmp.Or(methodNames[name], name)
	return func(operands []any) any {
		x, y := operands[0], operands[len(operands)-1]
		if isComparison {
			return o.compare(name, holds, x, y)
		}
		if result := o.arithmetic(name, number(x), number(y)); result != nil {
			if isBool(x) && isBool(y) && (name == "&" || name == "|" || name == "^") {
				return result != 0
			}
			return result
		}
		if name == "real" || name == "imag" {
			return partOf(name, x)
		}
		if result := o.onText(name, x, y); result != nil {
			return result
		}
		if result, ok := o.Method(x, method, operands[1:]...); ok {
			return result
		}
		panic(unsupported(name, x, y))
	}
}

func isBool(x any) bool {
	_, ok := x.(bool)
	return ok
}

// partOf returns the real or the imaginary part of x. What is no number counts as real.
func partOf(name string, x any) any {
	if result := part(name, number(x)); result != nil {
		return result
	} else if name == "imag" {
		return 0
	}
	return x
}

func unsupported(name string, x, y any) error {
	return fault.New(fault.Type, "unsupported operand type(s) for %s: '%s' and '%s'", name, fault.TypeName(x), fault.TypeName(y))
}

func (o objects) compare(name string, holds [3]bool, x, y any) bool {
	isEquality := name == "==" || name == "!="
	if a, b := number(x), number(y); a != nil && b != nil {
		if order, ordered := compareNumbers(a, b); ordered {
			return holds[1+order]
		} else if rank(a) < complexRank && rank(b) < complexRank {
			return name == "!=" // a NaN
		} else if isEquality {
			return (asComplex(a) == asComplex(b)) == (name == "==")
		}
	}
	if a, b := reflect.ValueOf(x), reflect.ValueOf(y); a.Kind() == reflect.String && b.IsValid() && a.Type() == b.Type() {
		return holds[1+strings.Compare(a.String(), b.String())]
	}
	for _, method := range []string{"Cmp", "Compare"} {
		result, _ := o.Method(x, method, y)
		if order, ok := result.(int); ok {
			return holds[1+cmp.Compare(order, 0)]
		}
	}
	if !isEquality {
		panic(unsupported(name, x, y))
	}
	return reflect.DeepEqual(x, y) == (name == "==")
}

// onText joins and repeats strings. It returns nil for any other operation.
func (o objects) onText(name string, x, y any) any {
	if _, ok := y.(string); ok && name == "*" {
		x, y = y, x
	}
	s, ok := x.(string)
	if t, isText := y.(string); ok && isText && name == "+" {
		o.Reserve(len(s) + len(t))
		return s + t
	}
	if n, isCount := number(y).(int); ok && isCount && name == "*" {
		return Repeat(o, s, n)
	}
	return nil
}

// Repeat returns s n times over, within the memory limit.
func Repeat(o core.Objects, s string, n int) string {
	if n = max(n, 0); n > 0 && len(s) > 1<<62/n {
		fault.Raise(fault.Overflow, "Overflow encountered in string multiply")
	}
	o.Reserve(n * len(s))
	return strings.Repeat(s, n)
}

// Method calls the exported method that is spelt like name, if it takes args and has one result.
func (objects) Method(x any, name string, args ...any) (any, bool) {
	if result := part(name, number(x)); result != nil {
		return result, true
	}
	v := reflect.ValueOf(x)
	if x == nil || v.Kind() == reflect.Pointer && v.IsNil() || number(x) != nil && v.Kind() == reflect.Pointer {
		return nil, false // the methods of math/big write to their receivers
	}
	method := v.MethodByName(strings.ToUpper(name[:1]) + name[1:])
	if !method.IsValid() {
		return nil, false
	}
	if _, nested := x.(array); nested {
		CheckNesting()
	}
	t, in := method.Type(), make([]reflect.Value, len(args))
	if t.NumOut() != 1 || t.NumIn() != len(args) && (!t.IsVariadic() || t.NumIn() != len(args)+1) {
		return nil, false
	}
	for i, arg := range args {
		if in[i] = reflect.ValueOf(arg); arg == nil || !in[i].Type().AssignableTo(t.In(i)) || t.IsVariadic() && i == t.NumIn()-1 {
			return nil, false
		}
	}
	return method.Call(in)[0].Interface(), true
}

func (objects) Truth(x any) bool {
	switch n := number(x).(type) {
	case *big.Int, *big.Rat:
		return asRatio(n).Sign() != 0
	case int, float64, complex128:
		return asComplex(n) != 0
	}
	switch v := reflect.ValueOf(x); v.Kind() {
	case reflect.String, reflect.Slice, reflect.Map:
		return v.Len() > 0
	case reflect.Pointer:
		return !v.IsNil()
	}
	return x != nil
}

func (o objects) Repr(x any) string { return o.repr(x, 0) }

func (o objects) repr(x any, depth int) string {
	const deepest = 8 // a slice may hold itself
	each := func(items []any) (texts []string) {
		if depth == deepest {
			return []string{"..."}
		}
		for _, item := range items {
			o.env.Poll()
			texts = append(texts, o.repr(item, depth+1))
		}
		return texts
	}
	switch x := x.(type) {
	case nil:
		return "None"
	case bool:
		return map[bool]string{true: "True", false: "False"}[x]
	case float64:
		return pytext.Repr(x)
	case complex128:
		return pytext.ComplexScalar(x, 128)
	case string:
		return pytext.Quote(x)
	case core.Bytes:
		return pytext.QuoteBytes(string(x))
	case []any:
		return "[" + strings.Join(each(x), ", ") + "]"
	case core.Tuple:
		return pytext.Tuple(each(x))
	case array:
		CheckNesting()
		return x.Repr()
	case fmt.Stringer:
		return fmt.Sprint(x)
	}
	if name := fault.ScriptType(x); name != "" {
		return "<" + name + " object>"
	}
	var items []any
	switch v := reflect.ValueOf(x); v.Kind() {
	case reflect.Slice:
		o.env.Reserve(min(v.Len(), 1<<56) * 32)
		for _, item := range v.Seq2() {
			items = append(items, item.Interface())
		}
		return o.repr(items, depth)
	case reflect.Map:
		var entries []string
		for key, item := range v.Seq2() {
			entries = append(entries, strings.Join(each([]any{key.Interface(), item.Interface()}), ": "))
		}
		slices.Sort(entries)
		return "{" + strings.Join(entries, ", ") + "}"
	}
	return fmt.Sprint(x)
}

func (o objects) Str(x any) string {
	switch x := x.(type) {
	case string:
		return x
	case array:
		CheckNesting()
		return fmt.Sprint(x)
	case fmt.Stringer:
		return fmt.Sprint(x) // which copes with a nil pointer
	}
	return o.Repr(x)
}

func (objects) Open(x any) any { return x }

func (objects) Keep(x any, _ dtype.DType) any { return x }

func (o objects) Plain(x any, to dtype.DType) any {
	ratio, isRatio := number(x).(*big.Rat)
	switch {
	case isRatio && to.IsInteger():
		return new(big.Int).Quo(ratio.Num(), ratio.Denom())
	case isRatio && to.IsInexact():
		return asFloat(ratio)
	case isRatio && to.IsText():
		return o.Str(x)
	}
	return x
}

func (o objects) Reserve(bytes int) { o.env.ReserveValue(bytes) }
