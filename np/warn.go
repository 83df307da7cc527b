package np

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
)

// These note NumPy's warnings, which only a script that waits for them gets.

const allNaN = "All-NaN slice encountered"

// warnIfAny warns where a test, which may cost a pass, holds for some element.
func (c *call) warnIfAny(message string, test func() *Array) {
	if c.Env.Warns() && c.any(test()) {
		c.Env.Warn("RuntimeWarning", message)
	}
}

func (c *call) warnIfEmpty(count *Array, message string) *Array {
	c.warnIfAny(message, func() *Array { return c.apply(ops.LessEqual, count, 0) })
	return count
}

func (c *call) warnIfNaN(extremes *Array) *Array {
	if mayHoldNaN(extremes) {
		c.warnIfAny(allNaN, func() *Array { return c.isNaN(extremes) })
	}
	return extremes
}

func (c *call) warnIfRealOnly(from, to dtype.DType) {
	if from.Kind() == dtype.KindComplex && to.IsNumeric() && to.Kind() != dtype.KindComplex && to != dtype.Bool {
		c.Env.Warn("ComplexWarning", "Casting complex values to real discards the imaginary part")
	}
}
