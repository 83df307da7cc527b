package np

import (
	"bytes"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/npy"
)

// MarshalBinary returns the bytes of a's .npy file. It implements
// encoding.BinaryMarshaler, so arrays pass through encoding/gob.
func (a *Array) MarshalBinary() (data []byte, err error) {
	defer Catch(&err)
	c := begin("MarshalBinary", nil)
	h := c.array(a).core()
	c.Env.Reserve(a.NBytes())
	const usualHeader = 128
	file := bytes.NewBuffer(make([]byte, 0, usualHeader+a.NBytes()))
	npy.Write(c.Env, file, h)
	return file.Bytes(), nil
}

// UnmarshalBinary makes a, which is usually new(Array), a copy of the array in the bytes
// of an .npy file. If it fails, a is unchanged.
func (a *Array) UnmarshalBinary(data []byte) (err error) {
	defer Catch(&err)
	if a == nil || (*core.Array)(a).Is(core.Lazy) {
		fault.Raise(fault.Value, "cannot unmarshal into a nil or lazy array")
	}
	(*core.Array)(a).Become(npy.ReadAt(nil, bytes.NewReader(data), len(data), npy.MaxHeaderSize))
	return nil
}
