package einsum

import (
	"slices"
	"strings"
	"testing"
)

// The order shows in the time that a contraction takes, and not in its result.
func TestNextAvoidsLargeProducts(t *testing.T) {
	for subscripts, want := range map[string][2]int{"i,j,jk": {1, 2}, "ij,kl,j": {0, 2}, "ij,jk,lm": {0, 1}, "ij,jk,k": {1, 2}} {
		var ndims []int
		for term := range strings.SplitSeq(subscripts, ",") {
			ndims = append(ndims, len(term))
		}
		terms, output := Parse(subscripts, ndims)
		var sizes Sizes
		for _, label := range slices.Concat(terms...) {
			sizes.Add(label, 100)
		}
		if i, j, _ := Next(terms, output, sizes); [2]int{i, j} != want {
			t.Errorf("%s starts with the terms %d and %d, want %v", subscripts, i, j, want)
		}
	}
}
