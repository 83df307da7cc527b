package np

import (
	"context"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
)

// An Option is one of NumPy's keyword arguments. The zero Option has no effect.
type Option core.Option

func keyword(key string, value any) Option { return Option(core.Keyword(key, value)) }

// oneOrMany returns a keyword's value for a list of integers, of which one stands alone.
func oneOrMany(values []int) any {
	if len(values) == 1 {
		return values[0]
	}
	return append([]int{}, values...)
}

// splitOptions parts the arguments of a function whose variadic holds operands too.
func splitOptions(args []any) (operands []any, opts []Option) {
	for _, x := range args {
		switch x := x.(type) {
		case Option:
			opts = append(opts, x)
		case []Option:
			opts = append(opts, x...)
		default:
			operands = append(operands, x)
		}
	}
	return operands, opts
}

// Axis selects the axes to work along. Negative ones count from the back.
func Axis(axes ...int) Option { return keyword("axis", oneOrMany(axes)) }

// WithAxisNone is NumPy's axis=None, for the functions whose default is one axis.
func WithAxisNone() Option { return keyword("axis", core.None{}) }

// KeepDims leaves reduced axes in the result, with length 1.
func KeepDims() Option { return keyword("keepdims", true) }

// Out stores the result in dst, which is then returned. A ufunc with two results takes
// two arrays, of which either may be nil. They may overlap the inputs.
func Out(dst ...*Array) Option {
	if len(dst) == 1 {
		return keyword("out", dst[0])
	}
	arrays := make(core.Tuple, len(dst))
	for i, a := range dst {
		arrays[i] = a
	}
	return keyword("out", arrays)
}

// WithDType sets the dtype of the result, and of the arithmetic that gives it.
func WithDType(dt dtype.DType) Option { return keyword("dtype", dt) }

// WithWhere limits an operation to the elements where mask is true.
func WithWhere(mask any) Option { return keyword("where", mask) }

// WithCasting sets which casts of inputs and outputs are allowed.
func WithCasting(mode dtype.Casting) Option { return keyword("casting", mode) }

// WithOrder sets the layout in memory: "C", "F", "A" or "K".
func WithOrder(order string) Option { return keyword("order", order) }

// WithCopy says whether the result must be a copy. Its meaning when false is NumPy's:
// AsType avoids a copy if it can, and Reshape fails if it cannot.
func WithCopy(always bool) Option { return keyword("copy", always) }

// WithShape sets the shape of the result.
func WithShape(shape ...int) Option { return keyword("shape", oneOrMany(shape)) }

// WithContext makes the call fail soon after ctx is done, with an error that matches ctx.Err().
func WithContext(ctx context.Context) Option { return keyword(core.ContextKey, ctx) }

// WithPromotion sets how scalars promote: "weak" as in NumPy 2, which is the default,
// or by their "value" as in NumPy 1 and micronumpy.
func WithPromotion(rules string) Option { return keyword(core.PromotionKey, rules) }
