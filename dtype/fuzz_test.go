package dtype_test

import (
	"errors"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func FuzzParse(f *testing.F) {
	for _, s := range []string{"f8", ">i4", "complex128", "U12", "M8[25us]", "timedelta64[D]", "(2,3)f4", "i4, 3u1, (2,)S5", "|V0", "?", "T"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		d, err := dtype.Parse(s)
		if err != nil {
			if _, named := errors.AsType[*np.Error](err); !named {
				t.Fatalf("got a %T: %v", err, err)
			}
			return
		}
		if d.ItemSize() < 0 || d.Repr() == "" {
			t.Fatalf("got %s, of %d bytes", d.Repr(), d.ItemSize())
		}
		if d.Kind() == dtype.KindString {
			return // its str is no spelling, in NumPy either
		}
		if again, err := dtype.Parse(d.TypeStr()); err != nil || again.ItemSize() != d.ItemSize() {
			t.Errorf("%s reads back as %v, %v", d.TypeStr(), again, err)
		}
	})
}
