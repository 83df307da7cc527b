package numpy

import (
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

const (
	sortParams      = "axis=-1, kind=None, order=None, *, stable=None, descending=None)"
	partitionParams = "kth, axis=-1, kind='introselect', order=None)"
	medianParams    = "(a, axis=None, out=None, overwrite_input=False, keepdims=False)"
	quantileParams  = "(a, q, axis=None, out=None, overwrite_input=False, method='linear', keepdims=False, *, weights=None)"
)

func defineSorting() {
	bind.Functions(numpy, sortingRows)
	both(func() []row {
		return []row{
			{"argsort(a, " + sortParams, np.ArgSort},
			{"argpartition(a, " + partitionParams, np.ArgPartition},
			{"searchsorted(a, v, side='left', sorter=None)", np.SearchSorted},
		}
	})
	bind.Methods(ndarray, func() []row {
		return []row{
			{"sort(self, /, " + sortParams, (*np.Array).SortInPlace},
			{"partition(self, " + partitionParams, (*np.Array).PartitionInPlace},
		}
	})
}

func sortingRows() []row {
	return []row{
		{"sort(a, " + sortParams, np.Sort},
		{"partition(a, " + partitionParams, np.Partition},
		{"sort_complex(a)", np.SortComplex},
		{"lexsort(keys, axis=-1)", np.LexSort},
		{"unique(ar, return_index=False, return_inverse=False, return_counts=False, axis=None, *, equal_nan=True, sorted=True)", unique},
		{"unique_values(x, /)", keepingNaNs(np.Unique)},
		{"unique_all(x, /) -> array", keepingNaNs(np.UniqueAll)},
		{"unique_counts(x, /)", uniquePair(np.UniqueCounts, "UniqueCountsResult", "counts")},
		{"unique_inverse(x, /)", uniquePair(np.UniqueInverse, "UniqueInverseResult", "inverse_indices")},
		{"isin(element, test_elements, assume_unique=False, invert=False, *, kind=None) -> array", np.IsIn},
		{"intersect1d(ar1, ar2, assume_unique=False, return_indices=False)", intersect},
		{"union1d(ar1, ar2)", np.Union1D},
		{"setdiff1d(ar1, ar2, assume_unique=False)", np.SetDiff1D},
		{"setxor1d(ar1, ar2, assume_unique=False)", np.SetXor1D},
		{"median" + medianParams, np.Median},
		{"nanmedian" + medianParams, np.NanMedian},
		{"quantile" + quantileParams, np.Quantile},
		{"percentile" + quantileParams, np.Percentile},
		{"nanquantile" + quantileParams, np.NanQuantile},
		{"nanpercentile" + quantileParams, np.NanPercentile},
	}
}

func unique(x any, index, inverse, counts bool, opts ...np.Option) raw {
	var all np.UniqueAllResult
	switch {
	case index || inverse && counts:
		all = np.UniqueAll(x, opts...)
	case inverse:
		all.Values, all.InverseIndices = np.UniqueInverse(x, opts...)
	case counts:
		all.Values, all.Counts = np.UniqueCounts(x, opts...)
	default:
		return np.Unique(x, opts...)
	}
	results := value.Tuple{all.Values}
	if index {
		results = append(results, all.Indices)
	}
	if inverse {
		results = append(results, all.InverseIndices)
	}
	if counts {
		results = append(results, all.Counts)
	}
	return results
}

// keepingNaNs binds a form of unique that the array API defines, in which NaNs differ.
func keepingNaNs[T any](f func(any, ...np.Option) T) func(*value.Run, any) T {
	return func(r *value.Run, x any) T { return f(x, np.WithEqualNaN(false), env(r)) }
}

func uniquePair(f func(any, ...np.Option) (*np.Array, *np.Array), name, field string) func(*value.Run, any) raw {
	return keepingNaNs(func(x any, opts ...np.Option) raw {
		values, other := f(x, opts...)
		return &value.NamedTuple{Name: name, Fields: []string{"values", field}, Items: []any{values, other}}
	})
}

func intersect(r *value.Run, x, y any, assumeUnique raw, withIndices bool) raw {
	opts := []np.Option{bind.Option(r, "assume_unique", assumeUnique), env(r)}
	if !withIndices {
		return np.Intersect1D(x, y, opts...)
	}
	all := np.Intersect1DIndices(x, y, opts...)
	return value.Tuple{all.Values, all.XIndices, all.YIndices}
}
