package numpy_test

import (
	"strconv"
	"testing"

	"github.com/numjit/numjit/internal/lang/interp"
)

// BenchmarkStatement times one interpreted statement on small arrays.
func BenchmarkStatement(b *testing.B) {
	const setup = "a = np.arange(8.0); b = a + 1; m = np.ones((100, 100)); v = np.ones(1000); w = np.ones(4000); f = np.float32(1)\n"
	for _, statement := range []string{
		"pass", "a + b", "a * 2.0", "a += b", "np.sqrt(a)", "a[3]", "a[3] = 1.0", "a[2:5]", "a[2:5] = b[2:5]", "a.sum()", "a.shape[0]",
		"np.zeros(3)", "f * 2", "(m[50, 10:50] * m[10:50, 10]).sum()", "2 * a + 3 * b", "2 * v + 3 * v", "2 * w + 3 * w",
	} {
		b.Run(statement, func(b *testing.B) {
			program, err := interp.Compile("bench", setup+"for i in range("+strconv.Itoa(b.N)+"): "+statement)
			if err != nil {
				b.Fatal(err)
			}
			s := interp.NewSession(interp.Config{JIT: interp.JITOff})
			defer s.Close()
			b.ReportAllocs()
			if _, err := s.Run(b.Context(), program); err != nil {
				b.Fatal(err)
			}
		})
	}
}
