package numpy

import (
	"slices"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/np"
)

// scriptObjects is the core.Objects of a run: what its values do in object arrays.
type scriptObjects struct {
	r     *value.Run
	depth int // of the loops over objects that are waiting for script code

	printing []*core.Array // from the outermost
}

// Objects returns what the values of a run do in object arrays.
func Objects(r *value.Run) core.Objects { return &scriptObjects{r: r} }

// enter starts work that may run script code, and may come back here for an array that holds itself.
func (o *scriptObjects) enter() {
	o.r.Tick()
	o.r.Enter()
	o.depth++
}

func (o *scriptObjects) leave() {
	o.r.Leave()
	o.depth--
}

// checkReshapable fails while a loop over objects is waiting, as its caller relies on the shapes of its arrays.
func checkReshapable(r *value.Run) {
	if o, ok := r.Env.Objects.(*scriptObjects); ok && o.depth > 0 {
		value.Raise(value.ValueError, "an array cannot change its shape or dtype in place during an operation on objects")
	}
}

// stored returns a result as an array may hold it.
func (o *scriptObjects) stored(x any) any {
	x = value.Force(o.r, x)
	jitcode.Escape(x)
	return x
}

var unaryOperators = map[string]value.Op{"neg": value.Neg, "pos": value.Pos, "~": value.Invert, "abs": value.Abs}

func (o *scriptObjects) Operator(name string) func(operands []any) any {
	return o.function(o.operator(name))
}

// function returns f as a loop may call it.
func (o *scriptObjects) function(f func(operands []any) any) func(operands []any) any {
	return func(operands []any) any {
		o.enter()
		defer o.leave()
		return o.stored(f(operands))
	}
}

func (o *scriptObjects) operator(name string) func(x []any) any {
	r := o.r
	if op, ok := unaryOperators[name]; ok {
		return func(x []any) any { return value.Unary(r, op, x[0]) }
	}
	for op := range value.NumOps {
		if op.String() == name {
			return func(x []any) any { return value.Binary(r, op, x[0], x[1]) }
		}
	}
	if name == "real" || name == "imag" {
		return func(x []any) any {
			if part, ok := value.LookupAttr(r, x[0], name); ok {
				return part
			}
			return map[string]any{"real": x[0], "imag": 0}[name]
		}
	}
	return func(x []any) any {
		if name == "gcd" && (!value.IsInt(x[0]) || !value.IsInt(x[1])) {
			return euclid(r, x[0], x[1])
		}
		return bind.Send(r, r.Import("math"), name, slices.Clone(x)...)
	}
}

// euclid is the greatest common divisor of any numbers that have a remainder, such as fractions.
func euclid(r *value.Run, a, b any) any {
	for value.Truth(r, b) {
		if r.Tick(); value.Holds(r, value.Ne, b, b) {
			value.Raise(value.ValueError, "gcd is not defined for NaN or infinity")
		}
		a, b = b, value.Binary(r, value.Mod, a, b)
	}
	return value.Unary(r, value.Abs, a)
}

func (o *scriptObjects) Method(x any, name string, args ...any) (any, bool) {
	o.enter()
	defer o.leave()
	method, ok := value.LookupAttr(o.r, x, name)
	if !ok || !value.IsCallable(method) {
		return nil, false
	}
	return o.stored(value.Call(o.r, method, slices.Clone(args), nil)), true
}

func (o *scriptObjects) Truth(x any) bool {
	if b, ok := x.(bool); ok {
		return b
	}
	o.enter()
	defer o.leave()
	return value.Truth(o.r, x)
}

func (o *scriptObjects) Repr(x any) string {
	o.enter()
	defer o.leave()
	return value.Repr(o.r, x)
}

func (o *scriptObjects) Str(x any) string {
	o.enter()
	defer o.leave()
	return value.Str(o.r, x)
}

func (o *scriptObjects) Reserve(bytes int) {
	o.r.Reserve(bytes, 1)
	o.r.Tick()
}

func (o *scriptObjects) Open(x any) any {
	if isOperand(x) || value.AsSubarray(x) != nil && target(x).NDim() == 0 { // such as np.ma.masked
		return x
	} else if text, ok := x.(textScalar); ok {
		return text.item // with its trailing NULs
	}
	o.enter()
	defer o.leave()
	switch opened := openSequence(o.r, x); opened.(type) {
	case []any, value.Tuple, *np.Array:
		return opened
	}
	return x
}

// Keep takes a script's value as it is, and undoes what operand has made of one.
func (o *scriptObjects) Keep(x any, from dtype.DType) any {
	switch v := x.(type) {
	case nil, float64, string, bool:
		return x
	case int:
		return withDates(from, x)
	case time.Time, time.Duration:
		return bind.FromGo(o.r, withDates(from, x))
	case *np.Array:
		if v.NDim() == 0 {
			x = scalarOf(o.r, v)
		}
	case []any:
		return value.NewList(slices.Clone(o.keepAll(v)))
	case value.Tuple:
		if from.IsRecord() {
			withDates(from, v)
		}
		return value.Tuple(o.keepAll(v))
	default:
		if !isScriptValue(x) {
			x = bind.FromGo(o.r, x)
		}
	}
	return o.stored(x)
}

// isScriptValue tells a script's values from those that package np makes up, such as a []int or an int32.
func isScriptValue(x any) bool {
	return isOperand(x) || value.TypeOf(x) != value.ObjectType || fault.ScriptType(x) != ""
}

// keepAll returns the items themselves if Keep changes none of them.
func (o *scriptObjects) keepAll(items []any) []any {
	o.enter()
	defer o.leave()
	kept := items
	for i, item := range items {
		x := o.Keep(item, dtype.DType{})
		if isScriptValue(item) && value.Is(x, item) {
			continue
		}
		if &kept[0] == &items[0] {
			o.r.Reserve(len(items), value.ItemSize)
			kept = slices.Clone(items)
		}
		kept[i] = x
	}
	return kept
}

func (o *scriptObjects) Plain(x any, to dtype.DType) any {
	if a, ok := x.(*np.Array); ok && !a.DType().HasObject() || !isScriptValue(x) {
		return x
	} else if text, ok := x.(textScalar); ok {
		return text.item
	}
	o.enter()
	defer o.leave()
	r := o.r
	if to.IsZero() || to.IsSubarray() {
		return operand(r, x)
	} else if to.IsTime() {
		x = numpyTime(r, x)
	}
	switch opened := o.Open(x).(type) {
	case *np.Array:
		if opened.NDim() == 0 && opened.DType().HasObject() {
			return np.AsArray(opened, np.WithDType(to), env(r))
		}
		return opened
	case []any, value.Tuple:
		return opened
	}
	switch kind := to.Kind(); {
	case isOperand(value.Unwrap(x)) && !to.IsText():
		return value.Unwrap(x)
	case kind == dtype.KindBool:
		return value.Truth(r, x)
	case to.IsInteger():
		return value.CallWith(r, value.IntType, x)
	case kind == dtype.KindFloat:
		return value.CallWith(r, value.FloatType, x)
	case kind == dtype.KindComplex:
		return value.CallWith(r, value.ComplexType, x)
	case to.IsText():
		if b, ok := value.Unwrap(x).(value.Bytes); ok {
			return b
		}
		return value.Str(r, x)
	}
	return x
}

// operandFor is operand for a value that is to become elements of dt. Objects are not converted, so they keep their identity.
func operandFor(r *value.Run, x any, dt dtype.DType) any {
	if !dt.HasObject() {
		return operand(r, x)
	}
	if a, ok := r.Env.Objects.Open(x).(*np.Array); ok && (dt != dtype.Object || !value.TypeOf(x).IsSubclass(generic)) {
		return a
	}
	return x
}

// objectAt returns the slot of the one object that positions select, or nil.
func objectAt(h *core.Array, positions []any) *any {
	if h.DType() != dtype.Object || len(positions) != h.NDim() {
		return nil
	}
	if p := addressAt(h, positions); p != nil {
		return h.Object(p)
	}
	return nil
}

// setObjects is a[parts] = item for an array that holds objects or strings.
func setObjects(r *value.Run, a *np.Array, parts []any, item any) {
	item = value.Force(r, item)
	if source, ok := item.(*np.Array); ok && source.IsLazy() {
		item = source.Eval(env(r))
	}
	if slot := objectAt(header(a), parts); slot != nil {
		header(a).CheckWritable()
		jitcode.Escape(item)
		*slot = item
		return
	}
	all, dt := indices(r, value.Tuple(parts)), a.DType()
	if dt.IsRecord() && len(all) == 1 && namesFields(all[0]) { // which may hold no objects
		dt = a.Index(all...).DType()
	}
	a.Set(operandFor(r, item, dt), all...)
	bind.DeliverWarnings(r)
}

// namesFields reports whether an index is the name of a field, or a list of such names.
func namesFields(index any) bool {
	if list, ok := index.([]any); ok && len(list) > 0 {
		index = list[0]
	}
	_, isName := index.(string)
	return isName
}

// newObject is np.object_(x), which is x itself, or an array if that is a sequence.
func newObject(r *value.Run, args []any) any {
	if len(args) == 0 {
		return nil
	}
	return bind.FromGo(r, np.AsArray(operandFor(r, args[0], dtype.Object), np.WithDType(dtype.Object), env(r)))
}
