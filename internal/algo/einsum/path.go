package einsum

import (
	"fmt"
	"slices"
	"strings"
)

// Path returns the contractions that Next chooses, numbered as NumPy's einsum_path does,
// where each result joins the end of the list, and a line of text for each.
func Path(terms [][]Label, output []Label, sizes Sizes) (path [][]int, report string) {
	if len(terms) == 1 {
		return [][]int{{0}}, "nothing to contract"
	}
	terms = slices.Clone(terms)
	places := make([]int, len(terms)) // of each term in NumPy's list
	for i := range places {
		places[i] = i
	}
	var lines []string
	for len(terms) > 1 {
		i, j, p := Next(terms, output, sizes)
		low, high := min(places[i], places[j]), max(places[i], places[j])
		path = append(path, []int{low, high})
		lines = append(lines, fmt.Sprintf("%s,%s->%s: %.4g multiplications, %.4g elements", joined(terms[i]), joined(terms[j]),
			joined(p.Result()), sizes.count(p.Result())*sizes.count(p.Summed), sizes.count(p.Result())))
		for k, place := range places {
			places[k] -= min(max(place-low, 0), 1) + min(max(place-high, 0), 1)
		}
		terms[i], places[i] = p.Result(), len(terms)-2
		terms, places = slices.Delete(terms, j, j+1), slices.Delete(places, j, j+1)
	}
	return path, strings.Join(lines, "\n")
}

func joined(labels []Label) string {
	var text strings.Builder
	for _, l := range labels {
		text.WriteString(l.String())
	}
	return text.String()
}
