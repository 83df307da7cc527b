package ops

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/minifloat"
	"github.com/numjit/numjit/internal/jit/ir"
)

// RowMode returns the freest order in which l may combine a row of elements and still give NumPy's bits.
func (l *Loop) RowMode() ir.Mode {
	switch u, dt := l.Ufunc, l.Out[0]; {
	case !u.Reorderable || l.In[1] != dt:
	case u == Add && dt.IsInexact() && !minifloat.IsExtension(dt): // ml_dtypes adds in order
		return ir.Pairwise
	case !dt.IsInexact() || u.Identity == nil && dt.Kind() == dtype.KindFloat:
		return ir.Fold
	}
	return ir.Serial
}

// NumParts returns how many values hold an element of dt.
func NumParts(dt dtype.DType) int {
	if dt.Kind() == dtype.KindComplex {
		return 2
	}
	return 1
}

// Lanes returns the number of accumulators in NumPy's sum of dt.
func Lanes(dt dtype.DType) int { return 8 / NumParts(dt) }

// Fold ends k's body, which e emits, with x as the element that l combines over a row.
// It returns the emitter of k's Finish, and the row's total there.
func (e Emitter) Fold(k *ir.Kernel, l *Loop, x Val) (finish Emitter, total Val) {
	dt := l.Out[0]
	e.yield(e.CastChecked(x, dt, l.Check))
	combine, finish := Emitter{ir.NewBuilder(), e.Field}, Emitter{ir.NewBuilder(), e.Field}
	combine.yield(combine.Apply(l, combine.param(dt, 0), combine.param(dt, NumParts(dt)))[0])
	k.Combine, k.Finish, k.Lanes = combine.Trace(), finish.Trace(), Lanes(dt)
	return finish, finish.param(dt, 0)
}

func (e Emitter) param(dt dtype.DType, first int) Val {
	v := Val{DType: dt, Re: e.Param(PartType(dt), first)}
	if NumParts(dt) == 2 {
		v.Im = e.Param(PartType(dt), first+1)
	}
	return v
}

func (e Emitter) yield(v Val) {
	if e.Yield(0, v.Re); NumParts(v.DType) == 2 {
		e.Yield(1, v.Im)
	}
}
