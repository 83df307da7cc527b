//go:build unix

package np_test

import (
	"math/rand/v2"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/testing/testkit"
	"github.com/numjit/numjit/np"
)

// fenced returns an array whose first or last byte lies beside a page that cannot be touched.
func fenced(t *testing.T, dt dtype.DType, shape []int, atEnd bool) *np.Array {
	size := layout.Bytes(shape, dt.ItemSize())
	inside := testkit.Fenced(t, size)
	if atEnd {
		inside = inside[len(inside)-size:]
	}
	return (*np.Array)(core.Foreign(inside[:size], 0).View(dt, 0, shape, nil))
}

// A kernel that strays outside an operand ends the test with a fault.
func TestKernelsStayWithinTheirArrays(t *testing.T) {
	for seed := range cases(500) {
		r := rand.New(rand.NewPCG(2, uint64(seed)))
		g := generator{r, func(dt dtype.DType, shape []int) *np.Array { return fenced(t, dt, shape, r.IntN(4) > 0) }}
		checkSameBits(t, seed, g.expression(2000))
	}
}
