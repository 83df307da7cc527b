package value

import "github.com/numjit/numjit/np"

// Subclassing is what ndarray does for the instances of a script's subclass, and about operands
// of a script's classes. The package that binds NumPy fills it in.
var Subclassing struct {
	// New is ndarray.__new__ for a subclass.
	New func(r *Run, class *Type, args []any, kw []Keyword) any
	// Call runs a method of ndarray, or reports that it only needs the array in self.
	Call func(r *Run, self *Instance, name string, args []any, kw []Keyword) (any, bool)
	// Get reads a property of ndarray.
	Get func(r *Run, self *Instance, name string) any
	// Operator is a binary special method of an array or a NumPy scalar. It may give NotImplemented.
	Operator func(r *Run, op Op, side Side, self, other any) any
	// Convert returns the array that x offers by __array__ or the array interface, or nil.
	Convert func(r *Run, x *Instance) *np.Array
	// Element returns the number that an instance without axes stands for by its own __float__, or else x.
	Element func(r *Run, x any) any
}

// The fields that an instance of a subclass of ndarray starts with.
const (
	ArrayField = iota
	BaseField
)

// AsSubarray returns x if it is an instance of a script's subclass of ndarray, or nil.
func AsSubarray(x any) *Instance {
	if o, ok := x.(*Instance); ok && o.Map.Type.Class.Native == ArrayType {
		return o
	}
	return nil
}

// Decays reports whether t itself sets __array_decays__, as memmap does. Its instances then are plain
// arrays in arithmetic, which so stays fused.
func (t *Type) Decays() bool {
	return t.Class != nil && t.Class.Native == ArrayType && t.Class.attrs.Find("__array_decays__") != nil
}

// Decayed returns the array in x if its class Decays, and any other x as it is.
func Decayed(x any) any {
	if o, ok := x.(*Instance); ok && o.Map.Type.Decays() {
		return Unwrap(x)
	}
	return x
}

// makesSubarrays reports whether a special method of ndarray gives instances of the receiver's class.
func (d *Descriptor) makesSubarrays() bool {
	return d.Owner == ArrayType && (d.Name == "__getitem__" || d.Name == "__iter__")
}

// arrayOperator is nativeOperator for an array or a NumPy scalar.
func arrayOperator(r *Run, op Op, side Side, self, other any) any {
	if side == Right && op.IsComparison() {
		op, side = op.mirrored(), Left
	}
	return Subclassing.Operator(r, op, side, self, other)
}

// Own returns an attribute that o holds itself, without running script code.
func (o *Instance) Own(r *Run, name string) (any, bool) { return o.get(r, name) }
