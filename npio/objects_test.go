package npio_test

import (
	"bytes"
	"fmt"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

// NumPy 2.5's savez wrote objects.npz. The member "foreign" holds a Decimal.
func TestNumPysObjectsNeedTheOption(t *testing.T) {
	for _, allowed := range []bool{false, true} {
		var opts []np.Option
		if allowed {
			opts = append(opts, npio.WithAllowPickle())
		}
		archive, err := npio.OpenNPZ("testdata/objects.npz", opts...)
		if err != nil {
			t.Fatal(err)
		}
		for name, want := range map[string]string{
			"mixed":   "[[<nil> 1180591620717411303424 é] [[1 [2.5 x]] map[n:3 w:[0. 1.]] 2020-01-02 00:00:00 +0000 UTC]]",
			"records": "[[1 a] [2 <nil>]]",
			"strings": "[a bé]",
			"foreign": "refused decimal.Decimal",
		} {
			a, err := archive.Load(name)
			got := fmt.Sprint(err)
			if err == nil {
				got = fmt.Sprint(a.ToList())
			}
			if !allowed {
				want = "allow_pickle=False"
			}
			if !strings.Contains(got, want) {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
		if err := archive.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestObjectsComeBack(t *testing.T) {
	for _, a := range []*np.Array{
		np.Wrap([]any{nil, 1i, big.NewRat(1, 3), np.Tuple{"a", true}, map[string]any{"k": []any{1.5}}, -90 * time.Minute}, 2, 3).T(),
		np.NewArray([]any{"a\x00", nil}, np.WithDType(dtype.String.WithNA(nil))),
		np.Ones(dtype.MustParse("i1,O"), 2),
	} {
		var file bytes.Buffer
		if err := npio.Write(&file, a); err == nil || file.Len() > 0 {
			t.Errorf("without the option, wrote %d bytes of %v", file.Len(), a.DType())
		}
		if err := npio.Write(&file, a, npio.WithAllowPickle()); err != nil {
			t.Fatal(err)
		}
		whole := file.Bytes()
		if back, err := npio.Read(bytes.NewReader(whole), npio.WithAllowPickle()); err != nil || back.DType() != a.DType() || !reflect.DeepEqual(back.ToList(), a.ToList()) {
			t.Errorf("wrote %#v, and read %#v: %v", a, back, err)
		}
		for n := range len(whole) {
			if _, err := npio.Read(bytes.NewReader(whole[:n]), npio.WithAllowPickle()); err == nil {
				t.Errorf("read %d of %d bytes without an error", n, len(whole))
			}
		}
	}
}

func TestJSONRefusesWhatItWouldChange(t *testing.T) {
	for want, a := range map[string]*np.Array{"not UTF-8": np.Wrap([]string{"\xff"}), "dtype object": np.Wrap([]any{1})} {
		if text, err := a.MarshalJSON(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %s and %v, want %s", text, err, want)
		}
	}
}

func TestObjectsAsCSV(t *testing.T) {
	for want, a := range map[string]*np.Array{
		"-1,'=2\n,\"a,b\"\n": np.Wrap([]any{-1, nil, "=2", "a,b"}, 2, 2).T(),
		"1\n\"\"\n3\n":       np.Wrap([]any{1, nil, 3}),
		"a,,\"\"\n":          np.NewArray([]any{[]any{"a", nil, ""}}, np.WithDType(dtype.String.WithNA(nil))),
	} {
		var file bytes.Buffer
		if err := npio.WriteCSV(&file, a); err != nil || file.String() != want {
			t.Errorf("got %q and %v, want %q", &file, err, want)
		}
	}
}
