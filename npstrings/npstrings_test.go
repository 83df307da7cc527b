package npstrings_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npstrings"
)

func Example() {
	names := npstrings.Title(npstrings.Strip([]string{" ada lovelace", "GRACE HOPPER "}))
	first, _, _ := npstrings.Partition(names, " ")
	fmt.Println(names, first, npstrings.StrLen(first))
	// Output: ['Ada Lovelace' 'Grace Hopper'] ['Ada' 'Grace'] [3 5]
}

func TestResults(t *testing.T) {
	a := np.NewArray([]string{"abcab", "Maß", ""})
	for want, got := range map[string]*np.Array{
		"['ABCAB' 'MASS' '']":          npstrings.Upper(a),
		"[ 3  1 -1]":                   npstrings.Find(a, "a", npstrings.WithStart(1)),
		"[6 4 1]":                      npstrings.Count(a, ""),
		"[ True False False]":          npstrings.EndsWith(a, "ca", npstrings.WithEnd(-1)),
		"[False  True False]":          npstrings.IsTitle(a),
		"['--bcab' 'M--ß' '']":         npstrings.Replace(a, "a", "--", np.WithCount(1)),
		"['abcab' 'Maß*' '****']":      npstrings.Center(a, 4, npstrings.WithFillChar("*")),
		"['bca' 'ßM' '']":              npstrings.Slice(a, npstrings.WithStep(-2)),
		"['bcab' 'Maß' '']":            npstrings.LStrip(a, npstrings.WithChars("a")),
		"['' 'ab' 'abab']":             npstrings.Multiply("ab", []int{-1, 1, 2}),
		"['-01' '123']":                npstrings.ZFill([]string{"-1", "123"}, 3),
		`[b'abcab' b'Ma\xc3\x9f' b'']`: npstrings.Encode(a),
		"['abcab' 'Maß' '']":           npstrings.Decode(npstrings.Encode(a)),
	} {
		if got.String() != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestFailures(t *testing.T) {
	for want, f := range map[error]func(){
		np.ErrType:     func() { npstrings.Upper([]int{1}) },
		np.ErrValue:    func() { npstrings.Index("abc", "z") },
		np.ErrOverflow: func() { npstrings.Multiply("abc", math.MaxInt) },
		np.ErrShape:    func() { npstrings.Find([]string{"a", "b"}, []string{"a", "b", "c"}) },
	} {
		if err := np.Try(f); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
