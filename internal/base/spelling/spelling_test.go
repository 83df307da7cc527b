package spelling

import "testing"

func TestSuggest(t *testing.T) {
	candidates := []string{"weight", "height", "bias", "zeros"}
	for typed, want := range map[string]string{
		"wieght": "weight", // a swap is one edit
		"BIAS":   "bias",
		"zeroes": "zeros",
		"eight":  "height", // a tie goes to the first in the alphabet
		"bias":   "",
		"ones":   "",
	} {
		if want != "" {
			want = ". Did you mean: '" + want + "'?"
		}
		if got := Suggest(typed, candidates); got != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
}
