package bind

import "github.com/numjit/numjit/np"

// A voidScalar is one record, or one element of raw bytes: a 0-d view.
type voidScalar struct{ Array *np.Array }

func newVoid(a *np.Array) any { return voidScalar{a} }
