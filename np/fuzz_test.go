package np_test

import (
	"context"
	"testing"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

// Each byte of shapes makes an operand: two bits give the number of axes, and two more each length.
func FuzzEinsum(f *testing.F) {
	f.Add("ij,jk->ik", []byte{0xaa, 0xaa})
	f.Add("...ii->...i", []byte{0xff})
	f.Add("a, b...c ,", []byte{0x55, 0xe7, 0})
	f.Add("ij,jk,kl,li", []byte{0xfe, 0xfe, 0xfe, 0xd6})
	f.Fuzz(func(t *testing.T, subscripts string, shapes []byte) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		var operands []any
		for _, b := range shapes[:min(len(shapes), 5)] {
			shape := []int{int(b >> 2 & 3), int(b >> 4 & 3), int(b >> 6)}
			operands = append(operands, np.Ones(dtype.Int64, shape[:b&3]...))
		}
		var result *np.Array
		if np.Try(func() { result = np.Einsum(subscripts, append(operands, np.WithContext(ctx))...) }) != nil || result.Size() == 0 {
			return
		}
		if least, most := np.Item[int](result.Min()), np.Item[int](result.Max()); least != most {
			t.Errorf("sums of ones range from %d to %d", least, most)
		}
	})
}
