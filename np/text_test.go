package np_test

import (
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
)

func TestText(t *testing.T) {
	words := np.NewArray([]string{"ab", "Ā", "a"})
	for want, got := range map[string]*np.Array{
		"array([False, False,  True])":                               words.Less("ab"),
		"array([ True, False, False])":                               np.Equal(words.AsType(dtype.MustParse(">U5")), "ab"),
		"array(['ab!', 'Ā!', 'a!'], dtype='<U3')":                    words.Add("!"),
		"array([b'0.1', b'1e+06'], dtype='|S32')":                    np.NewArray([]float32{0.1, 1e6}).AsType(dtype.Bytes(0)),
		"array([  -1, 1000], dtype=int16)":                           np.NewArray([]string{" -1", "1_000"}).AsType(dtype.Int16),
		"array(['2020-01-01', '2020-03-04'], dtype='datetime64[D]')": np.NewArray([]string{"2020", "2020-03-04"}).AsType(dtype.MustParse("M8")),
	} {
		if got.Repr() != want {
			t.Errorf("got %#v, want %s", got, want)
		}
	}
	for name, f := range map[string]func(){
		"non-ASCII as bytes": func() { words.AsType(dtype.Bytes(0)) },
		"words as numbers":   func() { words.AsType(dtype.Float64) },
		"str plus bytes":     func() { words.Add(np.Bytes("x")) },
	} {
		if np.Try(f) == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
