package fault

// FloatErrors is a set of the exceptions of IEEE 754. Its bits are NumPy's.
type FloatErrors uint8

// The exceptions, in the order in which NumPy reports them.
const (
	Divide FloatErrors = 1 << iota
	Over
	Under
	Invalid

	AllFloatErrors = Divide | Over | Under | Invalid
)

// FloatErrorKeywords holds the name that np.errstate has for each bit.
var FloatErrorKeywords = [...]string{"divide", "over", "under", "invalid"}

// String describes a single exception.
func (k FloatErrors) String() string {
	switch k {
	case Divide:
		return "divide by zero"
	case Over:
		return "overflow"
	case Under:
		return "underflow"
	}
	return "invalid value"
}

// In returns the failure of an operation that raised the single exception k.
func (k FloatErrors) In(operation string) *Error {
	return New(FloatingPoint, "%s encountered in %s", k, operation)
}
