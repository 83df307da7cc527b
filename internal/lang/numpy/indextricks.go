package numpy

import (
	"math/cmplx"
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A trick is an object such as np.r_, which does its work when it is subscripted.
type trick struct {
	get func(r *value.Run, index any) any
}

func defineIndexTricks() {
	value.Register[*trick](&value.Type{Name: "IndexTrick", Module: "numpy", Slots: value.Slots{
		GetItem: func(r *value.Run, x, index any) any { return x.(*trick).get(r, index) },
	}})
	numpy.Extend(func() value.Members {
		return value.Members{
			"s_":        &trick{func(_ *value.Run, index any) any { return index }},
			"index_exp": &trick{func(_ *value.Run, index any) any { return value.Tuple(subscripts(index)) }},
			"r_":        &trick{joiner{axis: 0, ndim: 1, place: -1}.join},
			"c_":        &trick{joiner{axis: -1, ndim: 2, place: 0}.join},
			"ogrid":     &trick{func(r *value.Run, index any) any { return grid(r, index, true) }},
			"mgrid":     &trick{func(r *value.Run, index any) any { return grid(r, index, false) }},
		}
	})
}

// samples returns the numbers that a slice stands for. An imaginary step is their count.
func samples(r *value.Run, x any) *np.Array {
	s, ok := x.(value.Slice)
	if !ok {
		value.Raise(value.TypeError, "expected a slice, not '%s'", value.TypeName(x))
	}
	start, stop := operand(r, s.Start), operand(r, s.Stop)
	if start == nil {
		start = 0
	}
	if count, ok := value.Plain(r, s.Step).(complex128); ok {
		return np.Linspace(start, stop, int(cmplx.Abs(count)), env(r))
	}
	return np.Arange(start, stop, operand(r, s.Step), env(r))
}

func grid(r *value.Run, index any, sparse bool) any {
	slices, several := index.(value.Tuple)
	if !several {
		return samples(r, index)
	}
	vectors, bounds := make([]any, len(slices)), []any{0} // whose dtypes decide that of the grid
	for i, x := range slices {
		vectors[i] = samples(r, x)
		s := x.(value.Slice)
		for _, bound := range []any{s.Start, s.Stop, s.Step} {
			if value.TypeOf(value.Plain(r, bound)) == value.ComplexType {
				bound = value.Unary(r, value.Abs, bound)
			}
			if bound != nil {
				bounds = append(bounds, operand(r, bound))
			}
		}
	}
	dt := np.ResultType(bounds...)
	for i, v := range vectors {
		vectors[i] = np.AsType(v, dt, env(r))
	}
	if sparse {
		return bind.FromGo(r, np.Meshgrid(vectors, np.WithIndexing("ij"), np.WithSparse(), env(r)))
	}
	return np.Stack(np.Meshgrid(vectors, np.WithIndexing("ij"), np.WithCopy(false), env(r)), env(r))
}

// A joiner concatenates along axis, after raising each part to ndim axes, with its own from place on.
type joiner struct{ axis, ndim, place int }

func (j joiner) join(r *value.Run, index any) any {
	if text, ok := index.(string); ok {
		return bind.Send(r, numpy, "bmat", text)
	}
	items, form := subscripts(index), ""
	if len(items) > 0 {
		if directive, ok := items[0].(string); ok {
			if items = items[1:]; directive == "r" || directive == "c" {
				form = directive
			} else {
				j.parse(directive)
			}
		}
	}
	parts := make([]any, len(items))
	for i, item := range items {
		parts[i] = operand(r, item)
		if value.TypeOf(item) == value.SliceType {
			parts[i] = samples(r, item)
		}
	}
	dt := np.ResultType(parts...)
	for i, part := range parts {
		parts[i] = j.raise(np.AsArray(part, np.WithDType(dt), env(r)))
	}
	joined := np.Concatenate(parts, np.Axis(j.axis), env(r))
	if form == "" {
		return joinedAs(r, joined, items)
	} else if form == "c" && joined.NDim() == 1 {
		joined = np.ExpandDims(joined, 1)
	}
	return bind.Send(r, numpy, "asmatrix", joined)
}

func (j *joiner) parse(directive string) {
	fields := []*int{&j.axis, &j.ndim, &j.place}
	for i, text := range strings.Split(directive, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || i >= len(fields) || n > 64 {
			value.Raise(value.ValueError, "unknown special directive %q", directive)
		}
		*fields[i] = n
	}
}

func (j joiner) raise(a *np.Array) *np.Array {
	extra := max(j.ndim-a.NDim(), 0)
	before := j.place
	if before < 0 {
		before += extra + 1
	}
	return a.Reshape(slices.Insert(slices.Repeat([]int{1}, extra), max(0, min(before, extra)), a.Shape()...)...)
}
