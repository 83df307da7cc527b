package numpy

import (
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A loopRequest is the keyword signature of a ufunc: a dtype for each operand and result, or zero for one that is open.
type loopRequest []dtype.DType

// cutSignature takes that keyword out of kw. Its results' dtype goes back in as the keyword dtype.
func cutSignature(r *value.Run, u *ops.Ufunc, kw []value.Keyword) (loopRequest, []value.Keyword) {
	i := max(keywordIndex(kw, "signature"), keywordIndex(kw, "sig"))
	if i < 0 {
		return nil, kw
	}
	given := kw[i].Value
	if kw = slices.Delete(slices.Clone(kw), i, i+1); given == nil {
		return nil, kw
	} else if keywordIndex(kw, "dtype") >= 0 {
		value.Raise(value.TypeError, "cannot specify both 'signature' and 'dtype'")
	}
	request := make(loopRequest, u.In+u.Out)
	for i, spec := range signatureItems(r, u, given) {
		if spec != nil {
			request[i] = toDType(r, spec)
		}
	}
	if result := request[u.In]; !result.IsZero() && u.Out == 1 && (result != dtype.Bool || request.isOpen(u.In)) {
		kw = append(kw, value.Keyword{Name: "dtype", Value: result})
	}
	return request, kw
}

func (q loopRequest) isOpen(inputs int) bool {
	return !slices.ContainsFunc(q[:inputs], func(dt dtype.DType) bool { return !dt.IsZero() })
}

// signatureItems reads a tuple, or text such as "ff->f".
func signatureItems(r *value.Run, u *ops.Ufunc, given any) []any {
	if ascii, ok := given.(value.Bytes); ok {
		given = bind.Send(r, ascii, "decode")
	}
	switch given := given.(type) {
	case value.Tuple:
		if len(given) == u.In+u.Out {
			return given
		} else if len(given) == 1 {
			value.Raise(value.TypeError, "The signature of %s needs %d dtypes; for one, use dtype=", u.Name, u.In+u.Out)
		}
	case string:
		in, out, _ := strings.Cut(given, "->")
		if len(given) == 1 {
			return signatureItems(r, u, value.Tuple{given})
		} else if codes := value.Collect(r, in+out); len(in) == u.In && len(out) == u.Out &&
			!slices.ContainsFunc(codes, func(code any) bool { return maybeDType(r, code).IsZero() }) {
			return codes
		}
	default:
		value.Raise(value.TypeError, "the signature object to ufunc must be a string or a tuple.")
	}
	panic(value.NewException(value.ValueError, "the signature of %s needs %d dtypes, then '->' and %d more, not %s", u.Name, u.In, u.Out, value.Repr(r, given)))
}

// impose casts the operands whose dtypes are set, and fails unless the ufunc then has such a loop.
func (q loopRequest) impose(r *value.Run, op np.Op, operands []any, opts []np.Option) {
	if q == nil {
		return
	}
	casting, byTruth := []np.Option{env(r), np.WithCasting(dtype.SameKind)}, strings.HasPrefix(op.String(), "logical_")
	if byTruth { // any operand has one, and the loop is always that of bools
		casting[1] = np.WithCasting(dtype.Unsafe)
	}
	for _, o := range opts {
		if core.Option(o).Key() == "casting" {
			casting = append(casting, o)
		}
	}
	for i, x := range operands {
		if dt, isDType := x.(dtype.DType); isDType {
			x = np.Zeros(dt, 0)
		}
		if a, isArray := x.(*np.Array); !q[i].IsZero() && (!isArray || a.DType().Num() != q[i].Num()) {
			cast := np.EmptyLike(x, np.WithDType(np.AsType(np.Zeros(np.ResultType(x), 0), q[i]).DType()), env(r))
			np.CopyTo(cast, x, casting...)
			operands[i] = cast
		}
	}
	if byTruth || slices.ContainsFunc(q, func(dt dtype.DType) bool { return !dt.IsZero() && !dt.IsNumeric() && !dt.IsTime() }) {
		return // only kernels have loops to compare
	}
	in, out := op.Loop(operands, opts...)
	if !slices.EqualFunc(q, append(in, out...), func(want, dt dtype.DType) bool { return want.IsZero() || want.Num() == dt.Num() }) {
		value.Raise(value.TypeError, "No loop matching the specified signature and casting was found for ufunc %s", op)
	}
}

// ufuncParams returns the parameter list that inspect shows.
func ufuncParams(in, out int) string {
	inputs, outputs := "x", "None"
	if in > 1 {
		inputs = "x1"
	}
	for i := 2; i <= in; i++ {
		inputs += ", x" + strconv.Itoa(i)
	}
	if out > 1 {
		outputs = "(None" + strings.Repeat(", None", out-1) + ")"
	}
	return "(" + inputs + ", /, out=" + outputs + ", *, where=True, casting='same_kind', order='K', dtype=None, subok=True, signature=None)"
}
