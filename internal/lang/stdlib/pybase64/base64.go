// Package pybase64 is the part of the module base64 that is written in Go: digits without their padding.
package pybase64

import (
	"encoding/base32"
	"encoding/base64"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/value"
)

type encoding interface {
	AppendEncode(to, from []byte) []byte
	AppendDecode(to, from []byte) ([]byte, error)
}

func encodingOf(base any) encoding {
	if base == 32 {
		return base32.StdEncoding.WithPadding(base32.NoPadding)
	}
	return base64.RawStdEncoding
}

// Members returns those of the module.
func Members() value.Members {
	return value.Functions(
		value.Def("_encode(base, data)", func(r *value.Run, a []any) any {
			data := value.BytesLike(r, a[1])
			r.Reserve(len(data), 4)
			return value.Bytes(encodingOf(a[0]).AppendEncode(nil, data))
		}),
		value.Def("_decode(base, digits)", func(r *value.Run, a []any) any {
			digits := value.BytesLike(r, a[1])
			r.Reserve(len(digits), 2)
			return value.Bytes(fault.Must(encodingOf(a[0]).AppendDecode(nil, digits)))
		}),
	)
}
