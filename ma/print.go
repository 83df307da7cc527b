package ma

import (
	"github.com/numjit/numjit/np"
)

// String returns the elements as NumPy prints them, with -- for those that are masked.
func (a *Array) String() string {
	if a == nil || a.data == nil {
		return "<nil>"
	} else if a.mask == nil {
		return a.data.String()
	}
	const threshold, edge = 1000, 3
	shown, limit := a, threshold
	if a.Size() > threshold { // only the edges are printed, so one element stands for the rest
		limit = 0
		for axis, n := range a.Shape() {
			if n > 2*edge {
				shown = shown.each(func(x *np.Array) *np.Array { return x.Take([]int{0, 1, 2, 3, -3, -2, -1}, np.Axis(axis)) })
			}
		}
	}
	flat := shown.Eval().Reshape(shown.Size())
	text := func(position *np.Array) string {
		element := flat.Index(np.Item[int](position))
		if np.Item[bool](element.mask) {
			return "--"
		}
		return element.data.String()
	}
	return np.Array2String(np.Arange(flat.Size()).Reshape(shown.Shape()...),
		np.WithThreshold(limit), np.WithEdgeItems(edge), np.WithFormatter(map[string]func(*np.Array) string{"all": text}))
}
