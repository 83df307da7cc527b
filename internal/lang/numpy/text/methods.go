package text

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/np"
)

// eachCall returns the objects that a method of each string in a gives. The arguments broadcast, and those at the end that are None are left out.
func eachCall(r *value.Run, a *np.Array, method string, args ...any) *np.Array {
	if !a.DType().IsText() && a.DType().Kind() != dtype.KindString {
		value.Raise(value.TypeError, "string operation on non-string array")
	}
	for len(args) > 0 && args[len(args)-1] == nil {
		args = args[:len(args)-1]
	}
	operands := []any{a}
	for _, x := range args {
		operands = append(operands, bind.ToArray(r, x))
	}
	arrays := np.BroadcastArrays(operands...)
	shape := arrays[0].Shape()
	for i, each := range arrays {
		arrays[i] = each.Flatten()
	}
	result := np.Full(arrays[0].Shape(), nil, np.WithDType(dtype.Object), bind.Env(r))
	results, _ := np.Data[any](result)
	for i := range results {
		r.Tick()
		items := make([]any, len(arrays))
		for k, each := range arrays {
			if items[k] = bind.Arrays.Scalar(r, each.Index(i)); each.DType().IsText() {
				items[k] = value.Plain(r, items[k])
			}
		}
		if method == "%" {
			results[i] = value.Binary(r, value.Mod, items[0], items[1])
		} else {
			results[i] = value.Force(r, bind.Send(r, items[0], method, items[1:]...))
		}
		jitcode.Escape(results[i])
	}
	return result.Reshape(shape...)
}

// textLike returns objects as text of a's kind, and as long as they need.
func textLike(a, objects *np.Array) *np.Array {
	if a.DType().IsText() {
		return objects.AsType(a.DType().Native().WithLength(0))
	}
	return objects.AsType(a.DType())
}

func interpolate(r *value.Run, formats, values *np.Array) *np.Array {
	return textLike(formats, eachCall(r, formats, "%", values))
}

func join(r *value.Run, separators, texts *np.Array) *np.Array {
	joined := eachCall(r, separators, "join", texts)
	if texts.DType().Kind() == dtype.KindString {
		return textLike(texts, joined)
	}
	return textLike(separators, joined)
}

func translate(r *value.Run, a *np.Array, table, unwanted bind.Raw) *np.Array {
	if a.DType().Kind() != dtype.KindBytes {
		unwanted = nil
	}
	return eachCall(r, a, "translate", whole(r, table), whole(r, unwanted)).AsType(a.DType())
}

// whole returns an argument that does not broadcast, and keeps its NULs.
func whole(r *value.Run, x any) any {
	if x == nil {
		return nil
	}
	return np.Wrap([]any{x}).Copy(bind.Env(r)).Reshape()
}

func splitter(method string) any {
	return func(r *value.Run, a *np.Array, separator, most bind.Raw) *np.Array {
		return eachCall(r, a, method, separator, most)
	}
}

func splitLines(r *value.Run, a *np.Array, keepEnds bind.Raw) *np.Array {
	return eachCall(r, a, "splitlines", keepEnds)
}

// recoder returns encode or decode, of which inUTF8 is the usual case.
func recoder(method string, inUTF8 func(any, ...np.Option) *np.Array, result dtype.DType) any {
	return func(r *value.Run, a *np.Array, encoding, errors bind.Raw) *np.Array {
		if name, _ := encoding.(string); errors == nil && (encoding == nil || slices.Contains([]string{"utf-8", "utf8", "UTF-8"}, name)) {
			return inUTF8(a, bind.Env(r))
		}
		return eachCall(r, a, method, value.OrElse(encoding, "utf-8"), errors).AsType(result)
	}
}
