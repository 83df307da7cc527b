package numpy

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// ufuncMethods lists the parameters of the methods that __array_ufunc__ sees. The first few are its inputs.
var ufuncMethods = map[string]*struct {
	inputs int
	params []string
}{
	"reduce":     {1, []string{"array", "axis", "dtype", "out", "keepdims", "initial", "where"}},
	"accumulate": {1, []string{"array", "axis", "dtype", "out"}},
	"reduceat":   {2, []string{"array", "indices", "axis", "dtype", "out"}},
	"outer":      {2, []string{"", ""}},
	"at":         {3, []string{"", "", ""}},
}

// A ufuncCall is a call in the form that __array_ufunc__ gets.
type ufuncCall struct {
	ufunc  *value.Builtin
	method string
	inputs []any
	outs   value.Tuple     // nil if none is given
	kw     []value.Keyword // but for out
}

func newUfuncCall(ufunc *value.Builtin, method string, args []any, kw []value.Keyword) *ufuncCall {
	c := &ufuncCall{ufunc: ufunc, method: method, kw: slices.Clone(kw)}
	in, out := toUfunc(ufunc).In, toUfunc(ufunc).Out
	if m := ufuncMethods[method]; m != nil {
		c.nameArguments(args, m.params, m.inputs)
	} else if len(args) < in || len(args) > in+out {
		value.Raise(value.TypeError, "%s() takes from %d to %d positional arguments but %d were given", ufunc.Name, in, in+out, len(args))
	} else if c.inputs = slices.Clone(args[:in]); len(args) > in {
		c.outs = append(slices.Clone(args[in:]), make([]any, in+out-len(args))...)
	}
	if given, ok := c.cut("out"); ok {
		all, several := given.(value.Tuple)
		switch {
		case c.outs != nil:
			value.Raise(value.TypeError, "cannot specify 'out' as both a positional and keyword argument")
		case given == value.Ellipsis:
			c.kw = append(c.kw, value.Keyword{Name: "out", Value: given})
		case several && len(all) != out:
			value.Raise(value.ValueError, "The 'out' tuple must have exactly one entry per ufunc output")
		case several:
			c.outs = all
		case out > 1:
			value.Raise(value.TypeError, "'out' must be a tuple of arrays")
		default:
			c.outs = value.Tuple{given}
		}
	}
	if !slices.ContainsFunc(c.outs, value.Given) {
		c.outs = nil
	}
	c.checkKeywords()
	return c
}

const ufuncKeywordNames nameSet = "out where casting order dtype subok sig signature axes axis keepdims"

// checkKeywords refuses what no ufunc takes, before an override sees it.
func (c *ufuncCall) checkKeywords() {
	c.kw = slices.DeleteFunc(c.kw, func(k value.Keyword) bool { return isNoValue(k.Value) })
	for i, k := range c.kw {
		switch isCall := c.method == "__call__" || c.method == "outer"; {
		case isCall && !ufuncKeywordNames.has(k.Name), !isCall && !slices.Contains(ufuncMethods[c.method].params, k.Name):
			value.Raise(value.TypeError, "%s() got an unexpected keyword argument '%s'", c.ufunc.Name, k.Name)
		case k.Name == "subok" && value.TypeOf(k.Value) != value.BoolType:
			value.Raise(value.TypeError, "'subok' must be a boolean")
		case k.Name == "sig" && keywordIndex(c.kw, "signature") >= 0:
			value.Raise(value.TypeError, "cannot specify both 'sig' and 'signature'")
		case k.Name == "sig":
			c.kw[i].Name = "signature"
		}
	}
}

// nameArguments takes the inputs of a method, and makes keywords of its other arguments.
func (c *ufuncCall) nameArguments(args []any, params []string, inputs int) {
	if len(args) > len(params) {
		value.Raise(value.TypeError, "%s() takes at most %d positional arguments (%d given)", c.method, len(params), len(args))
	}
	for i, name := range params {
		v, named := c.cut(name)
		switch {
		case i < len(args) && named:
			value.Raise(value.TypeError, "%s() got multiple values for argument '%s'", c.method, name)
		case i < len(args):
			v = args[i]
		case !named && i < min(inputs, 2):
			value.Raise(value.TypeError, "%s() is missing a required argument", c.method)
		case !named:
			continue
		}
		if i < inputs {
			c.inputs = append(c.inputs, v)
		} else {
			c.kw = append(c.kw, value.Keyword{Name: name, Value: v})
		}
	}
}

func (c *ufuncCall) cut(name string) (v any, ok bool) {
	i := keywordIndex(c.kw, name)
	if i < 0 {
		return nil, false
	}
	v = c.kw[i].Value
	c.kw = slices.Delete(c.kw, i, i+1)
	return v, true
}

// overriders returns the operands that are asked, in order.
func (c *ufuncCall) overriders() []any {
	operands := slices.Concat(c.inputs, c.outs)
	if i := keywordIndex(c.kw, "where"); i >= 0 {
		operands = append(operands, c.kw[i].Value)
	}
	return implementers(slices.DeleteFunc(operands, func(x any) bool { return !overrides(x, "__array_ufunc__") }), "__array_ufunc__")
}

// override returns the answer of the first operand that has one, or reports that none overrides.
func (c *ufuncCall) override(r *value.Run) (any, bool) {
	candidates, kw := c.overriders(), c.kw
	if len(candidates) == 0 {
		return nil, false
	} else if c.outs != nil {
		kw = append(slices.Clip(kw), value.Keyword{Name: "out", Value: c.outs})
	}
	for _, x := range candidates {
		if method, _ := value.TypeOf(x).Lookup("__array_ufunc__"); method == nil {
			value.Raise(value.TypeError, "operand '%s' does not support ufuncs (__array_ufunc__=None)", value.TypeName(x))
		}
	}
	for _, x := range candidates {
		args := append([]any{x, c.ufunc, c.method}, c.inputs...)
		if v := value.Call(r, value.GetAttr(r, value.TypeOf(x), "__array_ufunc__"), args, kw); !value.IsNotImplemented(v) {
			return v, true
		}
	}
	var names []string
	for _, x := range slices.Concat(c.inputs, c.outs) {
		names = append(names, "'"+value.TypeOf(x).Name+"'")
	}
	panic(value.NewException(value.TypeError, "operand type(s) all returned NotImplemented from __array_ufunc__(%s, '%s', ...): %s",
		value.Repr(r, c.ufunc), c.method, strings.Join(names, ", ")))
}

// dispatchUfunc calls b, which is the ufunc or one of its methods.
func dispatchUfunc(r *value.Run, ufunc, b *value.Builtin, method string, args []any, kw []value.Keyword, temp value.Op) any {
	run := func(inputs []any, kw []value.Keyword, temp value.Op) any {
		if b != ufunc {
			inputs = append([]any{ufunc}, inputs...)
		}
		return b.Plain(r, inputs, kw, temp)
	}
	if decayed := mapped(args, value.Decayed); len(kw) == 0 && method == "__call__" && !slices.ContainsFunc(decayed, bind.IsForeign) {
		if len(args) == toUfunc(ufunc).In {
			return run(decayed, nil, temp)
		}
	}
	r.Settle(args)
	c := newUfuncCall(ufunc, method, args, kw)
	if v, ok := c.override(r); ok {
		return v
	}
	wraps := true
	if subok, ok := c.cut("subok"); ok {
		wraps = value.Truth(r, subok)
	}
	if kw = slices.Clone(c.kw); c.outs != nil {
		kw = append(kw, value.Keyword{Name: "out", Value: value.Tuple(mapped(c.outs, plainArray))})
	}
	result := run(mapped(c.inputs, plainArray), kw, 0)
	if method == "at" {
		return result
	} else if first := c.inputs[0]; method == "outer" && overrides(first, "reshape") && value.AsSubarray(first) != nil {
		// __array_wrap__ sees operands that broadcast.
		shape := append(target(first).Shape(), slices.Repeat([]int{1}, toArray(r, c.inputs[1]).NDim())...)
		c.inputs[0] = bind.Send(r, first, "reshape", value.TupleOf(shape))
	}
	return c.wrapResults(r, result, wraps)
}

func mapped(values []any, f func(any) any) []any {
	all := make([]any, len(values))
	for i, x := range values {
		all[i] = f(x)
	}
	return all
}

// wrapResults hands each result to the __array_wrap__ of its output or, if that is wanted, of an input.
func (c *ufuncCall) wrapResults(r *value.Run, result any, byInputs bool) any {
	elementwise := c.method == "__call__" || c.method == "outer"
	var wrap any
	if byInputs && c.method == "reduceat" {
		wrap = findWrap(r, c.inputs[:1])
	} else if byInputs {
		wrap = findWrap(r, c.inputs)
	}
	one := func(i int, x any) any {
		var context any
		if elementwise {
			context = value.Tuple{c.ufunc, slices.Concat(value.Tuple(c.inputs), c.outs), i}
		}
		switch {
		case c.outs == nil || c.outs[i] == nil:
			if wrap == nil {
				return x
			}
			_, isArray := x.(*np.Array)
			return applyWrap(r, wrap, toArray(r, x), context, !isArray)
		case overrides(c.outs[i], "__array_wrap__"):
			return applyWrap(r, value.GetAttr(r, c.outs[i], "__array_wrap__"), c.outs[i], context, false)
		}
		return c.outs[i]
	}
	if toUfunc(c.ufunc).Out == 1 {
		return one(0, result)
	}
	all := slices.Clone(result.(value.Tuple))
	for i, x := range all {
		all[i] = one(i, x)
	}
	return all
}

const scalarPriority = -1000000.0

// priorityOf returns __array_priority__, or the fallback where that is missing or no number.
func priorityOf(r *value.Run, x any, fallback float64) float64 {
	_ = r.Catch(value.AnyException, func() {
		if p, ok := value.LookupAttr(r, x, "__array_priority__"); ok {
			fallback = value.Float(r, p)
		}
	})
	return fallback
}

// findWrap returns the __array_wrap__ of the first input of the highest priority, or nil if that is a plain array.
func findWrap(r *value.Run, inputs []any) (wrap any) {
	highest, found := 0.0, false
	for _, x := range inputs {
		var method any
		priority := 0.0
		if x = value.Decayed(x); bind.IsForeign(x) {
			if method, _ = value.LookupAttr(r, x, "__array_wrap__"); method == nil {
				continue
			}
			priority = priorityOf(r, x, 0)
		} else if isScalar(x) {
			priority = scalarPriority
		} else if value.TypeOf(x) != ndarray {
			continue
		}
		if !found || priority > highest || priority == highest && wrap == nil {
			wrap, highest, found = method, priority, true
		}
	}
	return wrap
}

// applyWrap calls an __array_wrap__, with fewer arguments if it has one of the older signatures.
func applyWrap(r *value.Run, wrap, array, context any, wantsScalar bool) (result any) {
	args := []any{array, context, wantsScalar}
	for ; len(args) > 1; args = args[:len(args)-1] {
		if r.Catch(value.TypeError, func() { result = value.Call(r, wrap, slices.Clone(args), nil) }) == nil {
			return result
		}
	}
	return value.Call(r, wrap, args, nil)
}

// defaultArrayUfunc is ndarray.__array_ufunc__, which steps back if any operand overrides it.
func defaultArrayUfunc(r *value.Run, args []any, kw []value.Keyword) any {
	if len(args) < 3 {
		value.Raise(value.TypeError, "__array_ufunc__ requires at least 2 arguments")
	}
	c := &ufuncCall{inputs: args[3:], kw: kw}
	if i := keywordIndex(kw, "out"); i >= 0 {
		c.outs = appendItems(nil, kw[i].Value, 1)
	}
	if len(c.overriders()) > 0 {
		return value.NotImplemented
	}
	return value.Call(r, value.GetAttr(r, args[1], value.String(r, args[2])), slices.Clone(c.inputs), kw)
}

// operatorUfunc returns the ufunc behind an operator.
func operatorUfunc(op value.Op) *value.Builtin {
	name := "matmul"
	if op != value.MatMul {
		name = Operators[op].Name
	}
	ufunc, _ := numpy.Lookup(name)
	return ufunc.(*value.Builtin)
}

// foreignOperator is an operator's method of an array, of an instance of a subclass or of a NumPy scalar.
func foreignOperator(r *value.Run, op value.Op, side value.Side, self, other any) any {
	r.Flush()
	self, other = value.Force(r, self), value.Force(r, other)
	if side != value.Right && defers(r, op, self, other, side == value.Augmented) {
		return value.NotImplemented
	}
	c := &ufuncCall{ufunc: operatorUfunc(op), method: "__call__", inputs: []any{self, other}}
	switch {
	case side == value.Right:
		slices.Reverse(c.inputs)
	case op == value.Pow && isTwo(other) && value.TypeOf(self).IsSubclass(ndarray):
		square, _ := numpy.Lookup("square")
		c.ufunc, c.inputs = square.(*value.Builtin), c.inputs[:1]
	}
	if side == value.Augmented {
		c.outs = value.Tuple{self}
	}
	if v, ok := c.override(r); ok {
		return v
	}
	x, y := value.Unwrap(self), value.ArrayLike(r, other)
	if bind.IsForeign(y) {
		if op == value.MatMul || value.TypeOf(x) != ndarray {
			return value.NotImplemented
		}
		y = toArray(r, y) // one object, which meets each element
	}
	var result any
	var ok bool
	switch {
	case side == value.Augmented:
		result, ok = arrayInPlace(r, op, x, y)
	case value.TypeOf(x) == ndarray && side == value.Right:
		result, ok = arrayBinary(r, op, y, x)
	case value.TypeOf(x) == ndarray:
		result, ok = arrayBinary(r, op, x, y)
	case side == value.Right:
		result, ok = scalarBinary(r, op, y, x)
	default:
		result, ok = scalarBinary(r, op, x, y)
	}
	if !ok {
		return value.NotImplemented
	}
	return c.wrapResults(r, result, true)
}

// defers reports whether an array or a NumPy scalar leaves an operator to its right operand.
func defers(r *value.Run, op value.Op, self, other any, inPlace bool) bool {
	t := value.TypeOf(other)
	if !bind.IsForeign(other) || t == value.TypeOf(self) {
		return false
	} else if op.IsComparison() && value.AsSubarray(other) != nil && !value.TypeOf(self).IsSubclass(ndarray) {
		return true // a scalar compares as an array would, after a subclass
	} else if method, ok := t.Lookup("__array_ufunc__"); ok {
		return method == nil && !inPlace
	}
	own := scalarPriority
	if value.TypeOf(self).IsSubclass(ndarray) {
		own = priorityOf(r, self, 0)
	} else if c := t.Class; c != nil && c.Operator(op, value.Right) != nil && !c.Root.Wraps() && c.Find("__array__") == nil {
		return true
	}
	return own < priorityOf(r, other, scalarPriority)
}
