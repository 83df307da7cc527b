package np_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/np"
)

var numericTypes = []dtype.DType{
	dtype.Bool, dtype.Int8, dtype.Int16, dtype.Int32, dtype.Int64, dtype.Uint8, dtype.Uint16, dtype.Uint32, dtype.Uint64,
	dtype.Float16, dtype.Float32, dtype.Float32, dtype.Float64, dtype.Float64, dtype.Float64, dtype.Complex64, dtype.Complex128,
}

func pick[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

// A generator makes random operands and expressions.
type generator struct {
	*rand.Rand
	allocate func(dt dtype.DType, shape []int) *np.Array
}

// shape returns lengths around those at which the driver changes its plan.
func (g generator) shape(maxSize int) []int {
	for {
		shape := make([]int, g.IntN(4))
		for i := range shape {
			shape[i] = pick(g.Rand, []int{1, 2, 3, 4, 7, 8, 9, 17, 33, 64, 131, 300, 1025, 5000, 70001})
		}
		if size := layout.Size(shape); size <= maxSize && size >= maxSize/3000 {
			return shape
		}
	}
}

// array returns random values that broadcast to shape, in a random dtype and layout.
func (g generator) array(shape []int) *np.Array {
	dt := pick(g.Rand, numericTypes)
	if g.IntN(10) == 0 {
		dt = dt.NewByteOrder('S')
	}
	shape = slices.Clone(shape)
	if g.IntN(4) == 0 {
		shape = shape[g.IntN(len(shape)+1):]
	}
	order, steps := layout.Identity(len(shape)), make([]any, len(shape))
	if g.IntN(4) == 0 {
		order = g.Perm(len(shape))
	}
	stored := make([]int, len(shape))
	for axis := range shape {
		if g.IntN(8) == 0 {
			shape[axis] = 1
		}
		step := pick(g.Rand, []int{1, 1, 1, 1, 1, 1, 1, 1, -1, 2, 3, -2})
		stored[order[axis]], steps[axis] = (shape[axis]-1)*layout.Abs(step)+1, np.Whole.Step(step)
	}
	a := g.allocate(dt, stored).Transpose(order...).Index(steps...)
	values := make([]float64, a.Size()+1)
	for i := range values {
		values[i] = g.NormFloat64() * 9
	}
	filling := np.Wrap(values[1:], shape...)
	if np.IsComplexObj(a) {
		filling = filling.Add(np.Wrap(values[:a.Size()], shape...).Mul(1i))
	}
	a.Set(filling)
	return a
}

// A step makes one more value from those so far. It panics if the dtypes or shapes do not suit it.
type step struct {
	name string
	run  func(values []*np.Array) *np.Array
}

func (g generator) step(values []*np.Array) step {
	i, j := len(values)-1-g.IntN(2), g.IntN(len(values))
	var axes []int
	for axis := range values[i].NDim() {
		if g.IntN(2) == 0 {
			axes = append(axes, axis)
		}
	}
	unary := func(name string, f func(a *np.Array) *np.Array) step {
		return step{fmt.Sprintf("%s(v%d)", name, i), func(v []*np.Array) *np.Array { return f(v[i]) }}
	}
	switch g.IntN(14) {
	case 0:
		dt := pick(g.Rand, numericTypes)
		return unary(dt.Name(), func(a *np.Array) *np.Array { return a.AsType(dt) })
	case 1, 2, 3:
		reductions := []func(any, ...np.Option) *np.Array{np.Sum, np.Sum, np.Sum, np.Mean, np.Var, np.Max, np.Min, np.Prod, np.Any}
		k, keep := g.IntN(len(reductions)), pick(g.Rand, []np.Option{{}, np.KeepDims()})
		return unary(fmt.Sprint("reduction ", k, " over ", axes), func(a *np.Array) *np.Array { return reductions[k](a, np.Axis(axes...), keep) })
	case 4:
		f := pick(g.Rand, []func(any, ...np.Option) *np.Array{np.CumSum, np.ArgMax})
		return unary(fmt.Sprint("cumsum or argmax over ", axes), func(a *np.Array) *np.Array { return f(a, np.Axis(axes...)) })
	case 5:
		views := []func(*np.Array) *np.Array{
			(*np.Array).T, (*np.Array).Real,
			func(a *np.Array) *np.Array { return a.Reshape(-1) },
			func(a *np.Array) *np.Array { return a.Index(np.Ellipsis, np.Whole.Step(-1)) },
			func(a *np.Array) *np.Array { return a.Index(-1, np.NewAxis) },
		}
		k := g.IntN(len(views))
		return unary(fmt.Sprint("view ", k), views[k])
	}
	u := pick(g.Rand, ops.All())
	if g.IntN(2) == 0 {
		u = pick(g.Rand, []*ops.Ufunc{ops.Add, ops.Multiply, ops.Subtract, ops.Where, ops.Power, ops.Remainder})
	}
	op, _ := np.LookupOp(u.Name)
	scalar := pick(g.Rand, []any{nil, nil, nil, 2, 7, 0.5})
	return step{fmt.Sprintf("%s(v%d, v%d or %v, v0)", u.Name, i, j, scalar), func(v []*np.Array) *np.Array {
		operands := []any{v[i], v[j], v[0]}
		if scalar != nil {
			operands[1] = scalar
		}
		result, _ := op.Call(operands[:u.In])
		return result
	}}
}

// An expression is steps over inputs. Its value is the last.
type expression struct {
	inputs []*np.Array
	steps  []step
}

func (g generator) expression(maxSize int) expression {
	shape := g.shape(maxSize)
	e := expression{inputs: []*np.Array{g.array(shape), g.array(shape), g.array(shape)}}
	values := slices.Clone(e.inputs)
	for want := 1 + g.IntN(6); len(e.steps) < want; {
		s := g.step(values)
		lazy := lazily(values)
		if np.Try(func() { lazy[0] = s.run(lazy) }) != nil || lazy[0].Size() > maxSize {
			continue
		}
		if np.Try(func() { values = append(values, s.run(values)) }) == nil {
			e.steps = append(e.steps, s)
		}
	}
	return e
}

func lazily(arrays []*np.Array) []*np.Array {
	lazy := make([]*np.Array, len(arrays))
	for i, a := range arrays {
		lazy[i] = a.Lazy()
	}
	return lazy
}

// bits returns the value's dtype, shape and elements, with every NaN made the same.
func (e expression) bits(fused bool) []byte {
	values := slices.Clone(e.inputs)
	if fused {
		values = lazily(values)
	}
	for _, s := range e.steps {
		values = append(values, s.run(values))
	}
	a := values[len(values)-1].Eval().Copy()
	if a.DType().IsInexact() {
		np.NanToNum(a, np.WithCopy(false), np.WithNaN(1234), np.WithPosInf(2345), np.WithNegInf(3456))
	}
	return append(fmt.Append(nil, a.DType(), a.Shape()), core.Elements[byte]((*core.Array)(a))...)
}

func (e expression) String() string {
	text := ""
	for i, a := range e.inputs {
		text += fmt.Sprintf("v%d: %s, shape %v, strides %v\n", i, a.DType(), a.Shape(), a.Strides())
	}
	for i, s := range e.steps {
		text += fmt.Sprintf("v%d = %s\n", i+len(e.inputs), s.name)
	}
	return text
}

// checkSameBits compares every way of evaluating e with the plainest.
func checkSameBits(t *testing.T, seed int, e expression) {
	t.Helper()
	defer func(level cpu.Level, threads int) { cpu.Active = level; np.SetThreads(threads) }(cpu.Active, np.SetThreads(1))
	cpu.Active = cpu.Portable
	want := e.bits(false)
	for level := cpu.Portable; level <= cpu.Supported; level++ {
		cpu.Active = level
		for _, threads := range []int{1, 3} {
			np.SetThreads(threads)
			for _, fused := range []bool{false, true} {
				if !bytes.Equal(e.bits(fused), want) {
					t.Errorf("seed %d differs on %s with %d threads, fused %t:\n%s", seed, level, threads, fused, e)
					return
				}
			}
		}
	}
}

func TestSameBitsEverywhere(t *testing.T) {
	for seed := range cases(1200) {
		g := generator{rand.New(rand.NewPCG(1, uint64(seed))), func(dt dtype.DType, shape []int) *np.Array { return np.Zeros(dt, shape...) }}
		maxSize := 2000
		if seed%12 == 0 {
			maxSize = 300_000
		}
		checkSameBits(t, seed, g.expression(maxSize))
	}
}

// cases returns how many of n random cases to run.
func cases(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}
