package chrono

import (
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
)

func FuzzParse(f *testing.F) {
	for i, s := range []string{"2024", "2024-02-29", "-0044-03-15T12", "2024-01-01 00:00:59.123456789", "1999-12-31T23:59+05:30", "1970-01-01T00Z", "NaT", "-12"} {
		f.Add(s, uint8(i))
	}
	f.Fuzz(func(t *testing.T, s string, choice uint8) {
		unit := dtype.Unit(choice) % (dtype.Attosecond + 1)
		for _, asked := range []dtype.DType{dtype.Timedelta64(unit), dtype.Datetime64(unit)} {
			v, dt, err := parse(s, asked)
			if err != nil || dt.Kind() != dtype.KindDatetime {
				continue
			}
			// As in NumPy, a count wraps around far beyond any year that people use.
			if text := Format(v, dt); -1<<50 < v && v < 1<<50 {
				if again, _, err := Parse(text, dt); err != nil || again != v {
					t.Errorf("%d of %v is %s, which reads back as %d, %v", v, dt, text, again, err)
				}
			}
		}
	})
}

func parse(s string, asked dtype.DType) (v int64, dt dtype.DType, err error) {
	defer fault.Catch(&err)
	return Parse(s, asked)
}
