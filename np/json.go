package np

import (
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/arrayjson"
)

// MarshalJSON implements json.Marshaler. It keeps the dtype and the shape:
//
//	{"dtype":"float32","shape":[2,2],"data":[[1.0,2.5],["NaN","-Infinity"]]}
//
// A complex number is [real, imaginary], a datetime is ISO 8601 text, a timedelta is its
// count, and either may be "NaT". Bytes are base64. A record is an object, and its dtype a
// list of [name, type] or [name, type, shape]. Integers keep all their digits.
func (a *Array) MarshalJSON() (text []byte, err error) {
	defer Catch(&err)
	c := begin("MarshalJSON", nil)
	return arrayjson.Encode(c.Env, c.dense(a, c.operand(a).DType()).core()), nil
}

// UnmarshalJSON makes a, which is usually new(Array), the array that [Array.MarshalJSON]
// wrote. The dtype and the shape may be left out, or the data stand alone, as in
// [[1, 2], [3, 4]]: they are then chosen as NewArray would. An element null is NaN or NaT.
// A ragged list, or a value that the dtype cannot hold, is an error and leaves a unchanged.
func (a *Array) UnmarshalJSON(text []byte) (err error) {
	defer Catch(&err)
	if a == nil || (*core.Array)(a).Is(core.Lazy) {
		fault.Raise(fault.Value, "cannot unmarshal into a nil or lazy array")
	}
	if string(text) != "null" { // which, by convention, changes nothing
		(*core.Array)(a).Become(arrayjson.Decode(nil, text))
	}
	return nil
}
