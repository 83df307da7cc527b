package interp

import (
	"fmt"
	"strings"
	"testing"
)

// A rule takes many kinds of operand for an array. Its result must have the type, the value and
// the identity that the interpreter's has, whichever kind it got.
func TestEveryKindOfOperandInTraces(t *testing.T) {
	const prelude = `import numpy as np
def show(case):
    try: r, x = case()
    except Exception as e: print(type(e).__name__)
    else: print(repr(r), r is x, isinstance(x, np.ndarray) and np.may_share_memory(r, x))
`
	operands := strings.Fields(`range(1,4) [1,2.5] (True,False) [[1,2],(3,4)] [np.float32(1),2] [2**63,1] [] 2 True 2.5 1j np.int8(3) np.True_
		np.array(2.5) np.arange(3)[::-1] np.eye(2,dtype='f4').T np.arange(3)>0 np.arange(3,dtype='>i4')`)
	uses := strings.Fields(`+x x*1 x[...] abs(x) sum(x) max(x,x) (x,1)<(1,1) np.array(x) np.asarray(x) np.asarray(x,float) np.asanyarray(x)
		np.ascontiguousarray(x) np.atleast_1d(x) np.atleast_2d(x) np.copy(x) np.ravel(x) np.squeeze(x) np.transpose(x) np.reshape(x,-1) np.real(x)
		np.flip(x) np.round(x) np.diff(x,0) np.nan_to_num(x) np.sum(x) np.max(x) np.cumsum(x) np.sort(x) np.zeros_like(x) np.where(x,x,0)
		np.hstack([x]) np.dot(x,1) np.tile(x,1) np.roll(x,0) np.clip(x,0,2) np.shape(x)`)
	for _, use := range uses {
		source := prelude
		for _, operand := range operands {
			source += fmt.Sprintf("def case():\n    x = %s\n    for i in range(6): r = %s\n    return r, x\nshow(case)\n", operand, use)
		}
		got, stats := traced(t, source, Config{JIT: JITForce})
		if want := output(t, source, Config{JIT: JITOff}); got != want || strings.Contains(got, "Traceback") || stats.Turns() == 0 {
			got, want := firstDifference(got, want)
			t.Errorf("%s: %+v\n got %q\nwant %q", use, stats, got, want)
		}
	}
}
