// Package sorting orders the elements of arrays as NumPy does, with NaN and NaT last.
// All of it rests on package quick's sort of integers. Real numbers and times are recoded
// as such keys and back. Everything else is seen as Rows of words, which are sorted with
// their positions packed in.
//
// Arrays come in native byte order. A lane is a stretch of the last axis of a dense array.
package sorting

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/algo/sorting/quick"
	"github.com/numjit/numjit/internal/array/core"
)

// KeyType returns the dtype in which Sort and Pick take elements of dt: dt itself in
// native order, or one that is wider and holds it exactly. It is zero if there is none.
func KeyType(dt dtype.DType) dtype.DType {
	switch {
	case dt.Kind() == dtype.KindComplex || !dt.IsNumeric() && !dt.IsTime() && dt != dtype.Bool:
		return dtype.DType{}
	case dt.ItemSize() >= 4:
		return dt.Native()
	case dt.Kind() == dtype.KindFloat:
		return dtype.Float32
	}
	return dtype.Int32
}

// recoding returns the map from a key type's bits to keys. Those of floats count upwards
// from the negative NaNs to the positive ones, so a subtraction wraps the former around to
// the end. The same goes for NaT, the lowest integer.
func recoding(dt dtype.DType, descending bool) (r quick.Recoding) {
	lowest := int64(-1) << (8*dt.ItemSize() - 1)
	if descending {
		r.Flip = -1
	}
	switch {
	case dt.Kind() == dtype.KindFloat:
		r.Fold, r.After = ^lowest, infinity(dt.ItemSize())-^lowest
	case dt.Kind() == dtype.KindUint:
		r.Flip ^= lowest
	case dt.IsTime() && !descending:
		r.After = -1
	}
	return r
}

// infinity returns the bits of that float of so many bytes.
func infinity(size int) int64 {
	return [...]int64{0x7f800000, 0x7ff0000000000000}[size/8]
}

// A Job says how to order each lane.
type Job struct {
	Length     int   // of a lane, above 0
	Ranks      []int // if not nil, only partition at these, which ascend
	Descending bool
	Stable     bool // keep zeros of either sign, and NaNs, in their order
}

func (j Job) nanos() float64 {
	if j.Ranks != nil {
		return min(quick.Nanos(j.Length), 300+1.5*float64(j.Length*len(j.Ranks)))
	}
	return quick.Nanos(j.Length)
}

func arrange[K quick.Key](s quick.Sorter[K], keys []K, ranks []int) {
	if ranks == nil {
		s.Sort(keys)
	} else {
		s.Select(keys, ranks)
	}
}

// Sort writes the lanes of src, of a KeyType, in order to dst. That may be src itself,
// unless the job is stable and the elements are floats.
func Sort(env *core.Env, dst, src *core.Array, job Job) {
	if src.DType().ItemSize() == 4 {
		sortLanes(env, core.Elements[int32](dst), core.Elements[int32](src), src.DType(), job)
	} else {
		sortLanes(env, core.Elements[int64](dst), core.Elements[int64](src), src.DType(), job)
	}
}

func sortLanes[K quick.Key](env *core.Env, dst, src []K, dt dtype.DType, job Job) {
	r, n := recoding(dt, job.Descending), job.Length
	restore := job.Stable && dt.Kind() == dtype.KindFloat
	quick.Team{Env: env}.Share(len(src)/n, job.nanos(), func(t quick.Team, lo, hi int) {
		s, keys := quick.New[K](t), dst[lo*n:hi*n]
		recoder := quick.New[K](quick.Team{Solo: t.Solo}) // cannot be canceled, so no element stays a key
		recoder.Recode(keys, src[lo*n:hi*n], r)
		defer recoder.Recode(keys, keys, quick.Inverse(r))
		for start := 0; start < len(keys); start += n {
			lane := keys[start : start+n]
			arrange(s, lane, job.Ranks)
			if restore {
				restoreTies(lane, src[lo*n+start:][:n], r, K(infinity(dt.ItemSize())))
			}
		}
	})
}

// restoreTies puts the sorted keys of floats that are equal, yet differ in their bits,
// back in the order that they have in src.
func restoreTies[K quick.Key](keys, src []K, r quick.Recoding, inf K) {
	magnitude := K(r.Fold)
	zero := min(quick.Recoded(K(0), r), quick.Recoded(^magnitude, r))
	zeros, found := slices.BinarySearch(keys, zero)
	mixed := false
	if found {
		_, mixed = slices.BinarySearch(keys, zero+1)
	}
	nans, _ := slices.BinarySearch(keys, max(quick.Recoded(inf, r), quick.Recoded(inf|^magnitude, r))+1)
	if !mixed && (nans == len(keys) || keys[nans] == keys[len(keys)-1]) {
		return
	}
	for _, x := range src {
		if x&magnitude == 0 {
			keys[zeros] = quick.Recoded(x, r)
			zeros++
		} else if x&magnitude > inf {
			keys[nans] = quick.Recoded(x, r)
			nans++
		}
	}
}

// Pick writes to each lane of dst the elements of some ranks in that lane of src. Both
// are matrices of one KeyType. The ranks are one list for all lanes, or one for each.
func Pick(env *core.Env, dst, src *core.Array, ranks []int) {
	if src.DType().ItemSize() == 4 {
		pick[int32](env, dst, src, ranks)
	} else {
		pick[int64](env, dst, src, ranks)
	}
}

func pick[K quick.Key](env *core.Env, dst, src *core.Array, ranks []int) {
	lanes, n, width := src.Shape()[0], src.Shape()[1], dst.Shape()[1]
	r, picked, elements := recoding(src.DType(), false), core.Elements[K](dst), core.Elements[K](src)
	quick.Team{Env: env}.Share(lanes, Job{Length: n, Ranks: ranks[:width]}.nanos(), func(t quick.Team, lo, hi int) {
		s, keys := quick.New[K](t), scratch[K](env, src.DType(), n)
		ascending := core.Scratch[int](env, width)
		for lane := lo; lane < hi; lane++ {
			own := ranks[lane*width%len(ranks):][:width]
			if lane == lo || len(ranks) > width {
				copy(ascending, own)
				slices.Sort(ascending)
			}
			s.Recode(keys, elements[lane*n:][:n], r)
			s.Select(keys, ascending)
			for i, rank := range own {
				picked[lane*width+i] = quick.Recoded(keys[rank], quick.Inverse(r))
			}
		}
	})
}

// scratch returns n elements of working memory that the caller must write before it reads them.
func scratch[K quick.Key](env *core.Env, dt dtype.DType, n int) []K {
	return core.Elements[K](core.Uninitialised(env, dt, []int{n}, nil))
}
