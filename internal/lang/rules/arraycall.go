package rules

import (
	"slices"
	"strings"
	"sync"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/arrays"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// An arrayRow is the rule for a function or a method of NumPy. Its signature has the
// parameters that the rule understands, and a "_" in the place of any other that comes
// before them. Arguments are bound while recording, so keywords cost nothing.
type arrayRow struct {
	signature string
	body      func(c arrayCall) val
}

// An arrayCall is the bound arguments of one.
type arrayCall struct {
	recorder
	w         arrays.Recorder
	signature *value.Signature
	bound     []any
}

// arrayRules holds the rows: of functions by their objects, and of methods by their names.
type arrayRules struct {
	functions                          map[any]arrayRow
	methods, ufuncMethods, drawMethods map[string]arrayRow
}

var arrayTable func() *arrayRules

func init() { // the rows refer to rules that look here
	arrayTable = sync.OnceValue(func() *arrayRules {
		t := &arrayRules{
			functions: map[any]arrayRow{}, methods: byName(sharedRows(), methodRows()),
			ufuncMethods: byName(ufuncMethodRows()), drawMethods: byName(drawRows()),
		}
		for module, rows := range map[string]map[string]arrayRow{
			"numpy":                   byName(sharedRows(), creationRows(), shapeRows(), joinRows(), functionRows(), composedRows(), orderRows(), selectionRows(), signalRows(), nanRows()),
			"numpy.lib.stride_tricks": byName(windowRows()),
			"numpy.fft":               byName(fourierRows()),
			"numpy.linalg":            byName(linalgRows()),
			"numpy.random":            byName(sharedDrawRows()),
		} {
			for name, row := range rows {
				fn, ok := numpy.Import(module).Lookup(name)
				if !ok {
					panic("rules: " + module + " has no " + name)
				}
				t.functions[fn] = row
			}
		}
		return t
	})
}

func byName(lists ...[]arrayRow) map[string]arrayRow {
	rows := map[string]arrayRow{}
	for _, row := range slices.Concat(lists...) {
		name, _, _ := strings.Cut(row.signature, "(")
		rows[name] = row
	}
	return rows
}

// call records a call whose last arguments are keywords with the given names, or returns nil.
func (row arrayRow) call(r recorder, args []val, names []string) val {
	if row.body == nil || r.run.Env.PromotesByValue() || r.checked() != 0 {
		return nil
	}
	c := arrayCall{recorder: r, w: r.arrays(), signature: value.ParseSignature(row.signature)}
	if c.bound = bindArguments(c.signature, args, names); c.bound == nil {
		return nil
	}
	return arrays.Try(func() val {
		for i, p := range c.signature.Params {
			need(p.Name != "_" || c.at(i) == nil)
		}
		return row.body(c)
	})
}

// at returns argument i, or nil if that is left out or is the default None.
func (c arrayCall) at(i int) val {
	v, _ := c.bound[i].(val)
	if v != nil && c.signature.Params[i].Default == "None" && c.isNone(v) {
		return nil
	}
	return v
}

func (c arrayCall) get(name string) val {
	return c.at(slices.IndexFunc(c.signature.Params, func(p value.Param) bool { return p.Name == name }))
}

// rest returns the arguments of *args.
func (c arrayCall) rest() (args []val) {
	for _, v := range c.bound[c.signature.Rest].(value.Tuple) {
		args = append(args, v.(val))
	}
	return args
}

// first returns the first argument as an array that has axes.
func (c arrayCall) first() array {
	a := c.operand(c.at(0))
	need(a.Rank() > 0)
	return a
}

func (c arrayCall) second() array { return c.operand(c.at(1)) }

// operands returns the items of the first argument.
func (c arrayCall) operands() (all []array) {
	for _, v := range c.itemsOf(c.at(0)) {
		all = append(all, c.operand(v))
	}
	need(all != nil)
	return all
}

// fixedInt returns an integer that is guarded to stay the same.
func (r recorder) fixedInt(v val) int {
	n := must(r.index(v))
	r.GuardValue(n)
	return int(r.Bits(n))
}

func (c arrayCall) integer(name string, fallback int) int {
	if v := c.get(name); v != nil {
		return c.fixedInt(v)
	}
	return fallback
}

func (c arrayCall) flag(name string) bool {
	v := c.get(name)
	if v == nil {
		return false
	}
	n := must(c.number(v))
	need(n.DType == dtype.Bool)
	return c.Holds(n.Re)
}

func (c arrayCall) word(name, fallback string) string {
	v := c.get(name)
	if v == nil {
		return fallback
	}
	word, ok := c.object(v).(string)
	need(ok)
	c.Constant(v)
	return word
}

// oneOrMany returns the items of a sequence, or else v alone.
func (r recorder) oneOrMany(v val) []val {
	if r.isSequence(v) {
		return r.itemsOf(v)
	}
	return []val{v}
}

func checkedAxis(axis, rank int) int {
	need(axis >= -rank && axis < rank)
	return (axis + rank) % rank
}

// axis returns the one axis that the argument of that name gives.
func (c arrayCall) axis(fallback, rank int) int {
	return checkedAxis(c.integer("axis", fallback), rank)
}

// axes returns those that the argument axis gives, or all.
func (c arrayCall) axes(rank int) (axes layout.AxisSet) {
	v := c.get("axis")
	if v == nil {
		return layout.AllAxes(rank)
	}
	_, isList := c.object(v).(*value.List)
	need(!isList && v.Type != c.list)
	axes = layout.Axes(c.axisList(c.oneOrMany(v), rank), rank)
	need(axes != 0)
	return axes
}

// axisList returns the axes that items give, which must differ.
func (c arrayCall) axisList(items []val, rank int) (axes []int) {
	for _, item := range items {
		axis := checkedAxis(c.fixedInt(item), rank)
		need(!slices.Contains(axes, axis))
		axes = append(axes, axis)
	}
	return axes
}

// along returns a and the argument axis, or else a flattened and 0.
func (c arrayCall) along(a array) (array, int) {
	if c.get("axis") == nil {
		return c.w.Flat(a), 0
	}
	return a, c.axis(0, a.Rank())
}

// extent returns a length that is not negative.
func (c arrayCall) extent(v val) ir.Ref {
	n := c.w.Speculate(must(c.index(v)))
	need(c.Holds(c.Op(ir.Le, c.Int(0), n)))
	return n
}

func (c arrayCall) extents(items []val) (shape []ir.Ref) {
	need(len(items) > 0 && len(items) <= arrays.MaxAxes)
	for _, v := range items {
		shape = append(shape, c.extent(v))
	}
	return shape
}

// dtype returns the one that the argument of that name gives.
func (c arrayCall) dtype(fallback dtype.DType) dtype.DType {
	v := c.get("dtype")
	if v == nil {
		return fallback
	}
	switch c.object(v).(type) {
	case dtype.DType, *value.Type, string:
		dt := must(numpy.DTypeOf(c.run, c.Constant(v)))
		need(arrays.Handles(dt))
		return dt
	}
	need(false)
	return fallback
}

// callFunction records a call of a function of NumPy by its row, or returns nil.
func (r recorder) callFunction(fn any, args []val, names []string) val {
	if u := ufuncOf(fn); u != nil && len(args) == u.In+1 && r.isArray(args[u.In]) && (len(names) == 0 || slices.Equal(names, []string{"out"})) {
		return r.applyInto(u, args[u.In], nil, args[:u.In]...)
	} else if u != nil && len(args) == u.In+2 && r.isArray(args[u.In]) && slices.Equal(names, []string{"out", "where"}) {
		return r.applyInto(u, args[u.In], args[u.In+1], args[:u.In]...)
	} else if u != nil && len(args) == u.In+2 && r.isArray(args[u.In+1]) && slices.Equal(names, []string{"where", "out"}) {
		return r.applyInto(u, args[u.In+1], args[u.In], args[:u.In]...)
	}
	return arrayTable().functions[fn].call(r, args, names)
}

// callNumPy records a call with keywords of a function of the library, or returns nil.
func (r recorder) callNumPy(callee val, args []val, names []string) val {
	fn := r.Object(callee)
	if !r.isLibrary(fn) || builtinRules()[fn] != nil {
		return nil
	} else if v := r.callFunction(r.Constant(callee), args, names); v != nil {
		return v
	} else if !r.areOperands(args) {
		return nil
	} else if r.staysLazy(args) {
		return r.Call(named(r.fn, nameOf(fn)), writesElements, r.args...)
	}
	return r.Call(named(host.CallKeywords, nameOf(fn)), writesElements, r.args...)
}

// areOperands reports, under guards, whether the library can take values without running
// script code: those that are plain, dtypes, and new or constant sequences of them.
func (r recorder) areOperands(values []val) bool {
	return !slices.ContainsFunc(values, func(v val) bool {
		switch x := r.object(v).(type) {
		case dtype.DType:
			return !r.HasType(v, x)
		case *value.Type:
			return !r.IsConst(v.Word) || !r.isLibrary(x)
		case value.Tuple:
			return !r.IsConst(v.Word) || len(x) > maxVirtualItems || !r.areOperands(r.itemsOf(v))
		}
		return !r.isPlain(v) && (!r.isVirtualSequence(v) || !r.areOperands(v.Fields))
	})
}

// staysLazy reports whether a residual call should leave its result to the interpreter's
// fusion. That is for large arrays: the trace itself goes on from a small one.
func (r recorder) staysLazy(args []val) bool {
	return host.IsTemp(r.fn) && slices.ContainsFunc(args, func(v val) bool {
		if _, pending := r.object(v).(*value.Virtual); pending {
			return true
		}
		a, ok := r.array(v)
		return ok && r.Bits(r.arrays().Size(a.Shape)) > arrays.MaxSize
	})
}

func ufuncOf(fn any) (u *ops.Ufunc) {
	if b, ok := fn.(*value.Builtin); ok && b.Class != nil {
		u, _ = b.Data.(*ops.Ufunc)
	}
	return u
}

// methodRow returns the row for a method of an array, a ufunc or a random generator. It has no body if there is none.
func (r recorder) methodRow(self val, name string) arrayRow {
	switch t := arrayTable(); {
	case r.isArray(self):
		return t.methods[name]
	case ufuncOf(r.object(self)) != nil:
		return t.ufuncMethods[name]
	case r.isRandomGenerator(self):
		return t.drawMethods[name]
	}
	return arrayRow{}
}

// A boundMethod is the Data of a virtual method, whose field is the receiver. A call with keywords makes one.
type boundMethod struct{ name string }

// bindMethod is self.name if that has a row, and otherwise nil.
func (r recorder) bindMethod(self val, name string) val {
	if r.methodRow(self, name).body == nil {
		return nil
	} else if !self.IsVirtual() {
		r.GuardClass(self)
	}
	if _, isFunction := r.object(self).(*value.Builtin); isFunction {
		r.Constant(self)
	} else if r.isRandomGenerator(self) && !r.hasMember(self, name) {
		return nil
	}
	t, run := r.boundMethods[name], r.run
	if t == nil {
		t = &tracer.VirtualType{Name: name, Data: boundMethod{name}, Make: func(f []jitcode.Value) any { return value.GetAttr(run, f[0].Ref, name) }}
		r.boundMethods[name] = t
	}
	return tracer.Virtual(t, self)
}

func (r recorder) hasMember(v val, name string) bool {
	return value.TypeOf(r.Object(v)).Members()[name] != nil
}

// callBound records a call of what bindMethod gave, or returns nil for any other callee.
func (r recorder) callBound(callee val, args []val, names []string) val {
	if callee.Type == nil {
		return nil
	}
	method, ok := callee.Type.Data.(boundMethod)
	if !ok {
		return nil
	}
	self := callee.Fields[0]
	if v := r.methodRow(self, method.name).call(r, append([]val{self}, args...), names); v != nil {
		return v
	} else if r.areOperands(args) {
		return r.Call(named(r.fn, method.name), writesElements, r.args...)
	}
	return nil
}
